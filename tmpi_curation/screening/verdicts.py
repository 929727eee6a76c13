"""Screening a question's explanations with the cheap rules, and saying why one is withheld."""

import time
from functools import lru_cache
from typing import NamedTuple

from django.db import transaction
from django.utils.translation import gettext_lazy as _

from peerlight.courses.models import Member, Question, QuestionVersion
from peerlight.formats.markup import markdown_as_text
from tmpi_curation.models import Explanation
from tmpi_curation.text.screening.reasons import Reason
from tmpi_curation.text.screening.rules import check_rules

UNSCREENED = (Explanation.Verdict.PENDING, Explanation.Verdict.PROVISIONAL)
NAMES_KEPT_SECONDS = 10


class Wording(NamedTuple):
    label: object
    advice: object


_SAY_WHY = _("Say which idea leads to your answer, as you would to a classmate.")
REASONS = {
    Reason.BLANK: Wording(_("Blank"), _SAY_WHY),
    Reason.GIBBERISH: Wording(_("Not readable"), _SAY_WHY),
    Reason.GIVING_UP: Wording(_("Gives up"), _("Unsure is fine. Say what you considered, or what you ruled out.")),
    Reason.NO_REASONING: Wording(_("Gives no reason"), _SAY_WHY),
    Reason.QUESTION_COPIED: Wording(
        _("Repeats the question"), _("This repeats the question. Add why, in your own words.")
    ),
    Reason.PEER_COPIED: Wording(
        _("Same as a classmate's"), _("Use your own words, so that classmates hear another voice.")
    ),
    Reason.OFF_TASK: Wording(_("Off the topic"), _SAY_WHY),
    Reason.ABUSIVE: Wording(_("May be offensive"), _("Some of this wording could hurt a classmate.")),
    Reason.CONTACT_DETAILS: Wording(
        _("Has contact details"), _("Leave out contact details, so that you stay anonymous.")
    ),
    Reason.CLASSMATE_NAME: Wording(_("Names a classmate"), _("Leave out names, so that everyone stays anonymous.")),
}


def question_words(version: QuestionVersion) -> tuple[str, list[str]]:
    return markdown_as_text(version.stem), [markdown_as_text(option.text) for option in version.option_list]


def class_names(course_id: int) -> tuple[str, ...]:
    return tuple(Member.objects.filter(course_id=course_id).values_list("name", flat=True))


def nudge(version: QuestionVersion, text: str) -> str:
    """Advice while a student types, or "" if classmates would probably get to see the text."""
    reason = check_rules(text, *question_words(version))
    return str(REASONS[reason].advice) if reason else ""


def screen_by_rules(question: Question, texts: dict[int, str], passing: Explanation.Verdict) -> None:
    stem, choices = question_words(question.version)
    names = _recent_names(question.course_id, int(time.monotonic() // NAMES_KEPT_SECONDS))
    reasons = {pk: check_rules(text, stem, choices, names) for pk, text in texts.items()}
    with transaction.atomic():
        # A student never waits for these rows. Whoever has one now is screening it, or it is left for the next draw.
        free = Explanation.objects.filter(pk__in=reasons).select_for_update(skip_locked=True, no_key=True)
        record_verdicts({pk: reasons[pk] for pk in free.values_list("pk", flat=True)}, passing)


@lru_cache(maxsize=32)
def _recent_names(course_id: int, period: int) -> tuple[str, ...]:
    """With the worker down, each student's request screens a few texts, and must not read the whole class for it."""
    return class_names(course_id)


def record_verdicts(reasons: dict[int, Reason | None], passing: Explanation.Verdict) -> None:
    """Only where screening is still open, so that a stand-in's verdict never replaces the worker's."""
    for reason in set(reasons.values()):
        ids = [pk for pk, found in reasons.items() if found == reason]
        still_open = Explanation.objects.filter(pk__in=ids, verdict__in=UNSCREENED)
        still_open.update(verdict=Explanation.Verdict.WITHHELD if reason else passing, withheld_for=reason or "")
