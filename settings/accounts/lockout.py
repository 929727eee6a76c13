from typing import Any

from axes.models import AccessAttempt


class LiftedByNewPassword:
    """A password validator that refuses nothing, since Django tells validators of every change, however it is made."""

    def validate(self, password: str, user: Any = None) -> None:
        pass

    def get_help_text(self) -> str:
        return ""

    def password_changed(self, password: str, user: Any) -> None:
        AccessAttempt.objects.filter(username__iexact=user.get_username()).delete()
