import time

import pytest
from django.core.cache import cache

from tmpi_curation.live.beacon import KEPT_SECONDS, beacon_url
from tmpi_curation.models.live import LiveRound


@pytest.mark.parametrize(("backend", "queries"), [("locmem.LocMemCache", 1), ("dummy.DummyCache", 3)])
def test_polls_share_a_read_for_a_moment_where_there_is_a_cache(
    classroom, client, settings, monkeypatch, django_assert_num_queries, backend, queries
):
    settings.CACHES = {"default": {"BACKEND": f"django.core.cache.backends.{backend}"}}
    cache.clear()
    url, now = beacon_url(classroom.course.pk), time.time()
    monkeypatch.setattr(time, "time", lambda: now)
    with django_assert_num_queries(queries):
        assert [client.get(url).text for _phone in range(3)] == ["none"] * 3
    classroom.teacher.post("ask_live", classroom.question.pk)
    now += 2 * KEPT_SECONDS
    assert client.get(url).text == f"{LiveRound.objects.get().activity_id}:answer"
