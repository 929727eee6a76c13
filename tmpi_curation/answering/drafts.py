"""What a student has typed and not sent. No tab replaces a newer draft, and text that cannot be used is kept."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from django.utils.translation import gettext as _

from peerlight.courses.errors import Refusal
from peerlight.courses.models import Attempt
from peerlight.courses.writes.basis import Conflict, compare, is_based_on, merge
from tmpi_curation.answering import flow
from tmpi_curation.answering.flow import Step
from tmpi_curation.credit import earning

# The two boxes that a student types in. A draft is one of them, with the other fields of its form.
TEXT, REWRITE = "text", "rewritten_text"
BLANK = {"choice": None, TEXT: "", "confidence": None, "is_shared": True}
MOST_UNSENT = 20

Draft = dict[str, Any]


def stored_draft(attempt: Attempt) -> Draft:
    if attempt.answered_at:
        return {REWRITE: attempt.draft.get(REWRITE, attempt.explanation.text)}
    return {name: attempt.draft.get(name, blank) for name, blank in BLANK.items()}


def box_of(draft: Draft) -> str:
    return REWRITE if REWRITE in draft else TEXT


def is_open(attempt: Attempt, box: str) -> bool:
    """Whether what is typed there can still be sent."""
    if box == TEXT:
        return flow.step_of(attempt) == Step.ANSWER
    return attempt.activity.assignment.allows_rewriting and flow.step_of(attempt) == Step.REVIEW


def save_draft(attempt: Attempt, sent: Draft, basis: str | None = None) -> None:
    """Also once time is up, since an extension may follow. On a `Conflict`, the sent text has been kept as unsent."""
    box, stored = box_of(sent), stored_draft(attempt)
    if box not in stored:
        _keep_unsent(attempt, sent, basis)
        return
    try:
        _spare_newer_text(sent, stored, basis)
    except Conflict:
        _keep_unsent(attempt, sent, basis)
        if is_open(attempt, box):
            raise
        return
    # Where two tabs ticked different things, the later tick stands: no writing is lost by that.
    untouched, _clashing = compare(basis, sent, stored)
    draft = stored | {name: value for name, value in sent.items() if name not in untouched}
    _store(attempt, draft=draft, unsent_texts=[text for text in attempt.unsent_texts if text not in draft[box]])


def send_answer(attempt: Attempt, *, version: int, basis: str | None = None, **sent: Any) -> None:
    with _kept_if_refused(attempt, sent, basis):
        flow.submit_answer(attempt, version=version, **sent)


def send_vote(attempt: Attempt, position: int | None, rewritten_text: str = "", basis: str | None = None) -> bool:
    """False if a rewrite came with it that could not be used, and was kept as unsent."""
    if not rewritten_text or not attempt.answered_at:
        flow.submit_vote(attempt, position)
        return True
    sent, own, was_open = {REWRITE: rewritten_text}, attempt.explanation, is_open(attempt, REWRITE)
    with _kept_if_refused(attempt, sent, basis):
        flow.submit_vote(attempt, position, rewritten_text)
    if was_open:
        _store(attempt, draft={})
    elif rewritten_text not in (own.text, own.rewritten_text):
        _keep_unsent(attempt, sent, basis)
        return False
    return True


def send_rewrite(attempt: Attempt, rewritten_text: str) -> None:
    """For the credit for taking part."""
    try:
        earning.rewrite(attempt, rewritten_text)
    except Refusal as refusal:
        _keep_unsent(attempt, {REWRITE: rewritten_text}, None)
        raise _with_word_of_the_text(refusal) from refusal


def unsent_texts(attempt: Attempt, *on_page: str) -> list[str]:
    """What they typed that is neither part of their answer nor on the page before them."""
    typed = dict.fromkeys([*attempt.unsent_texts, attempt.draft.get(box_of(attempt.draft), "")])
    return [
        text for text in typed if text and not any(text in each for each in on_page) and not _was_sent(attempt, text)
    ]


@contextmanager
def _kept_if_refused(attempt: Attempt, sent: Draft, basis: str | None) -> Iterator[None]:
    """Sending is final, so it also waits until the student has seen any newer draft."""
    box, stored = box_of(sent), stored_draft(attempt)
    try:
        if is_open(attempt, box):
            _spare_newer_text(sent, stored, basis)
            untouched, _clashing = compare(basis, sent, stored)
            if box in untouched or "is_shared" in untouched:
                raise Refusal(_("You have a newer draft from another tab or device. Check it, then send it."))
        yield
    except Refusal as refusal:
        save_draft(attempt, sent, basis)
        if not is_open(attempt, box) and sent[box] in unsent_texts(attempt):
            raise _with_word_of_the_text(refusal) from refusal
        raise


def _with_word_of_the_text(refusal: Refusal) -> Refusal:
    return Refusal(_("%(refusal)s What you typed is kept, as unsent text.") % {"refusal": refusal})


def _spare_newer_text(sent: Draft, stored: Draft, basis: str | None) -> None:
    """A text that holds the whole of the newer one loses nothing. A page is often one save behind its own typing."""
    box = box_of(sent)
    if stored[box] not in sent[box]:
        merge(basis, {box: sent[box]}, {box: stored[box]})


def _keep_unsent(attempt: Attempt, sent: Draft, basis: str | None) -> None:
    """It takes the place of the text that it grew from, so that typing on leaves one text and not many."""
    box = box_of(sent)
    text = sent[box]
    if not text or _was_sent(attempt, text):
        return
    others = [each for each in attempt.unsent_texts if each not in text and not is_based_on(basis, box, each)]
    _store(attempt, unsent_texts=[*others, text][-MOST_UNSENT:])


def _was_sent(attempt: Attempt, text: str) -> bool:
    return bool(attempt.answered_at) and (
        text in attempt.explanation.text or text in attempt.explanation.rewritten_text
    )


def _store(attempt: Attempt, **values: Any) -> None:
    """A student's requests take turns under the course's lock, so `attempt` is up to date."""
    if attempt.pk and (changes := {name: value for name, value in values.items() if getattr(attempt, name) != value}):
        Attempt.objects.filter(pk=attempt.pk).update(**changes)
        vars(attempt).update(changes)
