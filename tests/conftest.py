from datetime import timedelta

import pytest
from hypothesis import settings

from benchmarks.data import PUBLIC_DATA

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=50, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def shared_data():
    if not PUBLIC_DATA.is_dir():
        pytest.skip("The public data sets are absent; set PEERLIGHT_PUBLIC_DATA.")
    return PUBLIC_DATA


@pytest.fixture
def classroom(db):
    from tests.classroom import Classroom

    return Classroom()


@pytest.fixture(autouse=True)
def no_waiting(monkeypatch):
    """Most tests run the worker only when they choose to, and want a review from what is ready."""
    monkeypatch.setattr("tmpi_curation.answering.flow.LONGEST_WAIT", timedelta(0))
