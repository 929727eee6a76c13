from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from functools import partial
from typing import Any

from django.contrib import admin
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.utils.translation import gettext_lazy as _

from peerlight.admin import RecordAdmin
from peerlight.courses import models
from peerlight.courses.course.forms import CourseForm
from peerlight.courses.events import members_changed
from peerlight.courses.site_admin.views import announce_retraining
from peerlight.courses.web.access import is_site_admin
from peerlight.courses.web.searching import people_matching
from peerlight.courses.writes.locks import hold_course
from peerlight.courses.writes.repeated_forms import respond_once
from peerlight.jobs.queueing import retrain


class LockingAdmin(admin.ModelAdmin):
    """Changes rows under their courses' locks, as the courses' own pages do."""

    course_field = "course"

    def add_view(self, request: HttpRequest, *args: Any, **kwargs: Any) -> Any:
        return respond_once(request, partial(super().add_view, request, *args, **kwargs))

    def change_view(self, request: HttpRequest, object_id: str, *args: Any, **kwargs: Any) -> HttpResponse:
        with self._holding(self._changed_by(request, object_id)):
            return super().change_view(request, object_id, *args, **kwargs)

    def delete_view(self, request: HttpRequest, object_id: str, *args: Any, **kwargs: Any) -> HttpResponse:
        with self._holding(self._changed_by(request, object_id)):
            return super().delete_view(request, object_id, *args, **kwargs)

    def delete_queryset(self, request: HttpRequest, queryset: QuerySet[Any]) -> None:
        with self._holding(queryset):
            super().delete_queryset(request, queryset)

    def _changed_by(self, request: HttpRequest, object_id: str) -> QuerySet[Any]:
        rows = self.get_queryset(request)
        return rows.filter(pk=object_id) if request.method == "POST" and object_id.isdecimal() else rows.none()

    @contextmanager
    def _holding(self, rows: QuerySet[Any]) -> Iterator[None]:
        with ExitStack() as held:
            for course_id in sorted(set(rows.values_list(self.course_field, flat=True)) - {None}):
                held.enter_context(hold_course(course_id))
            yield


@admin.register(models.Course)
class CourseAdmin(LockingAdmin):
    course_field = "pk"
    form = CourseForm
    list_display = ["title", "discipline", "is_simulated", "created_at"]
    list_filter = ["discipline", "is_simulated"]
    search_fields = ["title"]
    actions = ["retrain_now"]

    @admin.action(description=_("Retrain now"), permissions=["change"])
    def retrain_now(self, request: HttpRequest, courses: QuerySet[models.Course]) -> None:
        announce_retraining(request, len({job.pk for course in courses for job in retrain(course.pk)}))


@admin.register(models.Member)
class MemberAdmin(LockingAdmin):
    list_display = ["name", "course", "role", "is_active"]
    list_filter = ["role", "is_active"]
    search_fields = ["name"]
    raw_id_fields = ["user", "course", "section"]
    # Changed in the course's own pages, which keep the audit trail.
    readonly_fields = ["extra_hours"]

    def get_search_results(self, request: HttpRequest, queryset: QuerySet, search_term: str) -> tuple[QuerySet, bool]:
        return queryset.filter(people_matching(search_term)), False

    def save_model(self, request: HttpRequest, obj: models.Member, form: object, change: bool) -> None:
        obj.has_taught |= models.Member.objects.filter(pk=obj.pk, role=models.Role.TEACHER).exists()
        obj.save()
        members_changed.send(obj.course)


@admin.register(models.Invitation, models.ReferenceText, models.Section)
class CoursePartAdmin(LockingAdmin):
    list_display = ["__str__", "course"]
    list_select_related = ["course"]
    raw_id_fields = ["course"]

    def has_module_permission(self, request: HttpRequest) -> bool:
        return is_site_admin(request.user)

    # An invitation can make an admin, so only admins may write one.
    def has_add_permission(self, request: HttpRequest) -> bool:
        return is_site_admin(request.user)

    def has_change_permission(self, request: HttpRequest, obj: object = None) -> bool:
        return is_site_admin(request.user)


@admin.register(models.Question, models.Assignment)
class ContentAdmin(RecordAdmin):
    list_display = ["title", "course", "is_archived", "created_at"]
    search_fields = ["title"]


@admin.register(models.Attempt)
class AttemptAdmin(RecordAdmin):
    list_display = ["member", "activity", "started_at", "answered_at", "finished_at"]
    list_select_related = ["member", "activity__question"]


@admin.register(models.Activity)
class ActivityAdmin(RecordAdmin):
    list_display = ["__str__", "assignment", "kind", "position"]
    list_select_related = ["assignment", "question"]


@admin.register(models.QuestionImport)
class QuestionImportAdmin(RecordAdmin):
    list_display = ["name", "course", "state", "created_at"]


@admin.register(models.Choice, models.QuestionTag, models.QuestionVersion)
class QuestionPartAdmin(RecordAdmin):
    list_display = ["__str__", "question"]


@admin.register(models.Extension, models.Reminder)
class ExtensionAdmin(RecordAdmin):
    list_display = ["member", "assignment", "due_at"]


@admin.register(models.Adjustment)
class AdjustmentAdmin(RecordAdmin):
    list_display = ["member", "assignment", "percent", "is_excused"]


@admin.register(models.AuditEntry)
class AuditEntryAdmin(RecordAdmin):
    list_display = ["at", "course", "kind", "actor_name"]
    list_filter = ["kind"]


@admin.register(models.Receipt)
class ReceiptAdmin(RecordAdmin):
    list_display = ["scope", "created_at"]
    fields = ["scope", "created_at"]


@admin.register(models.OutgoingMail)
class OutgoingMailAdmin(RecordAdmin):
    list_display = ["to", "subject", "state", "created_at"]
    # These can hold a link that signs someone in.
    exclude = ["body", "headers"]


@admin.register(models.ApiToken)
class ApiTokenAdmin(RecordAdmin):
    list_display = ["name", "user", "last_used_at", "expires_at"]

    def has_delete_permission(self, request: HttpRequest, obj: object = None) -> bool:
        return is_site_admin(request.user)
