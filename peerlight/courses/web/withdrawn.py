"""What a student sees when the teacher takes away an activity that they had open."""

from http import HTTPStatus

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from peerlight.courses.availability.visibility import visible_activities
from peerlight.courses.models import Attempt, Member

# Where the forms of activities send a student's own words.
TYPED_FIELDS = ("text", "rewritten_text")


def withdrawn_page(request: HttpRequest, member: Member, activity_id: int | None) -> HttpResponse | None:
    """None for one that they never opened, whose existence is not theirs to know, and for one that is still there."""
    if member.is_staff or activity_id is None:
        return None
    attempt = Attempt.objects.filter(member=member, activity__id=activity_id).first()
    if attempt is None or visible_activities(member).filter(pk=activity_id).exists():
        return None
    typed = [text for name in TYPED_FIELDS if (text := request.POST.get(name))]
    context = {"attempt": attempt, "was_sending": request.method == "POST", "typed": typed}
    return render(request, "peerlight/withdrawn.html", context, status=HTTPStatus.GONE)
