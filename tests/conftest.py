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
def uncrowded(monkeypatch):
    """Otherwise a busy machine would decide which texts the encoder gets to."""
    monkeypatch.setattr("tmpi_curation.scoring.crowding.FAIR_SHARE", 0)
    monkeypatch.setattr("tmpi_curation.scoring.crowding._crowded_until", 0)
