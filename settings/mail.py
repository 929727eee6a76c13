"""A mail server's URL as settings, in the form that the installed Django reads."""

from typing import Any

import django
import environ

TIMEOUT = 20


def mail_settings(url: str) -> dict[str, Any]:
    flat = environ.Env.email_url_config(url) | {"EMAIL_TIMEOUT": TIMEOUT}
    flat["EMAIL_PORT"] = flat["EMAIL_PORT"] or (465 if flat.get("EMAIL_USE_SSL") else 25)
    return {"MAILERS": {"default": _as_mailer(flat)}} if django.VERSION >= (6, 1) else flat


def _as_mailer(flat: dict[str, Any]) -> dict[str, Any]:
    """A backend refuses the options of another."""
    options = {
        "django.core.mail.backends.filebased.EmailBackend": {"file_path": flat["EMAIL_FILE_PATH"]},
        "django.core.mail.backends.smtp.EmailBackend": {
            "host": flat["EMAIL_HOST"],
            "port": flat["EMAIL_PORT"],
            "username": flat["EMAIL_HOST_USER"],
            "password": flat["EMAIL_HOST_PASSWORD"],
            "use_tls": flat.get("EMAIL_USE_TLS", False),
            "use_ssl": flat.get("EMAIL_USE_SSL", False),
            "timeout": flat["EMAIL_TIMEOUT"],
        },
    }
    return {"BACKEND": flat["EMAIL_BACKEND"], "OPTIONS": options.get(flat["EMAIL_BACKEND"], {})}
