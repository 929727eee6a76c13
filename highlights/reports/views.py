from collections.abc import Mapping
from typing import TypeVar

from django.http import HttpRequest, HttpResponseBase
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext_lazy as _

from highlights.kinds import READING, REFIT_COMPREHENSION
from highlights.models import AssignedReading
from highlights.pages.showing import view_context
from highlights.quizzes.answering import get_quiz
from highlights.readings.library import get_reading, reading_id_of
from highlights.reports.contents import HEAT_LEVELS, MIN_HIGHLIGHTERS, ReadingReport, analysis_of, answered_quiz_counts
from peerlight.courses.availability.visibility import get_activity
from peerlight.courses.models import Member
from peerlight.courses.web.access import STAFF, course_view
from peerlight.jobs.models import Job
from peerlight.jobs.queueing import enqueue

Title = TypeVar("Title")
MODELS = {
    "pooled": _("Peerlight's model"),
    "no-highlights": _("The same without highlights"),
    "a": _("Ability"),
    "a+h": _("Ability and highlights"),
    "d": _("Difficulty"),
    "d+h": _("Difficulty and highlights"),
    "a+d": _("Ability and difficulty"),
    "a+d+h": _("Ability, difficulty and highlights"),
    "positional": _("Ability, difficulty and where highlights fall"),
}
SCHEMES = {
    "student-questions": _("Hidden answers"),
    "students": _("New students"),
    "questions": _("New questions"),
}
BLOOM_CLUSTERS = {"1": _("Remember"), "2-3": _("Understand, apply"), "4-6": _("Analyse, evaluate, create")}


@course_view(STAFF)
def reading_report(request: HttpRequest, member: Member, reading_id: int) -> HttpResponseBase:
    report = ReadingReport(get_reading(member, reading_id, "html", "sentences", "pages"))
    context = {
        **view_context(request, report.reading),
        "report": report,
        "reading": report.reading,
        "analysis": report.analysis,
        "has_enough_highlighters": report.highlighters >= MIN_HIGHLIGHTERS,
        "is_matched": any(link.match for link in report.links),
        "has_later_quiz": any(outlook.later.answered for outlook in report.questions),
        "heat_levels": [(level, 100 * level // HEAT_LEVELS) for level in range(1, HEAT_LEVELS + 1)],
    }
    return render(request, "peerlight/readings/reading_report.html", context)


@course_view(STAFF)
def assigned_report(request: HttpRequest, member: Member, activity_id: int) -> HttpResponseBase:
    assigned = get_object_or_404(AssignedReading, activity=get_activity(member, activity_id, READING))
    return redirect("peerlight:reading_report", member.course_id, assigned.reading_id)


@course_view(STAFF)
def quiz_report(request: HttpRequest, member: Member, activity_id: int) -> HttpResponseBase:
    activity = get_quiz(member, activity_id)
    context = {
        "activity": activity,
        "question": activity.asked,
        "editions": answered_quiz_counts(activity),
        "reading_id": reading_id_of(activity.asked),
    }
    return render(request, "peerlight/readings/quiz_report.html", context)


@course_view(STAFF)
def evaluation(request: HttpRequest, member: Member) -> HttpResponseBase:
    if request.method == "POST":
        enqueue(REFIT_COMPREHENSION, member.course_id)
        return redirect(request.path)
    analysis = analysis_of(member.course_id)
    figures = analysis.evaluation
    schemes = figures.get("schemes", {})
    main = schemes.get("student-questions", {}).get("models", {})
    context = {
        "with_highlights": main.get("pooled"),
        "without_highlights": main.get("no-highlights"),
        "analysis": analysis,
        "figures": figures,
        "job": Job.objects.unfinished().filter(kind=REFIT_COMPREHENSION.name, scope=str(member.course_id)).first(),
        "by_scheme": _table({SCHEMES[name]: scheme["models"] for name, scheme in schemes.items()}),
        "by_bloom": _table({BLOOM_CLUSTERS[name]: scores for name, scores in figures.get("bloom", {}).items()}),
        "gains": [(SCHEMES[name], [s["gain"], s["semantic_over_positional"]]) for name, s in schemes.items()],
    }
    return render(request, "peerlight/readings/evaluation.html", context)


def _table(columns: Mapping[Title, Mapping[str, object]]) -> dict[str, object]:
    """Models down the side. Each column holds scores by model name."""
    names = [name for name in MODELS if any(name in scores for scores in columns.values())]
    rows = [(MODELS[name], name, [scores.get(name) for scores in columns.values()]) for name in names]
    return {"columns": list(columns), "rows": rows}
