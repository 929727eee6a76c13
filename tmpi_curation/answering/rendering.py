"""Rendering the steps, for a student and for a preview alike."""

from itertools import groupby
from typing import Any, NamedTuple

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils.translation import gettext as _

from peerlight.courses.models import Activity, QuestionVersion
from peerlight.courses.models.questions import Option
from tmpi_curation.answering.flow import Step
from tmpi_curation.answering.forms import RewriteForm, VoteForm
from tmpi_curation.models import Explanation, Shown


class Heading(NamedTuple):
    """An activity as the plain values that `{% once %}` takes. A question previewed alone has no `pk`."""

    pk: int | None
    question_id: int | None
    title: str
    assignment_id: int | None
    assignment: str
    number: int
    total: int

    @classmethod
    def of(cls, activity: Activity) -> "Heading":
        place = getattr(activity, "number", 0), getattr(activity, "total", 0)
        assignment = activity.assignment
        return cls(activity.pk, activity.question_id, str(activity), assignment.pk, assignment.title, *place)


class Wording(NamedTuple):
    """The same for a version, under the names that the shared templates use."""

    number: int
    stem: str
    option_list: tuple[Option, ...]
    is_open: bool
    expert_explanation: str

    @classmethod
    def of(cls, version: QuestionVersion) -> "Wording":
        return cls(
            version.number, version.stem, tuple(version.option_list), version.is_open, version.expert_explanation
        )


def render_step(request: HttpRequest, step: Step, context: dict[str, Any]) -> HttpResponse:
    version = context["version"]
    if step == Step.ANSWER and version.is_open:
        context["form"].fields["text"].label = _("Your answer, with your reasoning")
    common = {
        "step": step.value,
        "heading": Heading.of(context["activity"]),
        "wording": version and Wording.of(version),
    }
    return render(request, f"peerlight/peer/{step}.html", {"is_preview": False, "beacon": ""} | context | common)


def render_review(
    request: HttpRequest, context: dict[str, Any], own: Explanation, items: list[Shown], form: RewriteForm | None = None
) -> HttpResponse:
    options = context["version"].options
    groups = [
        (options[choice], [(item.position, item.explanation.text) for item in group])
        for choice, group in groupby(items, lambda item: item.explanation.choice_id)
    ]
    if form is None and context["activity"].assignment.allows_rewriting:
        form = VoteForm(initial={"rewritten_text": own.text})
    review = {"own": own, "own_option": options[own.choice_id], "groups": groups, "form": form}
    return render_step(request, Step.REVIEW, context | review)
