"""Correcting an account's email. It takes the password and, where the site sends mail, the new mailbox too.

It changes only how its owner signs in. No place on a class list comes with an email.
"""

from datetime import timedelta
from typing import Any

from django import forms
from django.contrib import messages
from django.contrib.auth import authenticate
from django.contrib.auth.decorators import login_required
from django.contrib.auth.models import User
from django.core import signing
from django.db import IntegrityError, transaction
from django.db.models import Q
from django.http import Http404, HttpRequest, HttpResponseBase
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext_lazy as _
from django.views.decorators.cache import never_cache
from django.views.decorators.debug import sensitive_post_parameters

from peerlight.conf import options
from peerlight.courses.errors import Refusal
from peerlight.courses.grading import audit
from peerlight.courses.mail import outbox
from peerlight.courses.models import AuditEntry, Member, OutgoingMail
from peerlight.courses.web.access import refuse
from peerlight.courses.web.forms import Form
from peerlight.courses.writes.locks import hold_course

from ..backends import DEMO_DOMAIN

LINK_LIFE = timedelta(days=1)
MAILS_PER_HOUR = 3
WAIT_AFTER_TEACHERS_LINK = timedelta(days=14)
TEMPLATE = "registration/email_mail.txt"
TAKEN = _("That email already has an account. If both are yours, ask your teacher to merge your two places.")


class EmailForm(Form):
    email = forms.EmailField(label=_("New email"), max_length=150, widget=forms.EmailInput({"autocomplete": "email"}))
    password = forms.CharField(
        label=_("Your password"), strip=False, widget=forms.PasswordInput({"autocomplete": "current-password"})
    )

    def __init__(self, request: HttpRequest) -> None:
        super().__init__(request.POST or None)
        self.request = request

    def clean_email(self) -> str:
        return str(self.cleaned_data["email"]).lower()

    def clean_password(self) -> None:
        """As a sign-in, so that guesses count towards the lock-out."""
        password = self.cleaned_data["password"]
        if not authenticate(self.request, username=self.request.user.get_username(), password=password):
            raise forms.ValidationError(_("That is not your password."))


def _check(user: User, email: str) -> None:
    if user.username.endswith(DEMO_DOMAIN) or email.endswith(DEMO_DOMAIN):
        raise Refusal(_("A demo account's email cannot be changed or taken."))
    if User.objects.filter(Q(username__iexact=email) | Q(email__iexact=email)).exclude(pk=user.pk).exists():
        raise Refusal(TAKEN)
    # A teacher can open their own link, and must not go on to move the account out of its owner's reach.
    links = AuditEntry.objects.filter(kind=audit.Kind.PASSWORD_LINK, member__user=user)
    if links.filter(at__gt=timezone.now() - WAIT_AFTER_TEACHERS_LINK).exists():
        problem = _("For %(days)d days after a teacher makes a password link, only the site's admin can change this.")
        raise Refusal(problem % {"days": WAIT_AFTER_TEACHERS_LINK.days})


def set_email(user: User, email: str) -> None:
    """A username that is no email, such as an admin's, stays."""
    _check(user, email)
    before = user.email
    if before == email:
        return
    changes = {"email": email} | ({"username": email} if "@" in user.username else {})
    try:
        with transaction.atomic():
            User.objects.filter(pk=user.pk).update(**changes)
    except IntegrityError:
        raise Refusal(TAKEN) from None
    for course_id in Member.objects.filter(user=user).values_list("course", flat=True):
        with hold_course(course_id):
            for member in Member.objects.filter(user=user, course=course_id):
                about = {"member": member, "actor": member, "actor_name": member.name}
                audit.record(course_id, audit.Kind.EMAIL, before=before, after=email, **about)


def _signer(user: User) -> signing.TimestampSigner:
    """A link is for one account, and ends when its email or its password changes."""
    return signing.TimestampSigner(salt=f"peerlight.email.{user.pk}.{user.email}.{user.password}")


def _mail_link(request: HttpRequest, user: User, email: str) -> None:
    _check(user, email)
    now = timezone.now()
    lately = OutgoingMail.objects.filter(user=user, template=TEMPLATE, created_at__gt=now - timedelta(hours=1))
    if lately.count() >= MAILS_PER_HOUR:
        raise Refusal(_("Several links have been sent already. Use one of them, or try again in an hour."))
    url = request.build_absolute_uri(reverse("confirm_email", args=[_signer(user).sign_object(email)]))
    subject = str(_("Confirm your email for Peerlight"))
    outbox.send(email, subject, TEMPLATE, {"url": url}, recipient=user, useless_after=now + LINK_LIFE)


def _owner(request: HttpRequest) -> User:
    """Someone from an LMS has no account."""
    if request.user.pk is None:
        raise Http404
    return request.user


def _apply(request: HttpRequest, email: str) -> HttpResponseBase:
    set_email(_owner(request), email)
    messages.success(request, _("Your email is now %(email)s.") % {"email": email})
    return redirect("change_password")


@sensitive_post_parameters("password")
@login_required
@never_cache
def change_email(request: HttpRequest) -> HttpResponseBase:
    user, form = _owner(request), EmailForm(request)
    if form.is_valid():
        email = form.cleaned_data["email"]
        try:
            if not options.SENDS_MAIL:
                return _apply(request, email)
            _mail_link(request, user, email)
        except Refusal as refusal:
            form.add_error("email", str(refusal))
        else:
            messages.success(request, _("To finish, open the link that we are sending to %(to)s.") % {"to": email})
            return redirect("change_password")
    return render(request, "registration/email.html", {"form": form})


@login_required
@never_cache
def confirm_email(request: HttpRequest, token: str) -> HttpResponseBase:
    email: Any
    try:
        email = _signer(_owner(request)).unsign_object(token, max_age=LINK_LIFE)
        if request.method == "POST":
            return _apply(request, email)
    except signing.BadSignature:
        problem = Refusal(_("This link has expired, has been used, or is for another account."))
        return refuse(request, problem, "change_email")
    except Refusal as refusal:
        return refuse(request, refusal, "change_email")
    return render(request, "registration/email.html", {"email": email})
