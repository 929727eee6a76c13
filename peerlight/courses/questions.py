"""Writing and editing questions without disturbing the answers that they already have."""

from dataclasses import dataclass, field

from django.db import transaction
from django.shortcuts import get_object_or_404
from django.utils.text import Truncator

from peerlight.courses.assignments import regrade
from peerlight.courses.models import Assignment, Choice, Member, Question
from peerlight.courses.signals import question_saved
from peerlight.formats.markup import markdown_as_text

MAX_CHOICES = 26


@dataclass(frozen=True)
class ChoiceDraft:
    text: str
    is_correct: bool = False
    samples: list[str] = field(default_factory=list)
    # The choice that this one rewords, if any.
    id: int | None = None


@dataclass(frozen=True)
class QuestionDraft:
    stem: str
    choices: list[ChoiceDraft]
    expert_explanation: str = ""
    title: str = ""
    bloom: int | None = None


def get_question(member: Member, question_id: int) -> Question:
    return get_object_or_404(member.course.questions.select_related("latest"), pk=question_id)


def draft_of(question: Question) -> QuestionDraft:
    version, rows = question.version, {choice.pk: choice for choice in question.choices.all()}
    choices = [ChoiceDraft(o.text, rows[o.id].is_correct, rows[o.id].samples, o.id) for o in version.option_list]
    return QuestionDraft(version.stem, choices, version.expert_explanation, question.title, question.bloom)


@transaction.atomic
def save_question(question: Question, draft: QuestionDraft, *, start_afresh: bool = False) -> Question:
    """Pass `Question(course=...)` for a new one.

    `start_afresh` is for an edit that changes the meaning: earlier answers keep their own choices and key, and earlier
    explanations are no longer shown.
    """
    if question.pk:
        question = Question.objects.select_for_update().get(pk=question.pk)
    question.title = draft.title or Truncator(markdown_as_text(draft.stem)).chars(70)
    question.bloom = draft.bloom
    question.save()
    previous = question.latest
    old_key = question.key if previous else frozenset()
    earlier = {o.id: o.text for o in previous.options.values()} if previous and not start_afresh else {}
    wording = []
    for choice, choice_id in zip(draft.choices, _match_choices(draft.choices, earlier), strict=True):
        row = Choice(pk=choice_id, question=question, is_correct=choice.is_correct, samples=choice.samples)
        row.save()
        wording.append({"id": row.pk, "text": choice.text})
    content = {"stem": draft.stem, "wording": wording, "expert_explanation": draft.expert_explanation}
    if not previous or any(getattr(previous, name) != value for name, value in content.items()):
        question.latest = question.versions.create(number=previous.number + 1 if previous else 1, **content)
        question.save(update_fields=["latest"])
    vars(question).pop("key", None)
    if previous and question.key != old_key:
        for assignment in Assignment.objects.filter(activities__question=question):
            regrade(assignment)
    question_saved.send(Question, question=question)
    return question


def _match_choices(choices: list[ChoiceDraft], earlier: dict[int, str]) -> list[int | None]:
    """The same text wins over the same row, since some teachers reorder choices by retyping them."""
    by_text = {text: choice_id for choice_id, text in earlier.items()}
    matched = [by_text.pop(choice.text, None) for choice in choices]
    free = set(earlier) - set(matched)
    for position, choice in enumerate(choices):
        if matched[position] is None and choice.id in free:
            matched[position] = choice.id
            free.remove(choice.id)
    return matched
