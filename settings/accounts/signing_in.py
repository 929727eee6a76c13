"""The standalone site's accounts. An invitation is the only way to get one."""

from typing import Any

from django import forms
from django.contrib.auth import authenticate, login
from django.contrib.auth import forms as auth_forms
from django.contrib.auth.models import User
from django.contrib.auth.views import LoginView
from django.db import IntegrityError, transaction
from django.http import HttpRequest, HttpResponseBase
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.translation import gettext_lazy as _

from peerlight.courses.errors import Refusal
from peerlight.courses.models import Role
from peerlight.courses.people.joining_views import landing
from peerlight.courses.people.membership import accept, open_invitations
from peerlight.courses.web.forms import Styled

from ..data_folder import PACKAGE

BACKEND = f"{PACKAGE.name}.backends.AccountBackend"


class ChoosesPassword(Styled):
    """One line of help, in place of Django's list of every rule."""

    fields: dict[str, forms.Field]

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        chosen, repeated = list(self.fields.values())[-2:]
        chosen.help_text, repeated.help_text = _("At least 8 characters."), ""


class SignInForm(Styled, auth_forms.AuthenticationForm):
    username = auth_forms.UsernameField(label=_("Email or username"), widget=forms.TextInput({"autofocus": True}))
    error_messages = auth_forms.AuthenticationForm.error_messages | {
        "invalid_login": _("That email and password do not match an account.")
    }

    def clean_username(self) -> str:
        """Phones capitalise the first letter."""
        typed: str = self.cleaned_data["username"]
        return typed if User.objects.filter(username=typed).exists() else typed.lower()


class SignIn(LoginView):
    form_class = SignInForm

    def get_context_data(self, **kwargs: Any) -> dict[str, Any]:
        return super().get_context_data(has_accounts=User.objects.exists(), **kwargs)


class SignUpForm(ChoosesPassword, auth_forms.BaseUserCreationForm):
    first_name = forms.CharField(label=_("Full name"), max_length=150, widget=forms.TextInput({"autocomplete": "name"}))
    username = forms.EmailField(label=_("Email"), max_length=150, widget=forms.EmailInput({"autocomplete": "email"}))

    class Meta:
        model = User
        fields = ["first_name", "username"]

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.fields["username"].widget.attrs.pop("autofocus")
        self.fields["username"].error_messages["unique"] = _("That email already has an account. Sign in instead.")

    def clean_username(self) -> str:
        self.instance.email = str(self.cleaned_data["username"]).lower()
        return self.instance.email


def sign_up(request: HttpRequest, token: str) -> HttpResponseBase:
    invitation = open_invitations().filter(token=token).first()
    joining = reverse("peerlight:join", args=[token], query=request.GET)
    if request.user.is_authenticated:
        return redirect(joining)
    if invitation is None:
        return redirect("peerlight:home" if _sign_in_instead(request) else joining)
    listed = invitation.member
    form = SignUpForm(
        request.POST or None, initial={"first_name": listed.name, "username": listed.email} if listed else {}
    )
    if invitation.role == Role.STUDENT:
        form.fields["first_name"].help_text = _("Your teachers see it. Classmates never do.")
    if form.is_valid():
        # Hashed before the transaction, which on SQLite holds the whole site's write lock.
        user = form.save(commit=False)
        try:
            with transaction.atomic():
                user.save()
                accept(invitation, user)
        except (Refusal, IntegrityError):
            is_link_spent = _sign_in_instead(request) and invitation.is_single_use
            return redirect("peerlight:home" if is_link_spent else joining)
        login(request, user, BACKEND)
        return redirect(landing(request, invitation))
    if _sign_in_instead(request):
        return redirect(joining)
    return render(request, "registration/sign_up.html", {"form": form, "invitation": invitation, "joining": joining})


def _sign_in_instead(request: HttpRequest) -> bool:
    """After a double click the browser shows the second reply, and the first request has made the account.

    It is a sign-in like any other, so a wrong password counts towards the lock-out.
    """
    username, password = request.POST.get("username", "").strip().lower(), request.POST.get("password1", "")
    if not password or "\0" in username or not User.objects.filter(username=username).exists():
        return False
    if user := authenticate(request, username=username, password=password):
        login(request, user)
    return user is not None
