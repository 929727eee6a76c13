"""Whether an id token really is this platform's launch for this login."""

from datetime import timedelta

import jwt
from django.utils import timezone
from django.utils.crypto import constant_time_compare
from django.utils.translation import gettext as _

from peerlight.lti.calls import transport
from peerlight.lti.errors import TRY_AGAIN, LaunchError, ServiceError
from peerlight.lti.messages import vocabulary as words
from peerlight.lti.messages.claims import Fields, Launch
from peerlight.lti.models import Platform
from peerlight.lti.models.platforms import MAX_ID, MAX_URL

SKEW_SECONDS = 60
MAX_TOKEN_LENGTH = 100_000
REFETCH_PAUSE = timedelta(seconds=10)
KEYS_LIFE = timedelta(hours=6)


def verify(platform: Platform, token: str, nonce: str) -> Launch:
    claims = Fields(_decode(platform, token))
    if not constant_time_compare(claims.text("nonce"), nonce):
        raise LaunchError(_("The token was made for another login: its nonce differs."), TRY_AGAIN)
    if claims.raw.get("azp", platform.client_id) != platform.client_id:
        raise LaunchError(_("The token was issued to another tool: its azp is not our client ID."))
    launch = Launch(claims)
    _check_message(launch)
    _check_deployment(platform, launch.deployment_id)
    return launch


def allow_deployment(platform: Platform, deployment_id: str) -> None:
    platform.deployments = sorted({*platform.deployments, deployment_id})
    platform.awaits_first_deployment = False
    platform.save(update_fields=["deployments", "awaits_first_deployment"])


def _decode(platform: Platform, token: str) -> dict[str, object]:
    if len(token) > MAX_TOKEN_LENGTH:
        raise LaunchError(_("The token is too long."))
    try:
        header = jwt.get_unverified_header(token)
        if header.get("alg") != "RS256":
            raise LaunchError(_("The token is not signed with RS256."))
        return jwt.decode(
            token,
            _public_key(platform, header.get("kid")),
            ["RS256"],
            {"require": ["exp", "iat", "nonce"], "verify_sub": False},
            audience=platform.client_id,
            issuer=[platform.issuer],
            leeway=SKEW_SECONDS,
        )
    except (jwt.ExpiredSignatureError, jwt.ImmatureSignatureError) as error:
        raise LaunchError(_("The token is out of date. Check both servers' clocks."), TRY_AGAIN) from error
    except jwt.PyJWTError as error:
        raise LaunchError(_("The token was refused: %(reason)s") % {"reason": error}) from error


def _public_key(platform: Platform, kid: str | None) -> jwt.PyJWK:
    def find() -> dict[str, str] | None:
        return next((key for key in platform.public_keys if kid in (None, key.get("kid"))), None)

    age = timezone.now() - platform.keys_fetched_at if platform.keys_fetched_at else timedelta.max
    if age > (KEYS_LIFE if find() else REFETCH_PAUSE):
        try:
            _fetch_keys(platform)
        except ServiceError as error:
            if not find():
                detail = _("The LMS's public keys could not be fetched. %(reason)s") % {"reason": error}
                raise LaunchError(detail, TRY_AGAIN) from error
    if not (key := find()):
        raise LaunchError(_("The token's key is not in the LMS's public keyset."), TRY_AGAIN)
    return jwt.PyJWK(key, "RS256")


def _fetch_keys(platform: Platform) -> None:
    try:
        listed = Fields(transport.call("GET", platform.jwks_url).json()).raw.get("keys")
        keys = map(Fields, listed if isinstance(listed, list) else [])
        platform.public_keys = [
            {name: key.text(name) for name in ("kty", "kid", "n", "e")} for key in keys if key.text("kty") == "RSA"
        ]
    finally:
        platform.keys_fetched_at = timezone.now()
        platform.save(update_fields=["public_keys", "keys_fetched_at"])


def _check_message(launch: Launch) -> None:
    if launch.version != words.VERSION or launch.message_type not in (words.RESOURCE_LINK, words.DEEP_LINKING):
        raise LaunchError(_("The message is not an LTI 1.3 resource link or deep linking request."))
    if not launch.person.subject:
        raise LaunchError(
            _("The launch is anonymous: it has no sub claim."),
            _("Your course site did not say who you are. Sign in there, then open this activity again."),
        )
    if not launch.context_id:
        raise LaunchError(_("The launch names no course."), _("Open Peerlight from inside one of your courses."))
    if launch.is_deep_linking:
        if not transport.is_secure(launch.deep_linking.text("deep_link_return_url")):
            raise LaunchError(_("The deep linking request has no https return address."))
        if "ltiResourceLink" not in launch.deep_linking.texts("accept_types"):
            raise LaunchError(_("The deep linking request does not accept LTI links."))
    elif not launch.link_id:
        raise LaunchError(_("The launch names no resource link."))
    ids = (launch.person.subject, launch.context_id, launch.link_id, launch.deployment_id)
    urls = (launch.column_url, launch.columns_url, launch.roster_url)
    if max(map(len, ids)) > MAX_ID or max(map(len, urls)) > MAX_URL:
        raise LaunchError(_("An id or an address in the launch is too long."))


def _check_deployment(platform: Platform, deployment_id: str) -> None:
    if not deployment_id:
        raise LaunchError(_("The launch names no deployment."))
    if platform.awaits_first_deployment:
        allow_deployment(platform, deployment_id)
    if not (platform.accepts_any_deployment or deployment_id in platform.deployments):
        detail = _("The launch came from deployment “%(id)s”, which you have not allowed.") % {"id": deployment_id}
        raise LaunchError(detail, deployment_id=deployment_id)
