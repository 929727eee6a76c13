"""Django's database sessions, with the read that every request makes compiled once."""

from datetime import datetime

from django.contrib.sessions.backends import db
from django.contrib.sessions.models import Session
from django.db.models import QuerySet
from django.utils import timezone

from peerlight.prepared import first, prepared


@prepared
def _live_sessions(key: str, now: datetime) -> QuerySet[Session]:
    return Session.objects.filter(session_key=key, expire_date__gt=now)


class SessionStore(db.SessionStore):
    def _get_session_from_db(self) -> Session | None:
        session = first(_live_sessions(self.session_key, timezone.now()))
        if session is None:
            self._session_key = None
        return session
