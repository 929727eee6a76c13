from django.apps import AppConfig
from django.conf import settings


class SiteConfig(AppConfig):
    name = str(__package__)
    label = "peerlight_site"

    def ready(self) -> None:
        from .operations import housekeeping  # noqa: F401

        if settings.PEERLIGHT_USE_CELERY:
            from . import celery  # noqa: F401
