"""What the editor asks before it saves an edit that touches students' answers."""

from collections.abc import Mapping
from typing import Any

from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from peerlight.courses.questions.editing import Change, EarlierAnswers, Edit, Intent
from peerlight.courses.questions.rekeying import Effect, effects_of
from peerlight.formats.banks.model import MAX_CHOICES


def intent_in(data: Mapping[str, Any]) -> Intent:
    said = EarlierAnswers.NEW_MEANING if data.get("start_afresh") else data.get("earlier_answers", "")
    changes = {position: data.get(f"choice-{position}-change", "") for position in range(MAX_CHOICES)}
    return Intent(
        said if said in EarlierAnswers.values else "",
        {position: change for position, change in changes.items() if change in Change.values},
    )


def decision_for(edit: Edit, *, is_wanted: bool) -> dict[str, object] | None:
    """What to ask next, if anything. Reworded choices come first, since what the key does depends on them."""
    decision = {"is_wanted": is_wanted, "changes": edit.intent.changes}
    if edit.unexplained:
        return decision | {"rewordings": edit.unexplained, "kinds": _kinds_of_change()}
    is_wanted = is_wanted and bool(edit.answered) and not edit.intent.earlier_answers and not edit.has_new_meaning
    if not (is_wanted or edit.rekeys_answers):
        return None
    effects = effects_of(edit)
    if not (is_wanted or edit.is_undecided or effects[0].is_felt):
        return None
    options = [(each.value, _consequence(each.value, edit), _in_words(each)) for each in effects]
    return decision | {"options": options, "removed_keys": edit.removed_keys}


def _kinds_of_change() -> list[tuple[Change, str]]:
    return [
        (Change.TYPO, _("It means the same. Its answers and explanations stay with it.")),
        (Change.DIFFERENT, _("Those who picked the old one did not pick this. It starts with no answers.")),
    ]


def _consequence(option: EarlierAnswers, edit: Edit) -> str:
    if option == EarlierAnswers.CORRECTED_KEY and not any(choice.is_correct for choice in edit.draft.choices):
        return _("No choice is ticked, so it becomes an opinion question, in which every answer counts in full.")
    return {
        EarlierAnswers.CORRECTED_KEY: _("Earlier answers are right only if they are ticked now."),
        EarlierAnswers.KEEP_REMOVED: _("It keeps its credit, and what is ticked now is right too."),
        EarlierAnswers.CREDIT_FOR_ALL: _("Those who answer from now on are marked by the key."),
        EarlierAnswers.END_CREDIT: _("Earlier answers are marked by the key again."),
        EarlierAnswers.NEW_MEANING: _(
            "Earlier answers keep their old key. Those who answer from now on do not see the earlier explanations."
        ),
    }[option]


def _in_words(effect: Effect) -> str:
    rise = ngettext("%(count)d grade would rise.", "%(count)d grades would rise.", effect.rise)
    fall = ngettext("%(count)d grade would fall.", "%(count)d grades would fall.", effect.fall)
    unfinished = ngettext(
        "%(count)d answer from a student who has not finished would count differently.",
        "%(count)d answers from students who have not finished would count differently.",
        effect.unfinished,
    )
    parts = (rise, effect.rise), (fall, effect.fall), (unfinished, effect.unfinished)
    return " ".join(words % {"count": count} for words, count in parts if count) or _("No grade would change.")
