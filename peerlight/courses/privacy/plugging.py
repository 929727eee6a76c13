"""Where the privacy pages attach to a course and to the site."""

from typing import Any

from django.template.loader import render_to_string
from django.utils.translation import gettext_lazy as _

from peerlight.courses.plugins import PANELS, SITE_TABS, TABS, Tab
from peerlight.courses.privacy.research import participants
from peerlight.courses.web.access import STUDENTS


def research_panel(context: dict[str, Any]) -> str:
    agreed = participants(context["request"].peerlight_member.course).count()
    return render_to_string("peerlight/privacy/research_panel.html", context | {"agreed": agreed})


def consent_panel(context: dict[str, Any]) -> str:
    person = context["person"]
    if context["request"].peerlight_member.is_teacher and (person.allows_reuse or person.allows_research):
        return render_to_string("peerlight/privacy/consent_panel.html", context)
    return ""


TABS.append(Tab(_("Your data"), "peerlight:my_data", STUDENTS, order=85))
SITE_TABS.append(Tab(_("Erase a student"), "peerlight:find_student", (), order=90))
PANELS["course_settings"].append(research_panel)
PANELS["member"].append(consent_panel)
