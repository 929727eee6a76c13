"""Changing a password, and replacing a forgotten one: by email or, on a site that sends none, by a teacher's link."""

from datetime import timedelta
from typing import Any, cast

from django.contrib import messages
from django.contrib.auth import forms as auth_forms
from django.contrib.auth.models import User
from django.contrib.auth.tokens import PasswordResetTokenGenerator
from django.contrib.auth.views import PasswordChangeView, PasswordResetConfirmView
from django.db import transaction
from django.http import Http404, HttpRequest, HttpResponseBase
from django.shortcuts import get_object_or_404, render
from django.template.loader import render_to_string
from django.urls import reverse, reverse_lazy
from django.utils import timezone
from django.utils.http import urlsafe_base64_encode
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from peerlight.conf import options
from peerlight.courses.grading import audit
from peerlight.courses.mail import outbox
from peerlight.courses.models import ApiToken, Member, OutgoingMail, Role
from peerlight.courses.slots import render_panel
from peerlight.courses.web.access import TEACHERS, course_view, is_site_admin
from peerlight.courses.web.forms import Styled

from ..backends import AccountBackend
from .signing_in import ChoosesPassword

TIME_BETWEEN_MAILS = timedelta(minutes=5)
RESET_MAIL_TRIED_FOR = timedelta(hours=12)


class ResetForm(Styled, auth_forms.PasswordResetForm):
    def send_mail(self, subject_template: str, template: str, context: Any, sender: Any, to: str, **other: Any) -> None:  # type: ignore[override]
        """Queued, so that the reply neither waits for the mail server nor tells which addresses have accounts."""
        now = timezone.now()
        lately = OutgoingMail.objects.filter(
            user=context["user"], template=template, created_at__gt=now - TIME_BETWEEN_MAILS
        )
        with transaction.atomic():
            # So that the form cannot be used to flood a mailbox, however many requests come at once.
            User.objects.select_for_update(no_key=True).get(pk=context["user"].pk)
            if not lately.exclude(state=OutgoingMail.State.FAILED).exists():
                subject, until = render_to_string(subject_template), now + RESET_MAIL_TRIED_FOR
                outbox.send(to, subject, template, context, recipient=context["user"], useless_after=until)


class NewPasswordForm(ChoosesPassword, auth_forms.SetPasswordForm):
    pass


class ChangePasswordForm(ChoosesPassword, auth_forms.PasswordChangeForm):
    pass


class ChangePassword(PasswordChangeView):
    form_class = ChangePasswordForm
    template_name = "registration/password.html"
    success_url = reverse_lazy("peerlight:home")

    def form_valid(self, form: Any) -> Any:
        messages.success(self.request, _("Your password is changed."))
        return super().form_valid(form)


def reset_password(request: HttpRequest) -> HttpResponseBase:
    form = ResetForm(request.POST or None)
    if is_sent := options.SENDS_MAIL and form.is_valid():
        form.save(
            request=request,
            use_https=request.is_secure(),
            subject_template_name="registration/reset_subject.txt",
            email_template_name="registration/reset_mail.txt",
        )
    context = {"form": form, "sends_mail": options.SENDS_MAIL, "is_sent": is_sent}
    return render(request, "registration/reset.html", context)


def may_reset(teacher: User, user: User | None) -> bool:
    """A teacher can open the link themselves, so it must lead to nothing that is not theirs already.

    Past roles count too, or demoting a colleague would be a way into their account.
    """
    # A teacher who came through an LMS has no account to answer for the link.
    if options.SENDS_MAIL or teacher.pk is None or user is None or not user.has_usable_password():
        return False
    if not (AccountBackend().user_can_authenticate(teacher) and AccountBackend().user_can_authenticate(user)):
        return False
    if user.is_superuser or user.is_staff or user.user_permissions.exists() or user.groups.exists():
        return False
    taught = Member.objects.filter(user=teacher, role=Role.TEACHER, is_active=True).values_list("course", flat=True)
    roles, theirs = Member.objects.filter(user=user), set(taught)
    return bool(roles) and all(
        not (role.is_teacher or role.has_taught) and (role.course_id in theirs or is_site_admin(teacher))
        for role in roles
    )


class TeacherTokens(PasswordResetTokenGenerator):
    """Each teacher's tokens are their own, and their right to the account is checked again when one is used."""

    def __init__(self, teacher: User) -> None:
        super().__init__()
        self.teacher, self.key_salt = teacher, f"peerlight.password-link.{teacher.pk}"

    def check_token(self, user: Any, token: str | None) -> bool:
        return super().check_token(user, token) and may_reset(self.teacher, user)


class NewPassword(PasswordResetConfirmView):
    form_class = NewPasswordForm
    template_name = "registration/new_password.html"
    success_url = reverse_lazy("login")

    def setup(self, request: HttpRequest, *args: Any, **kwargs: Any) -> None:
        super().setup(request, *args, **kwargs)
        if "teacher_id" in kwargs:
            self.token_generator = TeacherTokens(get_object_or_404(User, pk=kwargs["teacher_id"]))

    def form_valid(self, form: Any) -> Any:
        # Whoever had the old password may have made a token with it.
        ApiToken.objects.filter(user=form.user).delete()
        messages.success(self.request, _("Your password is saved. Sign in with it."))
        return super().form_valid(form)


@course_view(TEACHERS)
@require_POST
def password_link(request: HttpRequest, member: Member, member_id: int) -> HttpResponseBase:
    person = get_object_or_404(member.course.members, pk=member_id)
    teacher, user = cast(User, request.user), person.user
    if user is None or not may_reset(teacher, user):
        raise Http404
    audit.record(member.course_id, audit.Kind.PASSWORD_LINK, member=person)
    parts = [teacher.pk, urlsafe_base64_encode(str(user.pk).encode()), TeacherTokens(teacher).make_token(user)]
    url = request.build_absolute_uri(reverse("new_password_by_teacher", args=parts))
    return render(request, "registration/password_link.html", {"person": person, "url": url})


def offer_link(request: HttpRequest, member: Member, person: Member) -> str:
    if member.is_teacher and may_reset(cast(User, request.user), person.user):
        return render_panel(request, "registration/password_link_button.html", person=person)
    return ""
