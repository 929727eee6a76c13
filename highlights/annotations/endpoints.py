"""A student's own highlights. No endpoint gives anyone else's."""

from typing import Any
from uuid import UUID

from django.utils.translation import gettext as _
from drf_spectacular.utils import extend_schema
from rest_framework import serializers, status
from rest_framework.request import Request
from rest_framework.response import Response

from highlights.annotations.marking import note_basis, own_highlights, remove_highlight, save_highlight
from highlights.models import Highlight
from highlights.models.highlights import MAX_JOINED_NOTES, MAX_NOTE
from highlights.readings.library import get_reading
from peerlight.courses.web.access import STUDENTS
from peerlight.courses.web.endpoints import CourseEndpoint, Problem
from peerlight.courses.writes.basis_serializers import BasisField


class HighlightSerializer(serializers.ModelSerializer):
    is_placed = serializers.BooleanField(help_text="False when a revision took its text away.")
    basis = serializers.SerializerMethodField(help_text="Send it back with a change, and no newer note is lost.")

    class Meta:
        model = Highlight
        fields = ["key", "start", "end", "words", "colour", "note", "is_placed", "created_at", "removed_at", "basis"]

    def get_basis(self, highlight: Highlight) -> str:
        return note_basis(highlight.note)


class HighlightRemovalSerializer(serializers.Serializer):
    basis = BasisField()


class NewHighlightSerializer(serializers.Serializer):
    version = serializers.IntegerField(min_value=1, max_value=2**31 - 1, help_text="The version that you read.")
    start = serializers.IntegerField(min_value=0)
    end = serializers.IntegerField(min_value=0)
    colour = serializers.ChoiceField(Highlight.Colour.choices, required=False)
    note = serializers.CharField(allow_blank=True, max_length=MAX_JOINED_NOTES, required=False)
    basis = BasisField()
    seen_note = serializers.CharField(
        required=False,
        allow_blank=True,
        max_length=MAX_JOINED_NOTES,
        help_text="In place of `basis`, for a client that works offline: the note that it showed before this change.",
    )
    seconds_ago = serializers.IntegerField(
        min_value=0, max_value=10**9, default=0, help_text="How long the change has waited to be sent."
    )
    is_removed = serializers.BooleanField(default=False, help_text="As DELETE, but with the two fields above.")

    def validate(self, attrs: dict[str, Any]) -> dict[str, Any]:
        if "seen_note" in attrs:
            attrs["basis"] = note_basis(attrs.pop("seen_note"))
        # Only a write with a basis can be an edit of notes that were joined.
        if "basis" not in attrs and len(attrs.get("note", "")) > MAX_NOTE:
            problem = _("A note can have %(limit)d characters.") % {"limit": MAX_NOTE}
            raise serializers.ValidationError({"note": [problem]})
        return attrs


class Highlights(CourseEndpoint):
    roles = STUDENTS

    @extend_schema(responses=HighlightSerializer(many=True))
    def get(self, request: Request, course_id: int, reading_id: int) -> Response:
        page = self.paginate_queryset(own_highlights(self.member).filter(reading=get_reading(self.member, reading_id)))
        return self.get_paginated_response(HighlightSerializer(page, many=True).data)


class OneHighlight(CourseEndpoint):
    roles = STUDENTS

    @extend_schema(request=NewHighlightSerializer, responses={200: HighlightSerializer, 204: None, 409: Problem})
    def put(self, request: Request, course_id: int, reading_id: int, key: UUID) -> Response:
        """Make a highlight under a key of your choosing, or change its colour or note. Safe to repeat.

        If you have already highlighted the same words, you get that highlight, and your key works for it too.
        A note that was written since your basis is kept, with yours after it.
        """
        reading = get_reading(self.member, reading_id, "sentences")
        fields = self.validated(NewHighlightSerializer)
        if fields.pop("is_removed"):
            remove_highlight(self.member, reading.pk, key, fields.get("basis"), fields["seconds_ago"])
            return Response(status=status.HTTP_204_NO_CONTENT)
        return Response(HighlightSerializer(save_highlight(self.member, reading, key, **fields)).data)

    @extend_schema(parameters=[HighlightRemovalSerializer], responses={204: None, 409: Problem})
    def delete(self, request: Request, course_id: int, reading_id: int, key: UUID) -> Response:
        """Safe to repeat. With `basis`, one that has a newer note is kept."""
        reading, query = get_reading(self.member, reading_id), HighlightRemovalSerializer(data=request.query_params)
        query.is_valid(raise_exception=True)
        remove_highlight(self.member, reading.pk, key, **query.validated_data)
        return Response(status=status.HTTP_204_NO_CONTENT)
