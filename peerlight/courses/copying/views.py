from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponseBase
from django.shortcuts import redirect, render
from django.utils.translation import gettext_lazy as _
from drf_spectacular.utils import extend_schema, inline_serializer
from rest_framework import serializers, status
from rest_framework.request import Request
from rest_framework.response import Response

from peerlight.courses.copying.next_term import YEARS, first_date, require_account, roll_over
from peerlight.courses.errors import Refusal
from peerlight.courses.models import Member
from peerlight.courses.web.access import TEACHERS, course_view, refuse
from peerlight.courses.web.endpoints import CourseEndpoint
from peerlight.courses.web.forms import Form


class RolloverForm(Form):
    title = forms.CharField(label=_("Title of the new course"), max_length=200)
    starts_on = forms.DateField(
        label=_("New date of the first assignment"),
        validators=YEARS,
        widget=forms.DateInput({"type": "date"}, "%Y-%m-%d"),
    )
    carries_explanations = forms.BooleanField(
        label=_("Bring the best explanations along"),
        help_text=_("Up to five for each choice, only from students who agreed, and without their names."),
        initial=True,
        required=False,
    )


@course_view(TEACHERS)
def rollover(request: HttpRequest, member: Member) -> HttpResponseBase:
    try:
        require_account(request.user)
    except Refusal as refusal:
        return refuse(request, refusal, member.course)
    form = RolloverForm(request.POST or None, initial={"title": member.course.title})
    # Where there are dates they must move, or the new class would find its assignments closed.
    if (began := first_date(member.course)) is None:
        del form.fields["starts_on"]
    if form.is_valid():
        course = roll_over(member.course, request.user, **form.cleaned_data)
        messages.success(request, _("Here is next term's course. Check its dates, then invite your students."))
        return redirect(course)
    return render(request, "peerlight/rollover/rollover.html", {"form": form, "began": began})


class RolloverSerializer(serializers.Serializer):
    title = serializers.CharField(max_length=200)
    starts_on = serializers.DateField(
        allow_null=True, default=None, validators=YEARS, help_text="Of the first assignment."
    )
    carries_explanations = serializers.BooleanField(default=True)


class Rollover(CourseEndpoint):
    roles = TEACHERS

    @extend_schema(
        request=RolloverSerializer, responses={201: inline_serializer("NewTerm", {"id": serializers.IntegerField()})}
    )
    def post(self, request: Request, course_id: int) -> Response:
        """Copies the course's content into a new course, with its dates shifted."""
        course = roll_over(self.member.course, request.user, **self.validated(RolloverSerializer))
        return Response({"id": course.pk}, status.HTTP_201_CREATED)
