"""Writing and editing questions without disturbing the answers that they already have."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from django.db import transaction
from django.db.models import OuterRef, QuerySet, Subquery, TextField, Value
from django.db.models.functions import Concat
from django.shortcuts import get_object_or_404
from django.utils.translation import gettext as _

from peerlight.courses.errors import Refusal
from peerlight.courses.events import question_saved, samples_added
from peerlight.courses.models import Choice, Course, Member, Question, QuestionTag, QuestionVersion
from peerlight.courses.questions.editing import Edit, Intent, Undecided
from peerlight.courses.questions.images import copy_images
from peerlight.courses.questions.rekeying import announce_marks, store_marks
from peerlight.courses.writes.basis import basis_of, merge
from peerlight.courses.writes.locks import hold_course
from peerlight.formats.banks.describing import first_words, fold, search_text
from peerlight.formats.banks.from_markdown import fingerprint
from peerlight.formats.banks.model import MAX_CHOICES as MAX_CHOICES
from peerlight.formats.banks.model import ChoiceDraft as ChoiceDraft
from peerlight.formats.banks.model import QuestionDraft as QuestionDraft
from peerlight.formats.banks.model import clean_tags
from peerlight.formats.banks.native import as_record, from_record

# What `_described` works out from a draft.
DESCRIPTION = ("title", "label", "bloom", "fingerprint", "search_text")


def get_question(member: Member, question_id: int) -> Question:
    return get_object_or_404(member.course.questions.select_related("latest"), pk=question_id)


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


def title_of(draft: QuestionDraft) -> str:
    return draft.title or first_words(draft.stem) or _("Question")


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


def basis_of_question(draft: QuestionDraft) -> str:
    return basis_of(as_record(draft))


def rebased(question: Question, draft: QuestionDraft, basis: str | None) -> QuestionDraft:
    """The draft, with whatever others have changed since `basis`. The choices and their key count as one value."""
    stored, sent = draft_of(question), as_record(draft)
    merged = merge(basis, sent, as_record(stored))
    if merged == sent:
        return draft
    return replace(from_record(merged), choices=(draft if merged["choices"] == sent["choices"] else stored).choices)


def save_question(question: Question, draft: QuestionDraft, intent: Intent | None = None) -> Question:
    """Pass `Question(course=...)` for a new one. Raises `Undecided` where `intent` leaves earlier answers in doubt."""
    with hold_course(question.course_id):
        previous = None
        if question.pk:
            edit = Edit(Question.objects.select_related("latest").get(pk=question.pk), draft, intent or Intent())
            previous, question = edit.previous, _revise(edit)
        else:
            _create([_described(question, draft)], [draft])
        question_saved.send(question, previous)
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
            course=course,
            first_fingerprint=each.fingerprint,
            has_old_reading=each.has_old_reading,
            **{name: getattr(each, name) for name in DESCRIPTION},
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
        samples_added.send(course, sampled)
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


def _revise(edit: Edit) -> Question:
    if edit.is_undecided:
        raise Undecided(edit)
    question, draft, previous, marks = edit.question, edit.draft, edit.previous, edit.marks()
    store_marks(question, marks)
    rows = [_choice_row(question, *pair) for pair in zip(draft.choices, edit.choice_ids, strict=True)]
    for row in rows:
        row.save()
    content, number = _content(draft, rows), previous.number + 1
    # Credit for all is for those who have answered, so whoever comes next needs a version of their own.
    is_credited = marks.key_of(previous).credits_all
    if is_credited or any(getattr(previous, name) != value for name, value in content.items()):
        meaning = number if edit.has_new_meaning else previous.meaning
        question.latest = question.versions.create(number=number, meaning=meaning, **content)
    # A title that was taken from the old wording follows the new.
    _described(question, replace(draft, title="") if draft.title == first_words(previous.stem) else draft).save()
    question.tags.all().delete()
    _tag([(question, draft)])
    if marks.markings or edit.has_new_meaning:
        announce_marks(edit, marks)
    del question.key
    return question


def _described(question: Question, draft: QuestionDraft) -> Question:
    question.title = title_of(draft)
    question.label, question.bloom = draft.label, draft.bloom
    question.fingerprint = fingerprint(draft)
    question.first_fingerprint = question.first_fingerprint or question.fingerprint
    question.search_text = search_text([draft.title, draft.label, *draft.tags], draft.texts)
    return question


def _choice_row(question: Question, choice: ChoiceDraft, choice_id: int | None = None) -> Choice:
    return Choice(pk=choice_id, question_id=question.pk, is_correct=choice.is_correct, samples=choice.samples)


def _content(draft: QuestionDraft, rows: list[Choice]) -> dict[str, Any]:
    wording = [{"id": row.pk, "text": choice.text} for row, choice in zip(rows, draft.choices, strict=True)]
    return {"stem": draft.stem, "wording": wording, "expert_explanation": draft.expert_explanation}


def _tag(pairs: list[tuple[Question, QuestionDraft]]) -> None:
    QuestionTag.objects.bulk_create(
        QuestionTag(question_id=question.pk, name=name) for question, draft in pairs for name in clean_tags(draft.tags)
    )
