"""Every role against every URL. A URL that has no row in tables/ fails here."""

from functools import cache
from importlib import import_module
from pathlib import Path

import pytest
from django.apps import apps
from django.contrib import admin
from django.test import Client
from django.urls import URLResolver, get_resolver, reverse

from peerlight.courses.models import Member
from tests.access.rows import ANYONE
from tests.classroom import Classroom, make_user, signed_in


def routes(patterns=None, route="", namespace=""):
    for pattern in get_resolver().url_patterns if patterns is None else patterns:
        if not isinstance(pattern, URLResolver):
            yield namespace + pattern.name, route + str(pattern.pattern)
        elif pattern.namespace != "admin":
            inner = f"{namespace}{pattern.namespace}:" if pattern.namespace else namespace
            yield from routes(pattern.url_patterns, route + str(pattern.pattern), inner)


def table_for(room):
    modules = [
        import_module(f"tests.access.tables.{path.stem}")
        for path in sorted(Path(__file__).with_name("tables").glob("*.py"))
    ]
    return {name: row for module in modules for name, row in module.rows(room).items()}


def url_of(name, row, course):
    return reverse(name, args=[course.pk, *row.args] if "<int:course_id>" in route_of(name) else row.args)


@cache
def route_of(name):
    return dict(routes())[name]


def request(client, name, row, course):
    route, url = route_of(name), url_of(name, row, course)
    options = {"content_type": "application/json"} if route.startswith("api/") and row.method != "get" else {}
    return getattr(client, row.method)(url, row.data, **options)


def is_turned_away(response):
    return response.status_code in (401, 403) or response.get("Location", "").startswith(reverse("login"))


def test_every_role_on_every_url(classroom):
    table, elsewhere, dropped = table_for(classroom), Classroom(), classroom.enrol()
    assert sorted(table) == sorted(name for name, _ in routes())
    Member.objects.filter(pk=dropped.member.pk).update(is_active=False)
    clients = {
        "anonymous": Client(),
        "student": classroom.enrol().client,
        "assistant": classroom.enrol("assistant").client,
        "teacher": classroom.teacher.client,
        "admin": signed_in(make_user(is_superuser=True)),
        "other teacher": elsewhere.teacher.client,
        "other student": elsewhere.enrol().client,
        "dropped student": dropped.client,
    }
    assert set(clients) == ANYONE
    faults = []
    for name, row in table.items():
        for role, client in clients.items():
            response = request(client, name, row, classroom.course)
            if role in row.allowed:
                is_right = response.status_code in row.statuses and not response.get("Location", "").startswith(
                    reverse("login")
                )
            else:
                is_right = is_turned_away(response) if role == "anonymous" else response.status_code == 404
            if not is_right:
                faults.append((name, role, response.status_code))
    assert faults == []


def test_another_courses_ids_lead_nowhere_under_ones_own_course(classroom):
    table, own, known = table_for(classroom), Classroom(), dict(routes())
    borrowed = {name: row for name, row in table.items() if row.args and "<int:course_id>" in known[name]}
    assert len(borrowed) > 20
    reached = [
        name
        for client in (own.teacher.client, own.enrol().client)
        for name, row in borrowed.items()
        if request(client, name, row, own.course).status_code != 404
    ]
    assert reached == []


@pytest.mark.parametrize("is_admin", [True, False])
def test_the_django_admin_covers_the_models_for_admins_only(classroom, is_admin):
    classroom.seed()
    classroom.answered(classroom.other, "The car pushes back harder because it is stiffer.").act("vote", pick=1)
    classroom.work()
    client = signed_in(make_user(is_staff=True, is_superuser=True)) if is_admin else classroom.teacher.client
    for model in (model for model in apps.get_models() if model._meta.app_label.startswith("peerlight")):
        assert admin.site.is_registered(model), model
        name = f"admin:{model._meta.app_label}_{model._meta.model_name}"
        urls = [
            reverse(f"{name}_changelist"),
            *(reverse(f"{name}_change", args=[row.pk]) for row in model.objects.all()[:1]),
        ]
        assert {client.get(url).status_code for url in urls} == {200 if is_admin else 302}, model
