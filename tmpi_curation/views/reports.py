from django.db.models import Q
from django.http import HttpRequest, HttpResponseBase
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _

from peerlight.courses.access import STAFF, course_view
from peerlight.courses.deadlines import get_activity
from peerlight.courses.models import Member
from peerlight.courses.questions import get_question
from peerlight.courses.views.paging import page_of
from tmpi_curation.kinds import PEER_QUESTION
from tmpi_curation.reports.course import summarise_questions
from tmpi_curation.reports.question import ranked_explanations, report_on
from tmpi_curation.reports.transitions import lay_out


@course_view(STAFF)
def reports(request: HttpRequest, member: Member) -> HttpResponseBase:
    return render(request, "peerlight/peer/reports.html", {"summaries": summarise_questions(member.course)})


@course_view(STAFF)
def activity_report(request: HttpRequest, member: Member, activity_id: int) -> HttpResponseBase:
    return redirect(
        "peerlight:question_report", member.course_id, get_activity(member, activity_id, PEER_QUESTION).question_id
    )


@course_view(STAFF)
def question_report(request: HttpRequest, member: Member, question_id: int) -> HttpResponseBase:
    question = get_question(member, question_id)
    report = report_on(question)
    context = {
        "question": question,
        "version": question.version,
        "report": report,
        "sankey": lay_out(report.transitions),
    }
    return render(request, "peerlight/peer/question_report.html", context)


@course_view(STAFF)
def explanations(request: HttpRequest, member: Member, question_id: int) -> HttpResponseBase:
    question = get_question(member, question_id)
    options = question.version.options
    filters: dict[str, tuple[object, Q]] = {"": (_("All"), Q())}
    filters |= {option.letter: (option.letter, Q(choice=option.id)) for option in options.values()}
    filters["unseen"] = (_("Not shown to peers"), Q(is_showable=False))
    chosen = request.GET.get("show", "") if request.GET.get("show") in filters else ""
    page = page_of(request, ranked_explanations(question).filter(filters[chosen][1]), 50)
    context = {
        "question": question,
        "page": page,
        "rows": [(explanation, options.get(explanation.choice_id)) for explanation in page],
        "filters": [(name, label) for name, (label, _condition) in filters.items()],
        "chosen": chosen,
    }
    return render(request, "peerlight/peer/explanations.html", context)
