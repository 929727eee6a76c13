from django.apps import AppConfig
from django.utils.translation import gettext_lazy as _


class HighlightsConfig(AppConfig):
    name = "highlights"
    label = "peerlight_highlights"
    verbose_name = _("Readings and highlights")
    default_auto_field = "django.db.models.BigAutoField"
    has_peerlight_urls = True
    peerlight_feature = "highlights.feature.FEATURE"
