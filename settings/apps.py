from django.apps import AppConfig
from django.conf import settings


class SiteConfig(AppConfig):
    name = str(__package__)
    label = "peerlight_site"
    peerlight_feature = f"{__package__}.feature.FEATURE"

    def ready(self) -> None:
        if settings.PEERLIGHT_USE_CELERY:
            from .celery import app

            # Celery's current app is per thread, and a web server's threads would otherwise get a blank one.
            app.set_default()
