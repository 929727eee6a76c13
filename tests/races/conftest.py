import time
from types import SimpleNamespace

import pytest
from django.db import connection

from peerlight.courses.writes import receipts
from tests.classroom import Classroom
from tests.races.interleaving import Race


@pytest.fixture
def race(transactional_db, monkeypatch, settings):
    if connection.vendor != "postgresql":
        pytest.skip("SQLite takes one writer at a time.")
    settings.PEERLIGHT_WRITES_PER_MINUTE = 10**6
    race = Race()
    monkeypatch.setattr(
        receipts, "time", SimpleNamespace(sleep=lambda pause: race.is_polling.set() or time.sleep(pause))
    )
    yield race
    race.close()


@pytest.fixture
def room(race):
    """Two students have answered, and their explanations are ready to be shown."""
    room = Classroom()
    room.author, _ = room.seed()
    return room
