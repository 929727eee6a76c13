from django.contrib import admin

from peerlight.admin import RecordAdmin
from peerlight.jobs.models import Embedding, Job, StoredModel


@admin.register(Job)
class JobAdmin(RecordAdmin):
    list_display = ["title", "scope", "state", "progress", "created_at", "duration", "error_summary"]
    list_filter = ["state", "kind"]


@admin.register(StoredModel)
class StoredModelAdmin(RecordAdmin):
    list_display = ["kind", "scope", "name", "is_active", "created_at"]
    list_filter = ["kind", "is_active"]


@admin.register(Embedding)
class EmbeddingAdmin(RecordAdmin):
    list_display = ["digest", "encoder"]
