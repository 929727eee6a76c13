"""A course's questions as staff see them, keys included."""

from typing import Any

from django.db.models import QuerySet
from django.utils.translation import gettext as _
from drf_spectacular.utils import extend_schema
from rest_framework import serializers, status
from rest_framework.exceptions import ValidationError
from rest_framework.request import Request
from rest_framework.response import Response

from peerlight.courses.errors import Refusal
from peerlight.courses.models import Question
from peerlight.courses.questions.editing import Change, EarlierAnswers, Edit, Intent, Undecided
from peerlight.courses.questions.forms import check_images, undescribed_images
from peerlight.courses.questions.rekeying import effects_of
from peerlight.courses.questions.saving import (
    basis_of_question,
    check_choices,
    draft_of,
    get_question,
    rebased,
    save_question,
    with_parts,
)
from peerlight.courses.questions.searching import search
from peerlight.courses.web.access import STAFF, TEACHERS
from peerlight.courses.web.endpoints import CourseEndpoint
from peerlight.courses.writes.basis_serializers import BasisField
from peerlight.formats.banks.model import MAX_CHOICES, MAX_NAME, MAX_TAG, MAX_TAGS, MAX_TEXT
from peerlight.formats.banks.native import as_record, from_record

FLAGS = ("is_archived", "is_shared")


class Markdown(serializers.CharField):
    def __init__(self, **kwargs: Any) -> None:
        super().__init__(max_length=MAX_TEXT, help_text="Markdown, with maths between dollar signs.", **kwargs)

    def run_validators(self, value: str) -> None:
        super().run_validators(value)
        check_images(value, self.context.get("undescribed", ()))


class KeyedChoiceSerializer(serializers.Serializer):
    id = serializers.IntegerField(required=False, help_text="In an edit, the choice that this one rewords.")
    text = Markdown(allow_blank=True)
    correct = serializers.BooleanField(default=False)
    samples = serializers.ListField(child=serializers.CharField(max_length=MAX_TEXT), max_length=100, required=False)
    change = serializers.ChoiceField(
        Change.choices, write_only=True, required=False, help_text="In an edit, what this choice's new text is."
    )

    def validate(self, attrs: dict[str, Any]) -> dict[str, Any]:
        """A PATCH would otherwise let a choice go without."""
        if "text" not in attrs:
            raise ValidationError({"text": [self.fields["text"].error_messages["required"]]})
        return attrs


class ContentSerializer(serializers.Serializer):
    stem = Markdown()
    choices = serializers.ListField(
        child=KeyedChoiceSerializer(), max_length=MAX_CHOICES, help_text="An open question has one, with empty text."
    )
    explanation = Markdown(allow_blank=True, required=False)
    title = serializers.CharField(max_length=MAX_NAME, allow_blank=True, required=False)
    label = serializers.CharField(  # type: ignore[assignment]
        max_length=MAX_NAME, allow_blank=True, required=False, help_text="A name that only staff see."
    )
    tags = serializers.ListField(child=serializers.CharField(max_length=MAX_TAG), max_length=MAX_TAGS, required=False)
    bloom = serializers.IntegerField(min_value=1, max_value=6, allow_null=True, required=False)


class QuestionSerializer(ContentSerializer):
    id = serializers.IntegerField(read_only=True)
    version = serializers.IntegerField(read_only=True)
    is_open = serializers.BooleanField(read_only=True)
    is_archived = serializers.BooleanField(required=False)
    is_shared = serializers.BooleanField(required=False, help_text="With every teacher on this site.")
    start_afresh = serializers.BooleanField(
        write_only=True, required=False, help_text="The same as `new_meaning` in `earlier_answers`."
    )
    earlier_answers = serializers.ChoiceField(
        EarlierAnswers.choices, write_only=True, required=False, help_text="How answers given before this edit count."
    )
    preview = serializers.BooleanField(
        write_only=True, required=False, help_text="Save nothing, and answer as a 409 would, with the effect on grades."
    )
    basis = BasisField()

    def validate(self, attrs: dict[str, Any]) -> dict[str, Any]:
        afresh = EarlierAnswers.NEW_MEANING
        if attrs.pop("start_afresh", False) and attrs.setdefault("earlier_answers", afresh) != afresh:
            raise ValidationError({"start_afresh": [_("This contradicts earlier_answers. Send only one of them.")]})
        return attrs


class RewordingSerializer(serializers.Serializer):
    position = serializers.IntegerField(help_text="In the `choices` that you sent, from 0.")
    id = serializers.IntegerField(source="choice_id")
    was = serializers.CharField()
    now = serializers.CharField()


class EffectSerializer(serializers.Serializer):
    value = serializers.CharField(help_text="To send as `earlier_answers`.")
    rise = serializers.IntegerField(help_text="How many grades would rise.")
    fall = serializers.IntegerField()
    unfinished = serializers.IntegerField(help_text="Answers that would count differently once they are finished.")


class DecisionSerializer(serializers.Serializer):
    detail = serializers.CharField()
    choices = RewordingSerializer(many=True, help_text="Each of these needs a `change`.")
    options = EffectSerializer(many=True, help_text="For `earlier_answers`. Empty while a choice needs a `change`.")


