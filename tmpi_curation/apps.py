from importlib import import_module
from importlib.util import find_spec

from django.apps import AppConfig
from django.utils.translation import gettext_lazy as _

# Each has its own urls.py.
PARTS = ("scoring", "reports", "moderation", "live")


def import_from_parts(module: str) -> None:
    """Django looks for models and admin entries only at an app's top level."""
    for part in PARTS:
        if find_spec(name := f"{__package__}.{part}.{module}"):
            import_module(name)


class PeerInstructionConfig(AppConfig):
    name = "tmpi_curation"
    label = "peerlight_peer"
    verbose_name = _("Peer instruction")
    default_auto_field = "django.db.models.BigAutoField"
    has_peerlight_urls = True
    peerlight_feature = "tmpi_curation.feature.FEATURE"

    def import_models(self) -> None:
        super().import_models()
        import_from_parts("models")
