import uuid

from django.contrib.auth.base_user import AbstractBaseUser
from django.db import models


class Scholar(AbstractBaseUser):
    """No integer key, username, email, full name or permissions."""

    id = models.UUIDField(primary_key=True, default=uuid.uuid4)
    badge = models.CharField(max_length=20, unique=True)

    USERNAME_FIELD = "badge"
