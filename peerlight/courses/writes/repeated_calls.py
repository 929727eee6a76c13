"""The `Idempotency-Key` header, with which a script can send a call again when it does not know how it ended."""

from typing import Any

from django.http import HttpRequest, HttpResponse
from drf_spectacular.openapi import AutoSchema
from drf_spectacular.utils import OpenApiParameter
from rest_framework.permissions import SAFE_METHODS

from peerlight.courses.writes.receipts import Sending
from peerlight.courses.writes.repeated_forms import sender

HEADER = "Idempotency-Key"


class Repeated(Exception):
    def __init__(self, reply: HttpResponse) -> None:
        self.reply = reply
        reply["Idempotent-Replayed"] = "true"


class IdempotentSchema(AutoSchema):
    def get_override_parameters(self) -> list[Any]:
        about = "A value of your choosing, such as a UUID. For a day, the same call with it gets the first one's reply."
        key = OpenApiParameter(HEADER, str, OpenApiParameter.HEADER, description=about)
        return [*super().get_override_parameters(), *([key] if self.method == "POST" else [])]


def sending_of(request: HttpRequest, user: Any) -> Sending | None:
    key = request.headers.get(HEADER)
    if not key or request.method in SAFE_METHODS:
        return None
    return Sending.of_call(request, sender(user), key)
