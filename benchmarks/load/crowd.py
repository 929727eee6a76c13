"""Students' browsers, light enough to share the machine with the site that they load."""

import asyncio
import json
import random
import re
import time
from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass
from datetime import timedelta
from typing import Any, NamedTuple
from urllib.parse import urlencode, urlsplit

from django.contrib import auth
from django.contrib.sessions.backends.db import SessionStore
from django.contrib.sessions.models import Session
from django.utils import timezone
from django.utils.crypto import get_random_string

from peerlight.courses.models import Member
from settings.accounts.signing_in import BACKEND

CSRF = "c" * 32
TIMEOUT_SECONDS = 30
STICKING_SHARE = 0.4


class Reply(NamedTuple):
    """The status is 0 where the connection failed."""

    status: int
    text: str = ""
    location: str = ""


@dataclass
class Browser:
    member_id: int
    port: int
    session: str

    async def get(self, path: str) -> Reply:
        return await self._send("GET", path)

    async def post(self, path: str, **fields: object) -> Reply:
        return await self._send("POST", path, urlencode(fields), "application/x-www-form-urlencoded")

    async def put(self, path: str, **fields: object) -> Reply:
        return await self._send("PUT", path, json.dumps(fields), "application/json")

    async def _send(self, method: str, path: str, body: str = "", content_type: str = "text/plain") -> Reply:
        """On a new connection each time, as from a proxy with its default settings."""
        request = (
            f"{method} {path} HTTP/1.0\r\nHost: 127.0.0.1\r\nCookie: sessionid={self.session}; csrftoken={CSRF}\r\n"
            f"X-CSRFToken: {CSRF}\r\nContent-Type: {content_type}\r\nContent-Length: {len(body)}\r\n\r\n{body}"
        )
        try:
            async with asyncio.timeout(TIMEOUT_SECONDS):
                reader, writer = await asyncio.open_connection("127.0.0.1", self.port)
                try:
                    writer.write(request.encode())
                    head, _, text = (await reader.read()).decode().partition("\r\n\r\n")
                finally:
                    writer.close()
        except OSError:
            return Reply(0)
        location = re.search(r"\r\nLocation: (\S+)", head)
        return Reply(int(head[9:12] or 0), text, location[1] if location else "")


def signed_in(members: Sequence[Member], address: str = "") -> list[Browser]:
    """Sessions are written straight to the database, since hashing passwords is no part of what is measured."""
    encode, expiry = SessionStore().encode, timezone.now() + timedelta(days=1)
    sessions = Session.objects.bulk_create(
        Session(get_random_string(32), encode(_session_of(member.user)), expiry) for member in members
    )
    port = urlsplit(address).port or 0
    return [Browser(member.pk, port, session.pk) for member, session in zip(members, sessions, strict=True)]


def _session_of(user: Any) -> dict[str, str]:
    return {
        auth.SESSION_KEY: str(user.pk),
        auth.BACKEND_SESSION_KEY: BACKEND,
        auth.HASH_SESSION_KEY: user.get_session_auth_hash(),
    }


def pick_from(page: str, rng: random.Random) -> str | None:
    """A vote on a review page, or None if it offers nothing."""
    offered = re.findall(r'name="pick" value="(\d+)"', page)
    return None if not offered else "own" if rng.random() < STICKING_SHARE else rng.choice(offered)


async def past_the_wait(load: Callable[[], Awaitable[Reply]]) -> Reply:
    """Loads a page again, as its script does, for as long as it waits for screening."""
    while 'id="screening" hidden data-refresh' in (reply := await load()).text:
        await asyncio.sleep(2)
    return reply


async def sleep_until(moment: float) -> None:
    await asyncio.sleep(moment - time.monotonic())
