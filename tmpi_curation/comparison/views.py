from collections import Counter

from django.contrib import messages
from django.http import HttpRequest, HttpResponseBase
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _

from peerlight.courses.errors import Refusal
from peerlight.courses.models import Member
from peerlight.courses.web.access import TEACHERS, course_view
from tmpi_curation.comparison import wording
from tmpi_curation.comparison.estimates import Estimate
from tmpi_curation.comparison.forms import StartForm
from tmpi_curation.comparison.marks import REASONS_LEFT_OUT, peer_activities, why_left_out
from tmpi_curation.comparison.results import findings_of
from tmpi_curation.comparison.running import start_comparison, stop_comparison
from tmpi_curation.models import Comparison


@course_view(TEACHERS)
def comparisons(request: HttpRequest, member: Member) -> HttpResponseBase:
    form = StartForm(request.POST or None)
    if form.is_valid():
        try:
            return redirect(start_comparison(member.course, **form.cleaned_data))
        except Refusal as refusal:
            form.add_error(None, str(refusal))
    context = {
        "form": form,
        "notice": wording.NOTICE,
        "is_running": member.course.runs_study,
        "comparisons": [(each, wording.title_of(each)) for each in member.course.comparisons.all()],
    }
    return render(request, "peerlight/comparison/comparisons.html", context | _questions(member))


@course_view(TEACHERS)
def comparison(request: HttpRequest, member: Member, comparison_id: int) -> HttpResponseBase:
    shown = get_object_or_404(member.course.comparisons, pk=comparison_id)
    if request.method == "POST":
        stop_comparison(shown)
        messages.success(request, _("Stopped. New reviews follow the course's own setting."))
        return redirect(shown)
    found = findings_of(shown)
    outcomes = [
        _described(shown, _("Wrong first answers turned right"), found.wrong_to_right, was_right=False),
        _described(shown, _("Right first answers turned wrong"), found.right_to_wrong, was_right=True),
    ]
    context = {"comparison": shown, "title": wording.title_of(shown), "outcomes": outcomes}
    return render(request, "peerlight/comparison/comparison.html", context | _questions(member))


def _described(shown: Comparison, heading: str, found: Estimate, *, was_right: bool) -> dict[str, object]:
    arms = zip(shown.policies, (found.first, found.second), strict=True)
    return {
        "heading": heading,
        "verdict": wording.verdict(shown, found, was_right=was_right),
        "interval": wording.interval_in_words(shown, found),
        "found": found,
        "arms": [(wording.NAMES[policy], share, 100 * share.value) for policy, share in arms],
    }


def _questions(member: Member) -> dict[str, object]:
    counts = Counter(map(why_left_out, peer_activities(member.course_id)))
    left_out = [(words, counts[reason]) for reason, words in REASONS_LEFT_OUT.items() if counts[reason]]
    return {"taking_part": counts[""], "left_out": left_out}
