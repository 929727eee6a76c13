from typing import Any

from django.conf import settings
from django.contrib.auth.backends import ModelBackend

DEMO_DOMAIN = "@demo.invalid"


class AccountBackend(ModelBackend):
    def user_can_authenticate(self, user: Any) -> bool:
        """Checked on every request, so a demo account's session also ends with the demo."""
        return super().user_can_authenticate(user) and (
            settings.PEERLIGHT_DEMO or not user.username.endswith(DEMO_DOMAIN)
        )
