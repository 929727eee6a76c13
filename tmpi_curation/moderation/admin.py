from django.contrib import admin

from peerlight.admin import RecordAdmin
from tmpi_curation.moderation.models import Comment, Flag

admin.site.register([Comment, Flag], RecordAdmin)
