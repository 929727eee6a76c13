"""Rendering the steps, for a student and for a preview alike."""

from itertools import groupby
from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils.translation import gettext as _

from tmpi_curation.answering.flow import Step
from tmpi_curation.answering.forms import RewriteForm, VoteForm
from tmpi_curation.credit.earning import needs_explanation
from tmpi_curation.models import Explanation, Shown


def render_step(request: HttpRequest, step: Step, context: dict[str, Any]) -> HttpResponse:
    version = context["version"]
    context["needs_explanation"] = needs_explanation(context["activity"])
    if step == Step.ANSWER and version.is_open:
        context["form"].fields["text"].label = _("Your answer, with your reasoning")
    return render(
        request, f"peerlight/peer/{step}.html", {"is_preview": False, "beacon": "", "step": step.value} | context
    )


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
    return render_step(request, Step.REVIEW, {"sets_drawn": 0} | context | review)
