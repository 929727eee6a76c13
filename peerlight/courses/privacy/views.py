import json

from django.contrib import messages
from django.core.serializers.json import DjangoJSONEncoder
from django.http import HttpRequest, HttpResponseBase
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext_lazy as _
from django.views.decorators.http import require_POST

from peerlight.courses.models import Member, Role
from peerlight.courses.privacy.consent import set_consent, withdraw_consents
from peerlight.courses.privacy.forms import ConsentForm
from peerlight.courses.privacy.personal import erase_person, has_only_student_roles, personal_data
from peerlight.courses.privacy.research import research_archive
from peerlight.courses.web.access import AUTHORS, TEACHERS, course_view, site_admin_view
from peerlight.courses.web.downloads import download
from peerlight.courses.web.filters import search_words
from peerlight.courses.web.paging import page_of
from peerlight.courses.web.searching import people_matching


@course_view(AUTHORS)
def my_data(request: HttpRequest, member: Member) -> HttpResponseBase:
    # Not `request.POST or None`: with every box unticked, the post is empty.
    form = ConsentForm(request.POST if request.method == "POST" else None, initial=vars(member))
    if form.is_valid():
        set_consent(member, **form.cleaned_data)
        messages.success(request, _("Your choices are saved."))
        return redirect(request.path)
    return render(request, "peerlight/privacy/my_data.html", {"form": form})


@course_view(AUTHORS)
def download_my_data(request: HttpRequest, member: Member) -> HttpResponseBase:
    data = json.dumps(personal_data(member), cls=DjangoJSONEncoder, indent=2, ensure_ascii=False)
    return download("my-peerlight-data.json", data)


@course_view(TEACHERS)
@require_POST
def withdraw_for(request: HttpRequest, member: Member, member_id: int) -> HttpResponseBase:
    person = get_object_or_404(member.course.members, pk=member_id)
    withdraw_consents(person)
    messages.success(request, _("Their consents are withdrawn."))
    return redirect(person)


@course_view(TEACHERS)
def research_export(request: HttpRequest, member: Member) -> HttpResponseBase:
    return download("research.zip", research_archive(member.course))


@site_admin_view
def find_student(request: HttpRequest) -> HttpResponseBase:
    name = search_words(request)
    found = Member.objects.filter(people_matching(name), role=Role.STUDENT) if name else Member.objects.none()
    page = page_of(request, found.select_related("course", "user").order_by("name", "pk"))
    return render(request, "peerlight/privacy/find_student.html", {"page": page, "name": name})


@site_admin_view
def erase_student(request: HttpRequest, member_id: int) -> HttpResponseBase:
    student = get_object_or_404(Member, pk=member_id, role=Role.STUDENT)
    account_can_go = has_only_student_roles(student)
    if request.method == "POST":
        erase_person(student, with_account=account_can_go and "with_account" in request.POST)
        messages.success(request, _("The student has been erased."))
        return redirect("peerlight:find_student")
    return render(
        request, "peerlight/privacy/erase_student.html", {"student": student, "account_can_go": account_can_go}
    )
