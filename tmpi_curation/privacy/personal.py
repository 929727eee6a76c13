"""What is held about a member, and what a change of consent or an erasure does."""

from typing import Any

from django.db.models import F
from django.db.models.functions import Coalesce

from peerlight.courses.models import Member
from tmpi_curation.models import Shown, TextScore
from tmpi_curation.moderation.comments import comments_to
from tmpi_curation.privacy import erasing
from tmpi_curation.privacy.redacting import redact_member


def text_scores(member: Member) -> list[dict[str, object]]:
    scores = TextScore.objects.filter(explanation__author=member).order_by("pk")
    rows = scores.values_list("explanation__question__title", "value", "version")
    return [{"question": title, "score": value, "model": version} for title, value, version in rows]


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


def explanations(member: Member) -> list[dict[str, object]]:
    """Classmates' words are theirs, so a vote is given by its position. A second set's positions follow the first's."""
    picks = dict(
        Shown.objects.filter(review__own__author=member, review__chosen=F("explanation")).values_list(
            "review__own", "position"
        )
    )
    rows = member.explanations.order_by("pk").values(
        *("pk", "question__title", "review__voted_at", "origin", "text", "rewritten_text", "is_shared", "withheld_for"),
        written_at=F("created_at"),
        second_set_shown_at=F("review__redrawn_at"),
        times_shown=Coalesce("standing__times_shown", 0),
        times_chosen=Coalesce("standing__times_chosen", 0),
    )
    described = []
    for row in map(dict[str, Any], rows):
        pick, has_voted = picks.get(row.pop("pk"), "own"), row.pop("review__voted_at")
        described.append({"question": row.pop("question__title"), **row, "voted_for": pick if has_voted else None})
    return described
