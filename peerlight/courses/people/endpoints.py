from typing import Any

from django.db.models import QuerySet
from django.shortcuts import get_object_or_404
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.generics import ListAPIView, ListCreateAPIView, RetrieveUpdateAPIView, RetrieveUpdateDestroyAPIView
from rest_framework.request import Request
from rest_framework.response import Response

from peerlight.courses.models import Invitation, Member, Section
from peerlight.courses.people import membership, personal_links
from peerlight.courses.people.class_list_files import MAX_STUDENTS, Entry, sift
from peerlight.courses.people.class_lists import apply_class_list, plan_class_list
from peerlight.courses.web.access import STAFF, TEACHERS
from peerlight.courses.web.endpoints import MEMBER_FILTERS, WITHOUT_PUT, CourseEndpoint
from peerlight.courses.web.filters import chosen_members
from peerlight.courses.writes.basis_serializers import BasedSerializer


class SectionSerializer(BasedSerializer, serializers.ModelSerializer):
    class Meta:
        model = Section
        fields = ["id", "name"]


class MemberSerializer(BasedSerializer, serializers.ModelSerializer):
    email = serializers.CharField(read_only=True, help_text="Empty where it is not known.")
    has_account = serializers.SerializerMethodField()

    class Meta:
        model = Member
        fields = ["id", "name", "email", "student_number", "section", "role", "is_active", "extra_hours", "has_account"]

    def get_has_account(self, member: Member) -> bool:
        return member.user_id is not None

    def validate_section(self, section: Section | None) -> Section | None:
        if section and section.course_id != self.context["view"].member.course_id:
            self.fields["section"].fail("does_not_exist", pk_value=section.pk)
        return section


class RosterRowSerializer(serializers.Serializer):
    name = serializers.CharField()
    email = serializers.CharField(default="", allow_blank=True)
    student_number = serializers.CharField(default="", allow_blank=True)
    section = serializers.CharField(default="", allow_blank=True, help_text="Its name. A new one is made if need be.")


class RosterSerializer(serializers.Serializer):
    students = serializers.ListField(child=RosterRowSerializer(), min_length=1, max_length=MAX_STUDENTS)
    preview = serializers.BooleanField(default=False, help_text="Only say what would happen.")
    remove_missing = serializers.BooleanField(
        default=False, help_text="Remove those of earlier lists who are not here."
    )
    send_links = serializers.BooleanField(default=False, help_text="Email each new student their personal link.")


class SkippedRowSerializer(serializers.Serializer):
    line = serializers.IntegerField(help_text="Its position in the list, from 1.")
    name = serializers.CharField()
    reason = serializers.CharField()


class RosterResultSerializer(serializers.Serializer):
    new = serializers.IntegerField()
    changed = serializers.IntegerField()
    unchanged = serializers.IntegerField()
    staff = serializers.IntegerField(help_text="Rows that name a teacher or an assistant, who are left as they are.")
    missing = serializers.ListField(child=serializers.IntegerField(), help_text="Members' ids.")
    skipped = SkippedRowSerializer(many=True)


class PersonalLinkSerializer(serializers.Serializer):
    member = MemberSerializer()
    url = serializers.SerializerMethodField()

    def get_url(self, link: Invitation) -> str:
        return str(self.context["request"].build_absolute_uri(link.get_absolute_url()))


@extend_schema(parameters=MEMBER_FILTERS)
class Members(CourseEndpoint, ListAPIView):
    """Everyone in the course, and those who have left it."""

    roles = STAFF
    serializer_class = MemberSerializer

    def get_queryset(self) -> QuerySet[Member]:
        return chosen_members(self.request, self.member.course.members.order_by("pk"))


class OneMember(CourseEndpoint, RetrieveUpdateAPIView):
    """`extra_hours` is a standing accommodation. Setting `is_active` to false removes them and keeps their work."""

    roles, writing_roles = STAFF, TEACHERS
    serializer_class = MemberSerializer
    http_method_names = WITHOUT_PUT

    def get_object(self) -> Member:
        return get_object_or_404(self.member.course.members, pk=self.kwargs["member_id"])

    def perform_update(self, serializer: Any) -> None:
        membership.update_member(serializer.instance, **serializer.validated_data)


class Sections(CourseEndpoint, ListCreateAPIView):
    """The groups within a course."""

    roles, writing_roles = STAFF, TEACHERS
    serializer_class = SectionSerializer

    def get_queryset(self) -> QuerySet[Section]:
        return self.member.course.sections.all()

    def perform_create(self, serializer: serializers.BaseSerializer[Section]) -> None:
        serializer.instance = membership.save_section(Section(course=self.member.course, **serializer.validated_data))


class OneSection(CourseEndpoint, RetrieveUpdateDestroyAPIView):
    """Deleting a section leaves its members in the course."""

    roles, writing_roles = STAFF, TEACHERS
    serializer_class = SectionSerializer
    http_method_names = WITHOUT_PUT

    def get_object(self) -> Section:
        return get_object_or_404(self.member.course.sections, pk=self.kwargs["section_id"])

    def perform_update(self, serializer: Any) -> None:
        vars(serializer.instance).update(serializer.validated_data)
        membership.save_section(serializer.instance)


class ClassList(CourseEndpoint, ListAPIView):
    """Lists the personal links of those who have not joined yet. Posting a class list adds and updates students."""

    roles = TEACHERS
    serializer_class = PersonalLinkSerializer

    def get_queryset(self) -> QuerySet[Invitation]:
        return personal_links.open_links(self.member.course_id)

    @extend_schema(request=RosterSerializer, responses=RosterResultSerializer)
    def post(self, request: Request, **kwargs: Any) -> Response:
        asked, course = self.validated(RosterSerializer), self.member.course
        rows = [Entry(**row) for row in asked.pop("students")]
        entries, skipped = sift(rows, list(range(1, len(rows) + 1)))
        if asked.pop("preview"):
            plan = plan_class_list(course, entries, skipped)
        else:
            plan = apply_class_list(course, entries, skipped, **asked)
        counts = {name: len(getattr(plan, name)) for name in ("new", "changed", "staff")}
        others = {"unchanged": plan.unchanged, "missing": [member.pk for member in plan.missing], "skipped": skipped}
        return Response(RosterResultSerializer(counts | others).data)
