from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from peerlight.courses.web.forms import LongText, ModelForm
from peerlight.courses.writes.basis_forms import Based
from peerlight.lti.calls.transport import is_secure
from peerlight.lti.models import Platform

URL_FIELDS = ("auth_url", "token_url", "jwks_url")


class NewPlatformForm(ModelForm):
    class Meta:
        model = Platform
        fields = ["name"]
        help_texts = {"name": _("For you alone, such as “College Moodle”.")}


class PlatformForm(Based, ModelForm):
    deployments = LongText(label=_("Deployment IDs"), required=False, rows=2, help_text=_("One on each line."))

    class Meta:
        model = Platform
        fields = [
            *("name", "issuer", "client_id", "deployments", *URL_FIELDS, "token_audience"),
            *("accepts_any_deployment", "trusts_copy_history", "is_enabled"),
        ]

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.initial["deployments"] = "\n".join(self.instance.deployments)

    def clean_deployments(self) -> list[str]:
        return sorted({line.strip() for line in self.cleaned_data["deployments"].splitlines()} - {""})

    def clean(self) -> None:
        super().clean()
        for name in URL_FIELDS:
            if name in self.cleaned_data and not is_secure(self.cleaned_data[name]):
                self.add_error(name, forms.ValidationError(_("Enter an address that starts with https://.")))

    def save(self, commit: bool = True) -> Platform:
        platform = self.instance
        platform.invitation, platform.invitation_expires_at = "", None
        platform.public_keys, platform.keys_fetched_at, platform.paused_until = [], None, None
        platform.awaits_first_deployment &= not platform.deployments
        return super().save(commit)
