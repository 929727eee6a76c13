from datetime import timedelta

import pytest
from django.http import FileResponse
from django.test import Client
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


@pytest.fixture(autouse=True)
def finished_downloads(monkeypatch):
    """A server closes each file that it serves. The test client does so only once the file has been read."""
    downloads, request = [], Client.request

    def remembering(client, **environ):
        response = request(client, **environ)
        if isinstance(response, FileResponse):
            downloads.append(response)
        return response

    monkeypatch.setattr(Client, "request", remembering)
    yield
    for response in downloads:
        if not response.closed:
            response.getvalue()
