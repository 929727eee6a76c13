"""Advice on a student's explanation, from what the convincing ones share."""

from peerlight.courses.availability.held_keys import hold_on
from peerlight.courses.models import Attempt
from peerlight.courses.models.lookups import one_or_none
from tmpi_curation.models import HintProfile
from tmpi_curation.scoring.wording import word_hint
from tmpi_curation.text.hints import give_hints


def hints_for(attempt: Attempt) -> list[str]:
    """None until they have finished and the key is out, since a hint's terms point to the right answer."""
    if not attempt.finished_at or hold_on(attempt):
        return []
    profile = one_or_none(HintProfile.objects.filter(question=attempt.question_id).values_list("profile", flat=True))
    return [word_hint(hint) for hint in give_hints(profile, attempt.explanation.text)]
