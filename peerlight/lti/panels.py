"""What the staff of a course that has an LMS see of it on the course's pages."""

from django.http import HttpRequest

from peerlight.courses.models import Assignment, Member
from peerlight.courses.slots import render_panel
from peerlight.lti.links.placing import CHOOSING
from peerlight.lti.models.connected import has_lms


def course_bar(request: HttpRequest, member: Member) -> str:
    return _for_staff(request, member, "peerlight/lti/parts/course_bar.html")


def assignment_actions(request: HttpRequest, member: Member, assignment: Assignment) -> str:
    return _for_staff(request, member, "peerlight/lti/parts/assignment_actions.html", assignment=assignment)


def _for_staff(request: HttpRequest, member: Member, template: str, **values: object) -> str:
    if not (member.is_staff and has_lms(member.course_id)):
        return ""
    return render_panel(request, template, is_choosing=CHOOSING in request.session and member.is_teacher, **values)
