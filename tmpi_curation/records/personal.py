"""What is held about a member beside their explanations, and what a change of consent or an erasure does."""

from peerlight.courses.availability.held_keys import has_held_answers
from peerlight.courses.models import Member
from tmpi_curation.models import TextScore
from tmpi_curation.moderation.comments import comments_to
from tmpi_curation.records import erasing
from tmpi_curation.records.redacting import redact_member
from tmpi_curation.reports.course.students import reason_for
from tmpi_curation.reports.insight.habits import Kind


def text_scores(member: Member) -> list[dict[str, object]]:
    scores = TextScore.objects.filter(explanation__author=member).order_by("pk")
    rows = scores.values_list("explanation__question__title", "value", "version")
    return [{"question": title, "score": value, "model": version} for title, value, version in rows]


def habits(member: Member) -> list[str]:
    """Two of them count wrong answers, and so wait for any key that is held back."""
    waiting = [Kind.STICKS, Kind.OVERCONFIDENT] if has_held_answers(member) else []
    return [reason_for(habit) for habit in member.habits.exclude(kind__in=waiting)]


def comments(member: Member) -> list[dict[str, object]]:
    fields = ("teacher_name", "text", "created_at")
    return [{name: getattr(comment, name) for name in fields} for comment in comments_to(member)]


def reports_made(member: Member) -> list[object]:
    return list(member.flags.values("reason", "outcome", "created_at"))


def follow_consent(member: Member, stops_sharing: bool) -> None:
    if stops_sharing:
        erasing.stop_sharing(member)
    if stops_sharing or not member.allows_reuse:
        erasing.erase_explanations(erasing.carried_forward(member))


def erase(member: Member) -> None:
    redact_member(member)
    erasing.erase_member(member)
