"""The student's side. A text is judged once, by rules alone, when it is sent."""

from dataclasses import dataclass

from django.db import transaction
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from peerlight.courses.availability.deadlines import has_closed, require_open
from peerlight.courses.availability.held_keys import hold_on
from peerlight.courses.errors import Refusal
from peerlight.courses.events import grades_changed
from peerlight.courses.models import Activity, Attempt, QuestionVersion
from peerlight.formats.markup import markdown_as_text
from tmpi_curation.models import Explanation, Shown
from tmpi_curation.screening.verdicts import REASONS, question_words
from tmpi_curation.text.screening.attempts import find_non_attempt
from tmpi_curation.text.screening.reasons import Reason
from tmpi_curation.text.screening.words import split_words

Credit = Attempt.Credit

WHY = {
    Reason.BLANK: gettext_lazy("The explanation is blank."),
    Reason.GIBBERISH: gettext_lazy("The explanation cannot be read as words."),
    Reason.GIVING_UP: gettext_lazy("The explanation gives up without trying a reason."),
    Reason.NO_REASONING: gettext_lazy("The explanation is only a placeholder."),
    Reason.QUESTION_COPIED: gettext_lazy("The explanation only repeats the question or a choice."),
    Reason.PEER_COPIED: gettext_lazy("The rewrite repeats an explanation that was shown."),
}


@dataclass(frozen=True)
class Status:
    """Of an answer whose credit has been in question."""

    attempt: Attempt

    @property
    def is_earned(self) -> bool:
        return not self.attempt.lacks_explanation

    @property
    def why(self) -> str:
        return str(WHY[Reason(self.attempt.non_attempt)]) if self.attempt.non_attempt else ""

    @property
    def may_rewrite(self) -> bool:
        return is_open_to_a_rewrite(self.attempt) and not has_closed(self.attempt.activity)


def needs_explanation(activity: Activity) -> bool:
    assignment = activity.assignment
    return assignment.requires_explanation and assignment.completion_weight > 0 and not activity.is_live


def status_of(attempt: Attempt) -> Status | None:
    return Status(attempt) if attempt.credit and needs_explanation(attempt.activity) else None


def judge_answer(activity: Activity, version: QuestionVersion, text: str) -> str:
    """Why `text` would earn nothing for taking part, or ""."""
    return (needs_explanation(activity) and find_non_attempt(text, *question_words(version))) or ""


def warning_for(attempt: Attempt, draft: str) -> str:
    if not (reason := judge_answer(attempt.activity, attempt.version_seen, draft)):
        return ""
    warning = _("You can send it, but it earns nothing for taking part. %(advice)s")
    return warning % {"advice": REASONS[Reason(reason)].advice}


def is_open_to_a_rewrite(attempt: Attempt) -> bool:
    """A teacher has the last word on a rewrite that the rules had accepted, or one more word would overrule them."""
    if not attempt.lacks_explanation:
        return False
    return bool(attempt.credit == Credit.MISSING or attempt.non_attempt or not attempt.explanation.rewritten_text)


def rewrite(attempt: Attempt, text: str) -> None:
    """Sending the same one again is harmless."""
    if not attempt.answered_at:
        raise Refusal(_("Answer the question first."))
    if text == attempt.explanation.rewritten_text:
        return
    if not attempt.lacks_explanation:
        raise Refusal(_("Your explanation already earns the credit for taking part."))
    if not is_open_to_a_rewrite(attempt):
        raise Refusal(_("Your teacher has decided on your rewrite. Please speak to them."))
    require_open(attempt.activity)
    store_rewrite(attempt, text)


@transaction.atomic(savepoint=False)
def store_rewrite(attempt: Attempt, text: str) -> None:
    """It earns any credit that was missing, and never loses any. A student's requests take turns, so none races."""
    own, is_judged = attempt.explanation, is_open_to_a_rewrite(attempt)
    if is_judged and split_words(text) == split_words(own.text) and not attempt.non_attempt:
        return  # What the teacher has just turned down.
    own.rewritten_text = text
    Explanation.objects.filter(pk=own.pk).update(rewritten_text=text)
    if not is_judged:
        return
    attempt.non_attempt = find_non_attempt(text, *question_words(attempt.version_seen), _shown_to(attempt)) or ""
    attempt.credit = attempt.credit if attempt.non_attempt else Credit.REWRITTEN
    attempt.save(update_fields=["credit", "non_attempt"])
    if not attempt.non_attempt:
        grades_changed.send(attempt.activity.assignment, [attempt.member_id])


def _shown_to(attempt: Attempt) -> list[str]:
    """The expert's explanation only once they can read it, so that the verdict tells nothing of a held key."""
    shown = list(Shown.objects.filter(review__own__attempt=attempt).values_list("explanation__text", flat=True))
    if attempt.finished_at and not hold_on(attempt):
        shown.append(markdown_as_text(attempt.version_seen.expert_explanation))
    return shown
