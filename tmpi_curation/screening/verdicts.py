"""What screening has decided about an explanation, and how that is put to teachers and students."""

from typing import NamedTuple

from django.db.models import Q
from django.utils.functional import Promise
from django.utils.translation import gettext_lazy as _

from peerlight.courses.models import Member, QuestionVersion
from peerlight.formats.markup import markdown_as_text
from tmpi_curation.models import Explanation
from tmpi_curation.models.records import from_the_class
from tmpi_curation.text.screening.reasons import Reason
from tmpi_curation.text.screening.rules import check_rules

UNSCREENED = (Explanation.Verdict.PENDING, Explanation.Verdict.PROVISIONAL)


class Wording(NamedTuple):
    label: str | Promise
    advice: str | Promise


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
    Reason.CHAT_RESIDUE: Wording(
        _("Has a greeting, a sign-off or raw headings"),
        _("Classmates need only your reasoning. Leave out greetings, offers of more help and marks such as ##."),
    ),
}


def is_settled(verdict: str, decision: str) -> bool:
    """Screening can no longer withhold it: it has been screened in full, or a teacher has decided."""
    return verdict not in UNSCREENED or bool(decision)


def awaits_screening() -> Q:
    """Peers could see it, once it has passed in full."""
    return Q(verdict__in=UNSCREENED, is_shared=True, decision="", is_set_aside=False) & from_the_class()


def question_words(version: QuestionVersion) -> tuple[str, list[str]]:
    return markdown_as_text(version.stem), [markdown_as_text(option.text) for option in version.option_list]


def class_names(course_id: int) -> tuple[str, ...]:
    return tuple(Member.objects.filter(course_id=course_id).values_list("name", flat=True))


def nudge(version: QuestionVersion, text: str) -> str:
    """Advice while a student types, or "" if classmates would probably get to see the text."""
    reason = check_rules(text, *question_words(version))
    return str(REASONS[reason].advice) if reason else ""


def record_verdicts(reasons: dict[int, Reason | None], passing: Explanation.Verdict) -> None:
    """Only where screening is still open, so that a stand-in's verdict never replaces the worker's."""
    for reason in set(reasons.values()):
        ids = [pk for pk, found in reasons.items() if found == reason]
        still_open = Explanation.objects.filter(pk__in=ids, verdict__in=UNSCREENED)
        still_open.update(verdict=Explanation.Verdict.WITHHELD if reason else passing, withheld_for=reason or "")
