from collections.abc import Callable
from functools import partial

from django import forms
from django.contrib import messages
from django.db.models import Count
from django.http import Http404, HttpRequest, HttpResponseBase, HttpResponseRedirect
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils.http import url_has_allowed_host_and_scheme
from django.utils.translation import gettext_lazy as _
from django.utils.translation import ngettext
from django.views.decorators.http import require_POST

from peerlight.courses.errors import Refusal
from peerlight.courses.models import Member
from peerlight.courses.web.access import STAFF, STUDENTS, course_view, refuse
from peerlight.courses.web.forms import Form, LongText
from peerlight.courses.web.paging import page_of
from peerlight.courses.writes.basis import Conflict
from tmpi_curation.activities import get_question_activity, open_question
from tmpi_curation.models import Explanation
from tmpi_curation.models.moderation import MAX_COMMENT, Flag
from tmpi_curation.models.records import showable
from tmpi_curation.moderation import comments, decisions, flags

BUTTONS: dict[str, Callable[[list[Explanation]], None]] = {
    **{decision: partial(decisions.decide, decision=decision) for decision in decisions.DECISIONS},
    "approved": decisions.show,
    "unpinned": partial(decisions.decide, decision=Explanation.Decision.APPROVED),
}


class FlagForm(Form):
    reason = forms.ChoiceField(label=_("What is wrong with it?"), choices=Flag.Reason.choices, widget=forms.RadioSelect)


class CommentForm(Form):
    text = LongText(
        label=_("Your comment"), max_length=MAX_COMMENT, preview="plain", help_text=_("Only the author sees it.")
    )


@course_view(STAFF)
def queue(request: HttpRequest, member: Member) -> HttpResponseBase:
    if request.POST.get("decision") in BUTTONS:
        ticked = [pk for pk in request.POST.getlist("explanation") if pk.isascii() and pk.isdigit() and len(pk) < 18]
        chosen = list(decisions.course_explanations(member).filter(pk__in=ticked))
        _press(request, chosen)
        return HttpResponseRedirect(request.get_full_path())
    name = request.GET.get("show", "") if request.GET.get("show") in decisions.QUEUES else "waiting"
    sizes = decisions.in_queues(member).aggregate(
        **{key: Count("pk", filter=where) for key, (_title, where) in decisions.QUEUES.items()}
    )
    context = {
        "page": page_of(request, decisions.queue(member, name), 50),
        "queues": [(key, title, sizes[key]) for key, (title, _where) in decisions.QUEUES.items()],
        "chosen": name,
    }
    return render(request, "peerlight/moderation/queue.html", context)


def _press(request: HttpRequest, chosen: list[Explanation]) -> None:
    button = request.POST["decision"]
    try:
        decisions.require_seen(chosen, button, ",".join(request.POST.getlist("basis")))
    except Conflict:
        messages.error(request, _("A newer decision was made elsewhere, so nothing was changed. Please look again."))
        return
    BUTTONS[button](chosen)
    _confirm(request, len(chosen), is_hidden=button == Explanation.Decision.HIDDEN)


def _confirm(request: HttpRequest, count: int, *, is_hidden: bool) -> None:
    if not count:
        messages.error(request, _("Tick some explanations first."))
    elif is_hidden:
        hidden = ngettext("%(count)d explanation is now hidden.", "%(count)d explanations are now hidden.", count)
        messages.success(request, hidden % {"count": count})
    else:
        messages.success(request, _("Saved."))


@course_view(STAFF)
@require_POST
def decide(request: HttpRequest, member: Member, explanation_id: int) -> HttpResponseBase:
    explanation = get_object_or_404(decisions.course_explanations(member), pk=explanation_id)
    decision, back = request.POST.get("decision"), request.POST.get("next", "")
    if decision not in BUTTONS:
        raise Http404
    _press(request, [explanation])
    if not url_has_allowed_host_and_scheme(back, None):
        back = reverse("peerlight:explanations", args=[member.course_id, explanation.question_id])
    return HttpResponseRedirect(back)


@course_view(STAFF)
def comment(request: HttpRequest, member: Member, explanation_id: int) -> HttpResponseBase:
    explanation = get_object_or_404(decisions.course_explanations(member).exclude(attempt=None), pk=explanation_id)
    form = CommentForm(request.POST or None)
    if form.is_valid():
        comments.comment_on(explanation, member, form.cleaned_data["text"])
        messages.success(request, _("Sent."))
        return redirect(request.path)
    context = {"form": form, "explanation": explanation, "delivery": comments.delivery(explanation)}
    return render(request, "peerlight/moderation/comment.html", context)


@course_view(STUDENTS)
def report(request: HttpRequest, member: Member, activity_id: int, position: int) -> HttpResponseBase:
    activity = get_question_activity(member, activity_id)
    attempt, form = open_question(member, activity), FlagForm(request.POST or None)
    item = flags.shown_to(attempt, position)
    if item is None or not decisions.course_explanations(member).filter(showable(), pk=item.explanation_id).exists():
        return redirect(activity)
    if form.is_valid():
        try:
            flags.report(attempt, position, form.cleaned_data["reason"])
        except Refusal as refusal:
            return refuse(request, refusal, activity)
        messages.success(request, _("Thank you. Your teacher will look at it."))
        return redirect(activity)
    return render(request, "peerlight/moderation/report.html", {"form": form, "item": item, "activity": activity})
