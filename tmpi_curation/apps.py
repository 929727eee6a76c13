from django.apps import AppConfig
from django.utils.translation import gettext_lazy as _


class PeerInstructionConfig(AppConfig):
    name = "tmpi_curation"
    label = "peerlight_peer"
    verbose_name = _("Peer instruction")
    default_auto_field = "django.db.models.BigAutoField"
    has_peerlight_urls = True
    peerlight_feature = "tmpi_curation.feature.FEATURE"
