from copy import deepcopy
from types import SimpleNamespace

import pytest
from django.conf import settings as site
from django.core import checks

CSRF, VISITS = "django.middleware.csrf.CsrfViewMiddleware", "peerlight.lti.middleware.VisitMiddleware"
urlpatterns = []


def without(names, *unwanted):
    return [name for name in names if name not in unwanted]


def templates(**changes):
    return [deepcopy(site.TEMPLATES[0]) | changes]


def found():
    return {message.id: f"{message.msg} {message.hint}" for message in checks.run_checks(tags=["peerlight"])}


def test_the_standalone_site_passes():
    assert found() == {}


@pytest.mark.parametrize(
    ("name", "value", "code", "words"),
    [
        ("MIDDLEWARE", without(site.MIDDLEWARE, CSRF), "E002", CSRF),
        ("MIDDLEWARE", without(site.MIDDLEWARE, VISITS), "E003", VISITS),
        ("MIDDLEWARE", [VISITS, *without(site.MIDDLEWARE, VISITS)], "E003", "at the end"),
        ("ROOT_URLCONF", __name__, "E004", "peerlight.urls"),
        ("TEMPLATES", templates(APP_DIRS=False), "E005", "APP_DIRS"),
        ("TEMPLATES", templates(OPTIONS={}), "E006", "context processor"),
        ("USE_TZ", False, "E008", "USE_TZ"),
        ("PEERLIGHT_URL", "learn.example.org", "E009", "scheme"),
        ("MEDIA_ROOT", "", "W002", "MEDIA_ROOT"),
        ("PEERLIGHT_USE_CELLERY", True, "W004", "PEERLIGHT_USE_CELERY"),
    ],
)
def test_a_wrong_setting_is_named(settings, name, value, code, words):
    setattr(settings, name, value)
    assert list(found()) == [f"peerlight.{code}"]
    assert words in found()[f"peerlight.{code}"]


@pytest.mark.parametrize(("missing", "code"), [(["peerlight.jobs"], "E001"), (["tmpi_curation", "highlights"], "W001")])
def test_a_missing_app_is_named(monkeypatch, missing, code):
    monkeypatch.setattr("django.apps.apps.is_installed", lambda name: name not in missing)
    assert missing[0] in found()[f"peerlight.{code}"]


def test_a_frame_without_the_page_a_locking_database_and_no_beat_are_named(settings, tmp_path, monkeypatch):
    (tmp_path / "peerlight").mkdir()
    (tmp_path / "peerlight/frame.html").write_text("{{ peerlight_head }}")
    settings.TEMPLATES, settings.PEERLIGHT_USE_CELERY = templates(DIRS=[tmp_path]), True
    monkeypatch.setattr("celery.current_app", SimpleNamespace(conf=SimpleNamespace(beat_schedule={})))
    monkeypatch.setitem(site.DATABASES, "default", {"ENGINE": "django.db.backends.sqlite3"})
    assert sorted(found()) == ["peerlight.E007", "peerlight.E010", "peerlight.W003"]
