from django.http import HttpRequest

from peerlight.courses.models import Member
from peerlight.courses.privacy.research import participants
from peerlight.courses.slots import render_panel


def research(request: HttpRequest, member: Member) -> str:
    return render_panel(request, "peerlight/privacy/research_panel.html", agreed=participants(member.course).count())


def consent(request: HttpRequest, member: Member, person: Member) -> str:
    if member.is_teacher and (person.allows_reuse or person.allows_research):
        return render_panel(request, "peerlight/privacy/consent_panel.html", person=person)
    return ""
