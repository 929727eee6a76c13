"""A text's exercises become questions of its reading, once each however often the text is corrected."""

from collections import defaultdict
from dataclasses import replace

from django.utils.translation import gettext as _
from rapidfuzz.fuzz import ratio

from highlights.models import Reading
from highlights.readings.library import link_questions
from peerlight.courses.models import Question, QuestionVersion
from peerlight.courses.questions.rewording import is_slip, pair_choices
from peerlight.courses.questions.saving import (
    MAX_CHOICES,
    ChoiceDraft,
    QuestionDraft,
    create_questions,
    draft_of,
    save_question,
)
from peerlight.formats.documents.model import Note
from peerlight.formats.documents.model import Question as Exercise
from peerlight.formats.markup import markdown_as_text

# Percentages of their characters that two wordings of one exercise share.
SAME_STEM = 80
SAME_CHOICES = 70
SAME_EXPLANATION = 90


def add_exercises(reading: Reading, exercises: list[Exercise]) -> list[Note]:
    """One that is a question already, however that was edited since, is not added again. Its key never changes."""
    versions = QuestionVersion.objects.filter(question__reading_link__reading=reading).select_related("question")
    known = _recognise(exercises, list(versions.order_by("pk")))
    drafts, reasons = [], []
    for position, exercise in enumerate(exercises):
        if len(exercise.choices) > MAX_CHOICES:
            reason = _("The exercise “%(opening)s…” was left out, as it has more than %(limit)d choices.")
        elif position in known:
            reason = _follow(known[position], exercise)
        else:
            reason, tags = "", [reading.chapter]
            drafts.append(
                QuestionDraft(exercise.stem, _choices(exercise), exercise.explanation, tags=tags, label=reading.title)
            )
        if reason:
            reasons.append(reason % {"opening": markdown_as_text(exercise.stem)[:50], "limit": MAX_CHOICES})
    link_questions(reading, create_questions(reading.course, drafts))
    return [Note(reading.title, reason) for reason in reasons]


def _recognise(exercises: list[Exercise], versions: list[QuestionVersion]) -> dict[int, QuestionVersion]:
    """By position, the nearest wording of the question that each is. The closest pairs are settled first."""
    exact = {_wording(version): version for version in versions}
    wordings = [(each.stem, *(choice.text for choice in each.choices)) for each in exercises]
    found = {position: exact[wording] for position, wording in enumerate(wordings) if wording in exact}
    taken = {version.question_id for version in found.values()}
    candidates = defaultdict(list)
    for position, new in enumerate(wordings):
        for old, version in () if position in found else exact.items():
            stem, choices = ratio(old[0], new[0]), ratio(" ".join(sorted(old[1:])), " ".join(sorted(new[1:])))
            if (stem >= SAME_STEM and choices >= SAME_CHOICES) or (stem == 100 and choices >= SAME_CHOICES / 2):
                candidates[stem + choices, version.pk].append((position, version))
    for score in sorted(candidates, reverse=True):
        for position, version in candidates[score]:
            if position not in found and version.question_id not in taken:
                found[position] = version
                taken.add(version.question_id)
    return found


def _follow(version: QuestionVersion, exercise: Exercise) -> str:
    """Carry a correction over to the question where that is safe. Returns what to tell the teacher."""
    question, choices = version.question, _choices(exercise)
    offered = {option.id: option.text for option in version.option_list}
    ids, key = pair_choices(choices, offered, {}), question.key_of(version)
    if {pk for pk, choice in zip(ids, choices, strict=True) if choice.is_correct} != {
        pk for pk in offered if pk in key
    }:
        return _("“%(opening)s…” is a question already, and keeps its key. Change that on the question's page.")
    old, new = _wording(version), (exercise.stem, *(choice.text for choice in choices))
    if version.pk != question.latest_id:
        return _("“%(opening)s…” is a question that was edited since, and keeps that wording. Change it on its page.")
    draft = draft_of(question)
    explanation = _corrected_explanation(question, draft.expert_explanation, exercise.explanation)
    if old == new and explanation == draft.expert_explanation:
        return ""
    if question.attempts.exists() and not (len(old) == len(new) and all(map(is_slip, old, new))):
        return _(
            "“%(opening)s…” differs from a question that students have answered, which stays as it was. "
            "Change it on the question's page, where you can say what becomes of their answers."
        )
    samples = {choice.id: choice.samples for choice in draft.choices}
    choices = [
        replace(each, id=pk, samples=samples.get(pk, each.samples)) for pk, each in zip(ids, choices, strict=True)
    ]
    save_question(question, replace(draft, stem=exercise.stem, choices=choices, expert_explanation=explanation))
    return _("The question “%(opening)s…” was corrected to match the text.")


def _corrected_explanation(question: Question, current: str, new: str) -> str:
    """The text's, unless the teacher has since written their own."""
    if new == current or question.versions.filter(expert_explanation=new).exists():
        return current
    return new if not current or ratio(current, new) >= SAME_EXPLANATION else current


def _wording(version: QuestionVersion) -> tuple[str, ...]:
    return (version.stem, *(option.text for option in version.option_list))


def _choices(exercise: Exercise) -> list[ChoiceDraft]:
    return [ChoiceDraft(choice.text, choice.correct) for choice in exercise.choices]
