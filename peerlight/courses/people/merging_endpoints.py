from typing import Any

from django.shortcuts import get_object_or_404
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from peerlight.courses.people.merging import merge_members, preview_merge
from peerlight.courses.web.access import TEACHERS
from peerlight.courses.web.endpoints import CourseEndpoint, Id, Problem


class MergeRequestSerializer(serializers.Serializer):
    other = Id(help_text="The same student's other place.")
    basis = serializers.CharField(required=False, help_text="From the preview. Without it, nothing is changed.")


class MergedGradeSerializer(serializers.Serializer):
    assignment = serializers.IntegerField(source="assignment.pk", allow_null=True, help_text="Null: the course grade.")
    kept = serializers.FloatField(allow_null=True)
    absorbed = serializers.FloatField(allow_null=True)
    merged = serializers.FloatField(allow_null=True)


class MergeSerializer(serializers.Serializer):
    kept = serializers.IntegerField(source="kept.pk")
    absorbed = serializers.IntegerField(source="absorbed.pk")
    grades = MergedGradeSerializer(many=True)
    set_aside: Any = serializers.PrimaryKeyRelatedField(
        many=True, read_only=True, pk_field=Id(), help_text="Later attempts at what both answered. They do not count."
    )
    basis = serializers.CharField()


class Merging(CourseEndpoint):
    roles = TEACHERS

    @extend_schema(request=MergeRequestSerializer, responses={200: MergeSerializer, 409: Problem})
    def post(self, request: Request, course_id: int, member_id: int) -> Response:
        """Previews the merge of one student's two places or, given that preview's `basis`, makes it."""
        member = get_object_or_404(self.member.course.members, pk=member_id)
        asked = self.validated(MergeRequestSerializer)
        other = get_object_or_404(self.member.course.members, pk=asked["other"])
        merge = merge_members(member, other, asked["basis"]) if "basis" in asked else preview_merge(member, other)
        return Response(MergeSerializer(merge).data)
