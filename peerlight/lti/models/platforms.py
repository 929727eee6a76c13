from django.db import models
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from peerlight.courses.models.courses import new_token

MAX_ID = 255
MAX_URL = 1000


class Platform(models.Model):
    """One registration with an LMS. Every id that an LMS sends means something only within its registration."""

    name = models.CharField(_("name"), max_length=100)
    # Names it in its own login URL, since schools share issuers and a login need not carry a client id.
    slug = models.CharField(max_length=40, unique=True, default=new_token, editable=False)
    issuer = models.CharField(_("issuer (platform ID)"), max_length=MAX_URL)
    client_id = models.CharField(_("client ID"), max_length=MAX_ID)
    auth_url = models.CharField(_("authentication URL"), max_length=MAX_URL)
    token_url = models.CharField(_("access token URL"), max_length=MAX_URL)
    jwks_url = models.CharField(_("public keyset URL"), max_length=MAX_URL)
    token_audience = models.CharField(
        _("token audience"), max_length=MAX_URL, blank=True, help_text=_("Only Brightspace needs it.")
    )
    deployments = models.JSONField(default=list, blank=True)
    accepts_any_deployment = models.BooleanField(
        _("accept every deployment"),
        default=False,
        help_text=_("For an LMS where teachers install the tool themselves. Leave it off for Blackboard."),
    )
    trusts_copy_history = models.BooleanField(
        _("copy courses without asking their teachers"),
        default=False,
        help_text=_(
            "Goes by the history that the LMS sends. Someone who can edit links in any of its courses could forge that,"
            " and so read another course's answer keys."
        ),
    )
    is_enabled = models.BooleanField(_("accept launches and send grades"), default=True)
    invitation = models.CharField(max_length=40, blank=True, editable=False)
    invitation_expires_at = models.DateTimeField(null=True, editable=False)
    # Some LMSs register a tool before they deploy it, and so cannot name the deployment.
    awaits_first_deployment = models.BooleanField(default=False, editable=False)
    public_keys = models.JSONField(default=list, editable=False)
    keys_fetched_at = models.DateTimeField(null=True, editable=False)
    outages_in_a_row = models.PositiveIntegerField(default=0, editable=False)
    paused_until = models.DateTimeField(null=True, editable=False)

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("peerlight:lti_platform", args=[self.pk])

    @property
    def is_registered(self) -> bool:
        return bool(self.client_id)

    @property
    def is_inviting(self) -> bool:
        return bool(self.invitation_expires_at and self.invitation_expires_at > timezone.now())


class SigningKey(models.Model):
    kid = models.CharField(max_length=40, unique=True, default=new_token)
    public_jwk = models.JSONField()
    # Encrypted with the project's SECRET_KEY, so that a copy of the database cannot sign.
    sealed = models.TextField(editable=False)
    signs_from = models.DateTimeField()
    published_until = models.DateTimeField(null=True, blank=True)

    def __str__(self) -> str:
        return self.kid


class Handshake(models.Model):
    """A login that waits for its launch. The launch deletes it, so it serves once."""

    platform = models.ForeignKey(Platform, models.CASCADE)
    state = models.CharField(max_length=40, unique=True, default=new_token)
    nonce = models.CharField(max_length=40, default=new_token, editable=False)
    # Only the browser that began the login holds it: in a cookie, or else in the LMS's storage frame named here.
    proof = models.CharField(max_length=40, default=new_token, editable=False)
    storage_target = models.CharField(max_length=MAX_ID, blank=True)
    expires_at = models.DateTimeField(db_index=True)

    def __str__(self) -> str:
        return f"Handshake {self.pk}"


class Failure(models.Model):
    """What went wrong with a launch or a registration, for the admin. It names no person."""

    platform = models.ForeignKey(Platform, models.CASCADE, null=True, related_name="failures")
    detail = models.CharField(max_length=500)
    deployment_id = models.CharField(max_length=MAX_ID, blank=True, help_text=_("Set where that was the reason."))
    created_at = models.DateTimeField(default=timezone.now)

    def __str__(self) -> str:
        return self.detail
