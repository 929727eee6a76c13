from importlib import import_module

from django.apps import AppConfig
from django.utils.translation import gettext_lazy as _

# Each has its own urls.py and plugging.py.
PARTS = ("scoring", "briefing", "moderation", "live")


class PeerInstructionConfig(AppConfig):
    name = "tmpi_curation"
    label = "peerlight_peer"
    verbose_name = _("Peer instruction")
    default_auto_field = "django.db.models.BigAutoField"
    has_peerlight_urls = True

    def ready(self) -> None:
        for package in (self.name, *(f"{self.name}.{part}" for part in PARTS)):
            import_module(f"{package}.plugging")
