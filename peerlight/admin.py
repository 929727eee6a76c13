"""What the apps' pages in the Django admin share."""

from django.contrib import admin
from django.http import HttpRequest


class RecordAdmin(admin.ModelAdmin):
    """Read-only, for rows that a hand edit would falsify, or that must change through a service and its rules."""

    show_full_result_count = False
    # A model's own order may have no index, and some tables have millions of rows.
    ordering = ["-pk"]

    def has_add_permission(self, request: HttpRequest) -> bool:
        return False

    def has_change_permission(self, request: HttpRequest, obj: object = None) -> bool:
        return False

    def has_delete_permission(self, request: HttpRequest, obj: object = None) -> bool:
        return False


class NamedByOthersAdmin(RecordAdmin):
    """For rows that take their name from the rows that they belong to."""

    def get_list_select_related(self, request: HttpRequest) -> list[str]:
        return [field.name for field in self.opts.concrete_fields if field.is_relation and not field.null]
