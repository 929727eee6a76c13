from typing import NamedTuple

from django.http import HttpRequest, HttpResponseBase
from django.shortcuts import redirect
from django.urls import reverse
from django.utils.translation import gettext as _

from peerlight.courses.availability.visibility import get_activity
from peerlight.courses.models import Member
from peerlight.courses.questions.saving import get_question
from peerlight.courses.web.access import STAFF, course_view
from peerlight.courses.web.paging import page_of
from peerlight.ml.intervals import wilson
from tmpi_curation.counting.askings import Asking
from tmpi_curation.kinds import PEER_QUESTION
from tmpi_curation.models import Explanation
from tmpi_curation.reports.pages import page_or_file
from tmpi_curation.reports.question import tables
from tmpi_curation.reports.question.choosing import choose_asking, has_own_report, is_assigned, is_quiz, report_url
from tmpi_curation.reports.question.contents import report_on
from tmpi_curation.reports.question.filters import ExplanationFilter
from tmpi_curation.reports.question.reasoning import arguments_in
from tmpi_curation.reports.question.sankey import lay_out

# With fewer, the range is so wide that its bar would look like a high score.
ENOUGH_READERS = 5


class Interval(NamedTuple):
    low: float
    high: float

    @property
    def width(self) -> float:
        return self.high - self.low


class Link(NamedTuple):
    asking: Asking
    label: str
    url: str
    is_shown: bool


@course_view(STAFF)
def activity_report(request: HttpRequest, member: Member, activity_id: int) -> HttpResponseBase:
    activity = get_activity(member, activity_id, PEER_QUESTION)
    query = {"activity": activity.pk}
    return redirect(reverse("peerlight:question_report", args=[member.course_id, activity.question_id], query=query))


@course_view(STAFF)
def question_report(request: HttpRequest, member: Member, question_id: int) -> HttpResponseBase:
    question = get_question(member, question_id)
    asking, among = choose_asking(question, request.GET)
    if has_own_report(asking) and asking.answered and "export" not in request.GET:
        return redirect(report_url(asking))
    report, arguments = report_on(asking), arguments_in(asking)
    is_edited = len({each.edition.id for each in [asking, *among]}) > 1
    context = {
        "question": question,
        "asking": asking,
        "version": asking.version,
        "links": [Link(each, _label(each, is_edited), report_url(each), each is asking) for each in among],
        "shares_pool": any(each.answered and not is_quiz(each) for each in among if each is not asking),
        "report": report,
        "sankey": lay_out(report.transitions),
        "quality": report.quality,
        "arguments": arguments,
        "reasoning": [
            (row, lines) for row in asking.tallies if arguments and (lines := arguments.lines_of(row.option.id))
        ],
    }
    return page_or_file(
        request,
        member.course,
        "question",
        context,
        choices=tables.choices(report),
        transitions=tables.transitions(report),
        reasoning=tables.reasoning([(question.title, arguments)]),
    )


def _label(asking: Asking, with_version: bool) -> str:
    if not asking.activity:
        return str(asking.edition)
    extras = {str(asking.edition): with_version, _("No longer assigned"): not is_assigned(asking)}
    return " · ".join([asking.activity.assignment.title, *(words for words, is_so in extras.items() if is_so)])


@course_view(STAFF)
def explanations(request: HttpRequest, member: Member, question_id: int) -> HttpResponseBase:
    question = get_question(member, question_id)
    form = ExplanationFilter(request.GET, member.course, question)
    found, options = form.explanations(), form.wording.options
    page = page_of(request, found, 50)
    context = {
        "question": question,
        "form": form,
        "page": page,
        "rows": [(each, options.get(each.choice_id), _chosen_share(each)) for each in page],
    }
    table = tables.explanations(form.wording, found)
    return page_or_file(request, member.course, "explanations", context, explanations=table)


def _chosen_share(explanation: Explanation) -> Interval | None:
    standing = getattr(explanation, "standing", None)
    if standing and standing.times_shown >= ENOUGH_READERS:
        return Interval(*(100 * end for end in wilson(standing.times_chosen, standing.times_shown)))
    return None
