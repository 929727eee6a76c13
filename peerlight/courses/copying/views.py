from django.contrib import messages
from django.http import HttpRequest, HttpResponseBase
from django.shortcuts import redirect, render
from django.utils.translation import gettext_lazy as _

from peerlight.courses.copying.forms import RolloverForm
from peerlight.courses.copying.next_term import first_date, require_account, roll_over
from peerlight.courses.errors import Refusal
from peerlight.courses.models import Member
from peerlight.courses.web.access import TEACHERS, course_view, refuse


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
    return render(request, "peerlight/copying/rollover.html", {"form": form, "began": began})
