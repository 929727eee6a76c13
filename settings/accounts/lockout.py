from axes.models import AccessAttempt
from django.contrib.auth.base_user import AbstractBaseUser


class LiftedByNewPassword:
    """A password validator that refuses nothing, since Django tells validators of every change, however it is made."""

    def validate(self, password: str, user: AbstractBaseUser | None = None) -> None:
        pass

    def get_help_text(self) -> str:
        return ""

    def password_changed(self, password: str, user: AbstractBaseUser) -> None:
        AccessAttempt.objects.filter(username__iexact=user.get_username()).delete()
