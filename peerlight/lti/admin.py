from django.contrib import admin

from peerlight.admin import NamedByOthersAdmin, RecordAdmin
from peerlight.lti import models


@admin.register(models.Platform)
class PlatformAdmin(RecordAdmin):
    list_display = ["name", "issuer", "client_id", "is_enabled"]


@admin.register(models.Score)
class ScoreAdmin(RecordAdmin):
    list_display = ["person", "column", "percent", "state", "error"]
    list_filter = ["state"]
    list_select_related = ["person__member", "column__assignment"]


admin.site.register([models.LmsCourse, models.LmsMember, models.CourseCopy, models.Column], NamedByOthersAdmin)


@admin.register(models.Placement)
class PlacementAdmin(RecordAdmin):
    list_select_related = ["assignment", "lms_course__course"]


admin.site.register([models.SigningKey, models.Handshake, models.Failure, models.Visit, models.Link], RecordAdmin)
