"""Rendering the steps, for a student and for a preview alike."""

from itertools import groupby
from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils.translation import gettext as _

from tmpi_curation.flow import Step
from tmpi_curation.forms import VoteForm
from tmpi_curation.models import Explanation, Shown


def render_step(request: HttpRequest, step: Step, context: dict[str, Any]) -> HttpResponse:
    if step == Step.ANSWER and context["version"].is_open:
        context["form"].fields["text"].label = _("Your answer, with your reasoning")
    return render(request, f"peerlight/peer/{step}.html", context | {"step": step})


def render_review(
    request: HttpRequest, context: dict[str, Any], own: Explanation, items: list[Shown], form: VoteForm | None = None
) -> HttpResponse:
    options = context["version"].options
    groups = [
        (options[choice], list(group)) for choice, group in groupby(items, lambda item: item.explanation.choice_id)
    ]
    return render_step(
        request,
        Step.REVIEW,
        context
        | {
            "own": own,
            "own_option": options[own.choice_id],
            "groups": groups,
            "form": form or VoteForm(initial={"rewritten_text": own.text}),
        },
    )
