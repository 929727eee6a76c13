"""System checks that name what a host project has left out. They run with `manage.py check`, `migrate` and the like."""

from collections.abc import Iterator
from dataclasses import fields
from difflib import get_close_matches
from typing import Any
from urllib.parse import urlsplit

from django.apps import apps
from django.conf import settings
from django.core import checks
from django.urls import NoReverseMatch, reverse
from django.utils.module_loading import import_string

from peerlight.conf import Options, options

APPS = (
    *("django.contrib.auth", "django.contrib.contenttypes", "django.contrib.messages", "django.contrib.sessions"),
    *("peerlight.jobs", "peerlight.courses"),
)
FEATURES = ("tmpi_curation", "highlights")
MIDDLEWARE = (
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
)
VISIT_MIDDLEWARE = "peerlight.lti.middleware.VisitMiddleware"
CONTEXT_PROCESSORS = (
    "django.template.context_processors.request",
    "django.contrib.messages.context_processors.messages",
)

Messages = Iterator[checks.CheckMessage]


def check_project(**kwargs: Any) -> list[checks.CheckMessage]:
    if missing := list(_check_apps()):
        return missing
    parts = (
        _check_features,
        _check_middleware,
        _check_urls,
        _check_templates,
        _check_storage,
        _check_options,
        check_mail,
    )
    return [message for part in parts for message in part()]


def _check_apps() -> Messages:
    for name in APPS:
        if not apps.is_installed(name):
            yield checks.Error(f"Peerlight needs '{name}' in INSTALLED_APPS.", id="peerlight.E001")


def _check_features() -> Messages:
    if not any(map(apps.is_installed, FEATURES)):
        hint = "Add 'tmpi_curation', 'highlights' or both to INSTALLED_APPS."
        yield checks.Warning("Peerlight has no activities for students.", hint, id="peerlight.W001")


def _position_of(path: str) -> int | None:
    """Where that middleware, or a subclass of it, is listed."""
    wanted = import_string(path)
    listed = enumerate(map(import_string, settings.MIDDLEWARE))
    return next((position for position, each in listed if isinstance(each, type) and issubclass(each, wanted)), None)


def _check_middleware() -> Messages:
    positions = {path: _position_of(path) for path in MIDDLEWARE}
    for path, position in positions.items():
        if position is None:
            yield checks.Error(f"Peerlight needs '{path}' in MIDDLEWARE.", id="peerlight.E002")
    last = max(position or 0 for position in positions.values())
    if apps.is_installed("peerlight.lti") and (_position_of(VISIT_MIDDLEWARE) or 0) <= last:
        yield checks.Error(f"'peerlight.lti' needs '{VISIT_MIDDLEWARE}' at the end of MIDDLEWARE.", id="peerlight.E003")


def _check_urls() -> Messages:
    try:
        reverse("peerlight:home")
    except NoReverseMatch:
        hint = "Add path('learn/', include('peerlight.urls')) to your URLs, under any prefix but in no namespace."
        yield checks.Error("Peerlight's URLs are not included.", hint, id="peerlight.E004")


def _check_templates() -> Messages:
    from django.template import TemplateDoesNotExist, loader

    try:
        engine = loader.get_template("peerlight/base.html").template.engine  # type: ignore[attr-defined]
    except TemplateDoesNotExist:
        hint = "Give TEMPLATES a DjangoTemplates backend with APP_DIRS on."
        yield checks.Error("Peerlight's templates cannot be found.", hint, id="peerlight.E005")
        return
    for path in CONTEXT_PROCESSORS:
        if path not in engine.context_processors:
            yield checks.Error(f"Peerlight needs the context processor '{path}'.", id="peerlight.E006")
    frame = engine.get_template("peerlight/frame.html").source
    for name in ("peerlight_head", "peerlight_body"):
        if name not in frame and "peerlight/document.html" not in frame:
            yield checks.Error(f"Your peerlight/frame.html does not show {{{{ {name} }}}}.", id="peerlight.E007")


def _check_storage() -> Messages:
    if not settings.USE_TZ:
        yield checks.Error("Peerlight's deadlines need USE_TZ = True.", id="peerlight.E008")
    files = settings.STORAGES.get("default", {})
    is_folder = str(files.get("BACKEND")).endswith(".FileSystemStorage")
    if is_folder and not (settings.MEDIA_ROOT or files.get("OPTIONS")):
        hint = "Set it to a folder, and do not serve that folder's peerlight/ to the public."
        yield checks.Warning(
            "Peerlight keeps images and models in MEDIA_ROOT, which is unset.", hint, id="peerlight.W002"
        )
    database: Any = settings.DATABASES.get("default", {})
    mode = str(database.get("OPTIONS", {}).get("transaction_mode")).upper()
    if "sqlite" in database.get("ENGINE", "") and mode not in ("IMMEDIATE", "EXCLUSIVE"):
        hint = "Set the database's OPTIONS to {'transaction_mode': 'IMMEDIATE', 'timeout': 30}."
        yield checks.Warning("A class that answers together will meet 'database is locked'.", hint, id="peerlight.W003")


def _check_options() -> Messages:
    known = [field.name for field in fields(Options)]
    for name in (each.removeprefix("PEERLIGHT_") for each in dir(settings) if each.startswith("PEERLIGHT_")):
        if name not in known and (meant := get_close_matches(name, known, 1, 0.75)):
            hint = f"Did you mean PEERLIGHT_{meant[0]}?"
            yield checks.Warning(f"PEERLIGHT_{name} is not a Peerlight setting.", hint, id="peerlight.W004")
    address = urlsplit(options.URL)
    if options.URL and not (address.scheme in ("http", "https") and address.netloc and address.path in ("", "/")):
        hint = "Give the scheme and the host alone, such as https://learn.example.org."
        yield checks.Error(f"PEERLIGHT_URL is '{options.URL}'.", hint, id="peerlight.E009")


def check_mail() -> Messages:
    if options.SENDS_MAIL and _is_port_465_without_ssl():
        yield checks.Warning(
            "No mail can be sent: port 465 speaks TLS from the start, and smtps:// and smtp+tls:// mean STARTTLS.",
            "Begin EMAIL_URL with smtp+ssl://, or in your own project set EMAIL_USE_SSL, or use_ssl in MAILERS.",
            id="peerlight.W005",
        )


def _is_port_465_without_ssl() -> bool:
    if (mailers := getattr(settings, "MAILERS", None)) is not None:
        server = mailers.get("default", {}).get("OPTIONS", {})
        return str(server.get("port")) == "465" and not server.get("use_ssl")
    return str(settings.EMAIL_PORT) == "465" and not settings.EMAIL_USE_SSL