def _decision(edit: Edit) -> dict[str, object]:
    effects = effects_of(edit) if edit.answered and not (edit.unexplained or edit.has_new_meaning) else []
    if edit.unexplained:
        detail = _("Send “change”, as “typo” or “different”, with each choice listed here.")
    elif edit.is_undecided:
        detail = _("This edit affects earlier answers. Send “earlier_answers” with the value of one of these options.")
    else:
        detail = _("This edit can be saved as it is.")
    return dict(DecisionSerializer({"detail": detail, "choices": edit.unexplained, "options": effects}).data)


class SearchSerializer(serializers.Serializer):
    q = serializers.CharField(required=False, help_text="Words that must all occur.")
    tag = serializers.CharField(required=False)
    discipline = serializers.CharField(required=False)

    @classmethod
    def of(cls, request: Request) -> dict[str, Any]:
        serializer = cls(data=request.query_params)
        serializer.is_valid(raise_exception=True)
        return dict(serializer.validated_data)


class OwnSearchSerializer(SearchSerializer):
    archived = serializers.BooleanField(default=False)


def record_of(question: Question) -> dict[str, Any]:
    draft = draft_of(question)
    record = as_record(draft) | {name: getattr(question, name) for name in ("id", *FLAGS)}
    record["choices"] = [
        each | {"id": choice.id} for each, choice in zip(record["choices"], draft.choices, strict=True)
    ]
    return record | {
        "version": question.version.number,
        "basis": basis_of_question(draft),
        "is_open": draft.is_open,
        "discipline": question.course.discipline,
    }


def listed(view: CourseEndpoint, questions: QuerySet[Question]) -> Response:
    page = view.paginate_queryset(with_parts(questions))
    return view.get_paginated_response(view.get_serializer([record_of(each) for each in page or []], many=True).data)


class AuthoringEndpoint(CourseEndpoint):
    serializer_class = QuestionSerializer
    roles, writing_roles = STAFF, TEACHERS

    def handle_exception(self, exc: Exception) -> Response:
        if isinstance(exc, Undecided):
            return Response(_decision(exc.edit), status.HTTP_409_CONFLICT)
        return super().handle_exception(exc)

    def save(self, question: Question) -> dict[str, Any]:
        context = {"undescribed": undescribed_images(question)}
        serializer = QuestionSerializer(data=self.request.data, partial=bool(question.pk), context=context)
        serializer.is_valid(raise_exception=True)
        changes = dict(serializer.validated_data)
        flags = {name: changes.pop(name) for name in FLAGS if name in changes}
        basis, is_preview = changes.pop("basis", None), changes.pop("preview", False)
        if is_preview and not question.pk:
            raise ValidationError({"preview": [_("Only an edit has a preview.")]})
        if changes or is_preview:
            draft = from_record((record_of(question) if question.pk else {}) | changes)
            try:
                if "choices" in changes:
                    check_choices(draft)
            except Refusal as refusal:
                raise ValidationError({"choices": [str(refusal)]}) from refusal
            said = {at: each["change"] for at, each in enumerate(changes.get("choices", ())) if "change" in each}
            intent = Intent(changes.get("earlier_answers", ""), said, ids_name_rewordings=True)
            draft = rebased(question, draft, basis) if question.pk else draft
            if is_preview:
                return _decision(Edit(question, draft, intent))
            question = save_question(question, draft, intent)
        self.member.course.questions.filter(pk=question.pk).update(**flags)
        return dict(QuestionSerializer(record_of(get_question(self.member, question.pk))).data)


class Questions(AuthoringEndpoint):
    @extend_schema(parameters=[OwnSearchSerializer], responses=QuestionSerializer(many=True))
    def get(self, request: Request, course_id: int) -> Response:
        """The course's questions."""
        options = OwnSearchSerializer.of(request)
        return listed(self, search(self.member.course.questions.filter(is_archived=options.pop("archived")), **options))

    @extend_schema(responses={201: QuestionSerializer})
    def post(self, request: Request, course_id: int) -> Response:
        """Write a question."""
        return Response(self.save(Question(course=self.member.course)), status.HTTP_201_CREATED)


class OneQuestion(AuthoringEndpoint):
    def get(self, request: Request, course_id: int, question_id: int) -> Response:
        return Response(QuestionSerializer(record_of(get_question(self.member, question_id))).data)

    @extend_schema(responses={200: QuestionSerializer, 409: DecisionSerializer})
    def patch(self, request: Request, course_id: int, question_id: int) -> Response:
        """Edit, share, archive or restore it. `choices` replaces them all, and a changed key regrades.

        Where the edit leaves earlier answers in doubt, nothing is saved and a 409 says what to send.
        """
        return Response(self.save(get_question(self.member, question_id)))

    def delete(self, request: Request, course_id: int, question_id: int) -> Response:
        """Archive it. Its assignments and answers stay."""
        self.member.course.questions.filter(pk=get_question(self.member, question_id).pk).update(is_archived=True)
        return Response(status=status.HTTP_204_NO_CONTENT)
