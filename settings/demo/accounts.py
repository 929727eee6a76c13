"""The demo's three accounts. They get a new password at each start, and sign in only while the demo runs."""

import secrets

from django.contrib.auth.hashers import make_password
from django.contrib.auth.models import User

from ..backends import DEMO_DOMAIN

ROLES = ("student", "teacher", "admin")


def open_accounts() -> tuple[dict[str, User], str]:
    password = secrets.token_urlsafe(9)
    hashed = make_password(password)
    users = {}
    for role in ROLES:
        fields = {
            "password": hashed,
            "first_name": f"Demo {role}",
            "is_staff": role == "admin",
            "is_superuser": role == "admin",
        }
        users[role], _ = User.objects.update_or_create(username=role + DEMO_DOMAIN, defaults=fields)
    return users, password
