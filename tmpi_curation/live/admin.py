from django.contrib import admin

from peerlight.admin import RecordAdmin
from tmpi_curation.live.models import LiveRound

admin.site.register([LiveRound], RecordAdmin)
