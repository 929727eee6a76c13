"""Where peer instruction attaches to a course: its signals, its pages and its settings."""

from typing import Any

from django.dispatch import receiver
from django.template.loader import render_to_string
from django.utils.translation import gettext_lazy as _

from peerlight.courses.copying.content import Copies
from peerlight.courses.models import Choice, Course, Member, Question
from peerlight.courses.plugins import ANSWER_COLUMNS, PANELS, PERSONAL_DATA, RESEARCH_TABLES, SETTINGS_FORMS, TABS, Tab
from peerlight.courses.signals import (
    choices_sought,
    consent_changed,
    content_copied,
    member_erased,
    members_merged,
    question_saved,
    roster_changed,
    samples_added,
)
from peerlight.courses.web.access import STAFF
from peerlight.jobs.queueing import enqueue
from tmpi_curation.answering.forms import RankingSettingsForm
from tmpi_curation.kinds import REFIT_COURSE, REFIT_QUESTION
from tmpi_curation.models import CourseRanking, Explanation
from tmpi_curation.records import erasing, exports
from tmpi_curation.records.merging import merge_members
from tmpi_curation.records.redacting import redact_member
from tmpi_curation.selection.reuse import carry_best_explanations
from tmpi_curation.selection.samples import add_samples, sync_samples


@receiver(question_saved)
def follow_question(question: Question, **kwargs: Any) -> None:
    sync_samples(question)
    if question.explanations.exists():
        enqueue(REFIT_QUESTION, question.pk)


@receiver(choices_sought)
def choices_argued_for(question: Question, **kwargs: Any) -> set[int | None]:
    """Samples are left out, since the editor moves them with their choice."""
    written = question.explanations.exclude(origin=Explanation.Origin.SAMPLE)
    return set(written.values_list("choice", flat=True).distinct())


@receiver(samples_added)
def pool_samples(course: Course, choices: list[Choice], **kwargs: Any) -> None:
    add_samples(choices)
    enqueue(REFIT_COURSE, course.pk)


@receiver(roster_changed)
def recount(course: Course, **kwargs: Any) -> None:
    enqueue(REFIT_COURSE, course.pk)


@receiver(consent_changed)
def follow_consent(member: Member, stops_sharing: bool, **kwargs: Any) -> None:
    if stops_sharing:
        erasing.stop_sharing(member)
    if stops_sharing or not member.allows_reuse:
        erasing.erase_explanations(erasing.carried_forward(member))


@receiver(members_merged)
def follow_merge(kept: Member, absorbed: Member, **kwargs: Any) -> None:
    merge_members(kept, absorbed)


@receiver(member_erased)
def forget(member: Member, **kwargs: Any) -> None:
    redact_member(member)
    erasing.erase_member(member)


@receiver(content_copied)
def follow_copy(copies: Copies, **kwargs: Any) -> None:
    if copies.is_whole_course:
        chosen = CourseRanking.of(copies.source.pk)
        CourseRanking.objects.update_or_create(
            course=copies.target, defaults={"method": chosen.method, "policy": chosen.policy}
        )
    if copies.carries_explanations:
        carry_best_explanations(copies)


def attempt_detail(context: dict[str, Any]) -> str:
    own = Explanation.objects.filter(attempt=context["attempt"]).select_related("review").first()
    if own is None:
        return ""
    options = context["attempt"].version_seen.options
    shown = own.review.shown.select_related("explanation") if hasattr(own, "review") else []
    items = [(item, options.get(item.explanation.choice_id)) for item in shown]
    return render_to_string("peerlight/peer/parts/attempt_detail.html", {"own": own, "items": items})


PANELS["attempt_detail"].append(attempt_detail)
PERSONAL_DATA["explanations"] = exports.personal_data
ANSWER_COLUMNS.append(exports.answer_columns)
RESEARCH_TABLES.append(exports.vote_set)
PANELS["question_actions"].append(
    lambda context: render_to_string("peerlight/reports/parts/question_actions.html", context)
)
TABS.append(Tab(_("Reports"), "peerlight:reports", STAFF, order=40))
SETTINGS_FORMS.append(RankingSettingsForm.for_course)
