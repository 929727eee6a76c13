"""The pages' side of drafts: saving as the student types, and what each step shows of them."""

from contextlib import suppress

from django.contrib import messages
from django.http import HttpRequest, HttpResponseBase, JsonResponse, QueryDict
from django.template.loader import render_to_string
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from peerlight.courses.models import Attempt, Member
from peerlight.courses.web.access import STUDENTS, Visitor, course_view, writing_as
from peerlight.courses.web.expired_forms import take_held_form
from peerlight.courses.web.forms import Form
from peerlight.courses.writes.basis import Conflict, basis_of
from tmpi_curation.activities import get_question_activity, open_question
from tmpi_curation.answering import drafts
from tmpi_curation.answering.drafts import REWRITE, TEXT
from tmpi_curation.answering.forms import DraftForm, RewriteForm
from tmpi_curation.credit.earning import warning_for
from tmpi_curation.screening.verdicts import nudge


@course_view(STUDENTS)
@require_POST
def draft(request: HttpRequest, member: Member, activity_id: int) -> HttpResponseBase:
    attempt = open_question(member, get_question_activity(member, activity_id))
    form = draft_form(request.POST)
    if not form.is_valid():
        return JsonResponse(form.errors, status=400)
    sent, box = form.cleaned_data, drafts.box_of(form.cleaned_data)
    try:
        drafts.save_draft(attempt, sent, request.POST.get("basis"))
    except Conflict as conflict:
        newer = conflict.current[box]
        clash = {"newer": newer, "basis": conflict.basis, "unsent": _unsent(attempt, sent[box], newer)}
        return JsonResponse(clash, status=409)
    is_open = drafts.is_open(attempt, box)
    kept = drafts.stored_draft(attempt) if is_open else sent
    answer = {"is_open": is_open, "draft": kept, "basis": basis_of(kept), "sent_basis": basis_of(sent)}
    advice = _advice(attempt, kept[TEXT]) if is_open and box == TEXT else ""
    return JsonResponse(answer | {"nudge": advice, "unsent": _unsent(attempt, kept[box] if is_open else "")})


def draft_form(data: QueryDict) -> DraftForm | RewriteForm:
    return RewriteForm(data) if REWRITE in data else DraftForm(data)


def draft_context(
    request: HttpRequest, attempt: Attempt, form: Form | None, conflict: Conflict | None
) -> dict[str, object]:
    """`form` is the one that the page shows, if it has a box to type in."""
    stored = drafts.stored_draft(attempt)
    box = drafts.box_of(stored)
    in_box = form.fields[box].to_python(form[box].value()) if form else ""
    # A form that is shown again still rests on what it was first based on.
    basis = request.POST.get("basis", "") if form and form.is_bound else basis_of(stored)
    newer = conflict and conflict.current[box]
    return {
        "draft_key": _key_of(attempt),
        "basis": conflict.basis if conflict else basis,
        "newer": newer,
        "nudge": _advice(attempt, in_box) if in_box and box == TEXT else "",
        "unsent": drafts.unsent_texts(attempt, in_box or "", newer or ""),
        "from_lms": isinstance(request.user, Visitor),
    }


def take_back_held_form(request: HttpRequest, attempt: Attempt) -> bool:
    """Makes a draft of what this student sent while signed out. True if there was something."""
    held = take_held_form(request, _key_of(attempt))
    if held is None or not (form := draft_form(held)).is_valid():
        return False
    with writing_as(attempt.member) as member, suppress(Conflict):
        drafts.save_draft(open_question(member, attempt.activity), form.cleaned_data, held.get("basis"))
    messages.warning(request, _("What you typed is back on this page. It has not been sent."))
    return True


def _advice(attempt: Attempt, text: str) -> str:
    return warning_for(attempt, text) or nudge(attempt.version_seen, text)


def _key_of(attempt: Attempt) -> str:
    """With the time, since another site on this address can have had an attempt with this id."""
    return f"peerlight-draft-{attempt.pk}-{attempt.started_at.timestamp():.0f}"


def _unsent(attempt: Attempt, *on_page: str) -> str:
    texts = drafts.unsent_texts(attempt, *on_page)
    return render_to_string("peerlight/peer/parts/unsent.html", {"unsent": texts}) if texts else ""
