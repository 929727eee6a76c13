"""Where live mode attaches to a course."""

from django.utils.translation import gettext_lazy as _

from peerlight.courses.access import EVERYONE
from peerlight.courses.extensions import TABS, Tab

TABS.append(Tab(_("Live"), "peerlight:live", EVERYONE, order=35))
