from django.contrib import admin

from highlights import models
from peerlight.admin import RecordAdmin


@admin.register(models.Reading)
class ReadingAdmin(RecordAdmin):
    list_display = ["title", "course", "words", "version", "is_archived"]
    search_fields = ["title"]
    exclude = ["html", "sentences"]


@admin.register(models.Highlight)
class HighlightAdmin(RecordAdmin):
    list_display = ["pk", "created_at", "removed_at"]
    # Students are promised that only they can read their notes.
    exclude = ["note"]


@admin.register(models.Upload)
class UploadAdmin(RecordAdmin):
    list_display = ["name", "course", "state", "created_at"]
    exclude = ["file"]


admin.site.register(
    [
        models.Analysis,
        models.AssignedReading,
        models.EarlierPlace,
        models.EarlierText,
        models.Forecast,
        models.HighlightAlias,
        models.Opening,
        models.QuestionLink,
        models.ReadingRevision,
    ],
    RecordAdmin,
)
