from typing import Any

from django.conf import settings
from django.contrib.auth.backends import ModelBackend
from django.contrib.auth.models import User
from django.db.models import QuerySet

from peerlight.prepared import prepared

DEMO_DOMAIN = "@demo.invalid"


@prepared
def _users(user_id: int) -> QuerySet[User]:
    return User.objects.filter(pk=user_id)


class AccountBackend(ModelBackend):
    def get_user(self, user_id: int) -> User | None:
        return next(filter(self.user_can_authenticate, _users(user_id)), None)

    def user_can_authenticate(self, user: Any) -> bool:
        """Checked on every request, so a demo account's session also ends with the demo."""
        return super().user_can_authenticate(user) and (
            settings.PEERLIGHT_DEMO or not user.username.endswith(DEMO_DOMAIN)
        )
