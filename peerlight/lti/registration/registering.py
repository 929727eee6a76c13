"""Registering with an LMS: the values to copy by hand, and dynamic registration from a one-time invitation."""

from dataclasses import dataclass
from datetime import timedelta
from urllib.parse import urlsplit

from django.http import HttpRequest
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext as _

from peerlight.courses.models.courses import new_token
from peerlight.courses.web.access import public_url
from peerlight.lti.calls import transport
from peerlight.lti.errors import ServiceError
from peerlight.lti.messages import vocabulary as words
from peerlight.lti.messages.claims import Fields
from peerlight.lti.models import Platform
from peerlight.lti.models.platforms import MAX_ID, MAX_URL

INVITATION_LIFE = timedelta(days=7)
SCOPES = (words.SCORE_SCOPE, words.COLUMNS_SCOPE, words.READ_COLUMNS_SCOPE, words.ROSTER_SCOPE)
PLATFORM_CONFIGURATION = "https://purl.imsglobal.org/spec/lti-platform-configuration"
CANVAS = "https://canvas.instructure.com/lti/"


@dataclass(frozen=True)
class Addresses:
    login: str
    launch: str
    jwks: str

    @classmethod
    def of(cls, request: HttpRequest, platform: Platform) -> "Addresses":
        paths = [reverse("peerlight:lti_login", args=[platform.slug])]
        paths += [reverse("peerlight:lti_launch"), reverse("peerlight:lti_jwks")]
        return cls(*(public_url(request, path) for path in paths))

    @property
    def domain(self) -> str:
        return urlsplit(self.launch).netloc


def invite(platform: Platform) -> None:
    platform.invitation, platform.invitation_expires_at = new_token(), timezone.now() + INVITATION_LIFE
    platform.save()


def register(platform: Platform, addresses: Addresses, configuration_url: str, token: str) -> None:
    """The invitation is spent at once, and given back only if the LMS was not registered."""
    row = Platform.objects.filter(pk=platform.pk, client_id="")
    if not row.exclude(invitation_expires_at=None).update(invitation_expires_at=None):
        raise ServiceError(_("This link has already been used."))
    try:
        settled = _negotiate(addresses, configuration_url, token)
    except ServiceError:
        row.update(invitation_expires_at=platform.invitation_expires_at)
        raise
    row.update(**settled, invitation="")


def _negotiate(addresses: Addresses, configuration_url: str, token: str) -> dict[str, object]:
    if not token.isascii():
        raise ServiceError(_("The registration token is not valid."))
    # Canvas wants the token on both requests.
    headers = {"Authorization": f"Bearer {token}"} if token else {}
    offer = Fields(transport.call("GET", configuration_url, headers=headers).json())
    names = {"auth_url": "authorization_endpoint", "token_url": "token_endpoint", "jwks_url": "jwks_uri"}
    for name in (*names.values(), "registration_endpoint"):
        if not transport.is_secure(offer.text(name)):
            raise ServiceError(_("The LMS's configuration has no https address for %(name)s.") % {"name": name})
    if not 0 < len(offer.text("issuer")) <= MAX_URL:
        raise ServiceError(_("The LMS's configuration names no issuer."))
    request = _tool_description(addresses, offer)
    answer = Fields(transport.call("POST", offer.text("registration_endpoint"), headers=headers, json=request).json())
    if not 0 < len(answer.text("client_id")) <= MAX_ID:
        raise ServiceError(_("The LMS gave no client ID."))
    deployment_id = answer.part(words.TOOL_CONFIGURATION).text("deployment_id") or answer.text("deployment_id")
    return {field: offer.text(name) for field, name in names.items()} | {
        "issuer": offer.text("issuer"),
        "client_id": answer.text("client_id"),
        "token_audience": offer.text("authorization_server")[:MAX_URL],
        "deployments": [deployment_id] if deployment_id else [],
        "awaits_first_deployment": not deployment_id,
    }


def _tool_description(addresses: Addresses, offer: Fields) -> dict[str, object]:
    common = {"target_link_uri": addresses.launch, "label": "Peerlight"}
    deep_linking: dict[str, object] = {"type": words.DEEP_LINKING, **common}
    resource_link: dict[str, object] = {"type": words.RESOURCE_LINK, **common}
    extras = {}
    if offer.part(PLATFORM_CONFIGURATION).text("product_family_code") == "canvas":
        deep_linking["placements"] = ["assignment_selection", "link_selection", "editor_button"]
        resource_link["placements"] = ["course_navigation"]
        resource_link["custom_parameters"] = {words.LINK_PARAMETER: words.COURSE_PAGE}
        resource_link[f"{CANVAS}course_navigation/default_enabled"] = False
        extras[f"{CANVAS}privacy_level"] = "name_only"
    supported = offer.texts("scopes_supported") or SCOPES
    return {
        "application_type": "web",
        "client_name": "Peerlight",
        "grant_types": ["client_credentials", "implicit"],
        "response_types": ["id_token"],
        "initiate_login_uri": addresses.login,
        "redirect_uris": [addresses.launch],
        "jwks_uri": addresses.jwks,
        "token_endpoint_auth_method": "private_key_jwt",
        "scope": " ".join(scope for scope in SCOPES if scope in supported),
        words.TOOL_CONFIGURATION: {
            "domain": addresses.domain,
            "description": _("Peer instruction and highlighted readings"),
            "target_link_uri": addresses.launch,
            "custom_parameters": words.ASKED_VARIABLES,
            "claims": ["iss", "sub", "name", "given_name", "family_name"],
            "messages": [deep_linking, resource_link],
            **extras,
        },
    }
