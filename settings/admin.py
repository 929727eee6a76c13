from django.contrib import admin
from django.contrib.auth.admin import UserAdmin
from django.contrib.auth.models import User
from django.db.models import QuerySet
from django.http import HttpRequest

from peerlight.courses.web.searching import holding

admin.site.unregister(User)


@admin.register(User)
class AccountAdmin(UserAdmin):
    def get_search_results(self, request: HttpRequest, queryset: QuerySet, search_term: str) -> tuple[QuerySet, bool]:
        return queryset.filter(holding(search_term, *self.search_fields)), False
