from datetime import timedelta

from django.contrib.auth.models import User
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.utils import timezone

from peerlight.prepared import prepared


def test_it_gives_what_the_orm_gives_and_builds_once_for_each_shape(db):
    def joined(ids, since, name, only_staff):
        builds.append(ids)
        users = User.objects.filter(pk__in=ids, date_joined__gte=since).exclude(username=name).order_by("pk")
        return (users.filter(is_staff=True) if only_staff else users).values_list("username", "date_joined", "is_staff")

    builds, now, fast = [], timezone.now(), prepared(joined)
    names = ["a", "b", "%s'; --", "d"]
    ids = [
        User.objects.create(username=name, date_joined=now - timedelta(days=age), is_staff=age % 2).pk
        for age, name in enumerate(names)
    ]
    cases = [
        (ids[:size], now - timedelta(days=days), name, only_staff)
        for size in (1, 3, 4)
        for days in (0, 2, 9)
        for name in names
        for only_staff in (False, True)
    ]
    with CaptureQueriesContext(connection) as queries:
        found = [fast(*case) for case in cases]
    assert (len(builds), len(queries)) == (4, len(cases))
    assert found == [list(joined(*case)) for case in cases]
    assert {len(rows) for rows in found} == {0, 1, 2, 3}
    assert fast([10**30], now, "", False) == []
