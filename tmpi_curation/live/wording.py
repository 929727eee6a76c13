"""A class that answers together sees one wording and one order, on its phones and on the projector."""

from peerlight.courses.models import Question, QuestionVersion


def keep_wording(question: Question, previous: QuestionVersion | None) -> None:
    """After an edit. New wording still reaches a round in which nobody has answered, but a new order does not."""
    if previous is None:
        return
    for activity in question.activities.filter(live_round__isnull=False).select_related("pinned_version"):
        shown = activity.pinned_version or previous
        is_kept = activity.attempts.filter(answered_at__isnull=False).exists() or _only_reorders(
            shown, question.version
        )
        activity.pinned_version = shown if is_kept and shown != question.version else None
        activity.save(update_fields=["pinned_version"])


def _only_reorders(old: QuestionVersion, new: QuestionVersion) -> bool:
    texts = [{option.id: option.text for option in version.option_list} for version in (old, new)]
    return (old.stem, old.expert_explanation, texts[0]) == (new.stem, new.expert_explanation, texts[1])
