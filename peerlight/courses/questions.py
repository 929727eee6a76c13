"""Writing and editing questions without disturbing the answers that they already have."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from django.db import transaction
from django.db.models import OuterRef, QuerySet, Subquery, TextField, Value
from django.db.models.functions import Concat
from django.shortcuts import get_object_or_404
from django.utils.translation import gettext as _

from peerlight.courses.assignments import regrade
from peerlight.courses.errors import Refusal
from peerlight.courses.images import copy_images
from peerlight.courses.models import Assignment, Choice, Course, Member, Question, QuestionTag, QuestionVersion
from peerlight.courses.signals import question_saved, samples_added
from peerlight.formats.banks.from_markdown import fingerprint, opening_words, words_of
from peerlight.formats.banks.model import MAX_CHOICES as MAX_CHOICES
from peerlight.formats.banks.model import ChoiceDraft as ChoiceDraft
from peerlight.formats.banks.model import QuestionDraft as QuestionDraft
from peerlight.formats.banks.model import clean_tags

TITLE_LENGTH = 70
# What `_described` works out from a draft.
DESCRIPTION = ("title", "label", "bloom", "fingerprint", "search_text")


def get_question(member: Member, question_id: int) -> Question:
    return get_object_or_404(member.course.questions.select_related("latest"), pk=question_id)


def assignable_questions(course: Course) -> QuerySet[Question]:
    return course.questions.filter(is_archived=False, is_assignable=True).order_by("pk")


def with_parts(questions: QuerySet[Question]) -> QuerySet[Question]:
    """With all that `draft_of` reads."""
    return questions.select_related("latest").prefetch_related("choices", "tags").order_by("pk")


def draft_of(question: Question) -> QuestionDraft:
    version, rows = question.version, {choice.pk: choice for choice in question.choices.all()}
    choices = [ChoiceDraft(o.text, rows[o.id].is_correct, rows[o.id].samples, o.id) for o in version.option_list]
    tags = sorted(tag.name for tag in question.tags.all())
    return QuestionDraft(
        version.stem, choices, version.expert_explanation, question.title, question.bloom, tags, question.label
    )


def check_choices(draft: QuestionDraft) -> None:
    """For what a teacher has just written."""
    if draft.is_open and not draft.choices[0].is_correct:
        return
    if not all(choice.text for choice in draft.choices):
        raise Refusal(_("A choice is marked correct or has samples, but has no text."))
    if len(draft.choices) < 2:
        raise Refusal(_("Write at least two choices."))
    if len({choice.text for choice in draft.choices}) < len(draft.choices):
        raise Refusal(_("Two choices have the same text."))


def fold(text: str) -> str:
    """As `Question.search_text` holds it."""
    decomposed = unicodedata.normalize("NFKD", text.casefold())
    return re.sub("[\u0300-\u036f]", "", decomposed)


@transaction.atomic
def save_question(question: Question, draft: QuestionDraft, *, start_afresh: bool = False) -> Question:
    """Pass `Question(course=...)` for a new one.

    `start_afresh` is for an edit that changes the meaning: earlier answers keep their own choices and key, and earlier
    explanations are no longer shown.
    """
    if question.pk:
        question = _revise(Question.objects.select_for_update().get(pk=question.pk), draft, start_afresh)
    else:
        _create([_described(question, draft)], [draft])
    question_saved.send(Question, question=question)
    return question


@transaction.atomic
def create_questions(course: Course, drafts: Sequence[QuestionDraft]) -> list[Question]:
    """Many new questions, in a handful of queries."""
    return _create_many(course, [_described(Question(course=course), draft) for draft in drafts], drafts)


@transaction.atomic
def copy_questions(course: Course, originals: Sequence[Question]) -> list[Question]:
    """Private copies of questions loaded `with_parts`. No text is parsed again, which would take most of the time."""
    drafts = [draft_of(original) for original in originals]
    texts: defaultdict[int, list[str]] = defaultdict(list)
    for original, draft in zip(originals, drafts, strict=True):
        texts[original.course_id] += draft.texts
    for source_id, used in texts.items():
        copy_images(" ".join(used), source_id, course.pk)
    copies = [
        Question(
            course=course, first_fingerprint=each.fingerprint, **{name: getattr(each, name) for name in DESCRIPTION}
        )
        for each in originals
    ]
    return _create_many(course, copies, drafts)


@transaction.atomic
def add_tags(questions: QuerySet[Question], tags: Sequence[str]) -> None:
    names = clean_tags(tags)
    rows = [QuestionTag(question_id=pk, name=name) for pk in questions.values_list("pk", flat=True) for name in names]
    questions.update(search_text=Concat("search_text", Value(fold(f" {' '.join(names)}")), output_field=TextField()))
    QuestionTag.objects.bulk_create(rows, ignore_conflicts=True)


def _create_many(course: Course, questions: list[Question], drafts: Sequence[QuestionDraft]) -> list[Question]:
    if sampled := [choice for choice in _create(questions, drafts) if choice.samples]:
        samples_added.send(Course, course=course, choices=sampled)
    return questions


def _create(questions: list[Question], drafts: Sequence[QuestionDraft]) -> list[Choice]:
    pairs = list(zip(questions, drafts, strict=True))
    Question.objects.bulk_create(questions)
    choices = [[_choice_row(question, choice) for choice in draft.choices] for question, draft in pairs]
    Choice.objects.bulk_create(row for rows in choices for row in rows)
    versions = QuestionVersion.objects.bulk_create(
        QuestionVersion(question=question, number=1, **_content(draft, rows))
        for (question, draft), rows in zip(pairs, choices, strict=True)
    )
    only_version = QuestionVersion.objects.filter(question=OuterRef("pk")).values("pk")
    Question.objects.filter(pk__in=[question.pk for question in questions]).update(latest=Subquery(only_version))
    for question, version in zip(questions, versions, strict=True):
        question.latest = version
    _tag(pairs)
    return [row for rows in choices for row in rows]


def _revise(question: Question, draft: QuestionDraft, start_afresh: bool) -> Question:
    previous, old_key = question.version, question.key
    earlier = {} if start_afresh else {option.id: option.text for option in previous.option_list}
    matches = zip(draft.choices, _match_choices(draft.choices, earlier), strict=True)
    rows = [_choice_row(question, choice, choice_id) for choice, choice_id in matches]
    for row in rows:
        row.save()
    content = _content(draft, rows)
    meaning = previous.number + 1 if start_afresh else previous.meaning
    if any(getattr(previous, name) != value for name, value in content.items()):
        question.latest = question.versions.create(number=previous.number + 1, meaning=meaning, **content)
    # A title that was taken from the old wording follows the new.
    _described(question, replace(draft, title="") if draft.title == _first_words(previous.stem) else draft).save()
    question.tags.all().delete()
    _tag([(question, draft)])
    del question.key
    if question.key != old_key:
        for assignment in Assignment.objects.filter(activities__question=question):
            regrade(assignment)
    return question


def _described(question: Question, draft: QuestionDraft) -> Question:
    question.title = draft.title or _first_words(draft.stem) or _("Question")
    question.label, question.bloom = draft.label, draft.bloom
    question.fingerprint = fingerprint(draft)
    question.first_fingerprint = question.first_fingerprint or question.fingerprint
    question.search_text = fold(" ".join([draft.title, draft.label, *draft.tags, *map(words_of, draft.texts)]))
    return question


def _first_words(stem: str) -> str:
    words = opening_words(stem, TITLE_LENGTH)
    if len(words) <= TITLE_LENGTH:
        return words
    # Between words, in a language that has spaces.
    end = words.rfind(" ", TITLE_LENGTH // 2, TITLE_LENGTH)
    return words[: end if end > 0 else TITLE_LENGTH - 1].rstrip(".,;: ") + "…"


def _choice_row(question: Question, choice: ChoiceDraft, choice_id: int | None = None) -> Choice:
    return Choice(pk=choice_id, question_id=question.pk, is_correct=choice.is_correct, samples=choice.samples)


def _content(draft: QuestionDraft, rows: list[Choice]) -> dict[str, Any]:
    wording = [{"id": row.pk, "text": choice.text} for row, choice in zip(rows, draft.choices, strict=True)]
    return {"stem": draft.stem, "wording": wording, "expert_explanation": draft.expert_explanation}


def _tag(pairs: list[tuple[Question, QuestionDraft]]) -> None:
    QuestionTag.objects.bulk_create(
        QuestionTag(question_id=question.pk, name=name) for question, draft in pairs for name in clean_tags(draft.tags)
    )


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
