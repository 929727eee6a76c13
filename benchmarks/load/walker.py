"""Simulated students who go through a question in this process, one each time that `flow.py` asks.

It is run as a script, in this tree and in the release's, so it imports only what both have under one name.
"""

import json
import random
import sys
import time
from collections.abc import Callable
from importlib import import_module
from typing import Any, NamedTuple

import django
from django.apps import apps
from django.core.management import call_command
from django.db import connection
from django.test import Client
from django.urls import reverse

STUDENTS = 110


class Cost(NamedTuple):
    queries: int
    milliseconds: float
    # This process's alone, so without the database's.
    processor_milliseconds: float


class Walker:
    def __init__(self, size: int) -> None:
        from benchmarks.courses import build_course
        from benchmarks.load.crowd import signed_in
        from benchmarks.load.writing import answers_to

        built = build_course(size + STUDENTS, 1, answering=size)
        (activity,) = built.activities
        self.rng, self.question = random.Random(size), activity.asked
        self.path = reverse("peerlight:peer_question", args=[built.course.pk, activity.pk])
        self.browsers, self.answers = iter(signed_in(built.students[size:])), answers_to(self.question, self.rng)
        self.costs: list[Cost] = []

    def walk(self, client: Client) -> list[Cost]:
        """The next student's five requests."""
        from benchmarks.load.crowd import pick_from

        client.cookies["sessionid"], self.costs = next(self.browsers).session, []
        self._measure(client.get, 200)
        self._measure(client.post, 302, next(self.answers).form())
        pick = pick_from(self._measure(client.get, 200), self.rng)
        self._measure(client.post, 302, {"action": "vote", "pick": pick})
        assert "How the class moved" in self._measure(client.get, 200)
        # No worker runs here, so its part is stood in for, outside the timing.
        self.question.explanations.filter(verdict="pending").update(verdict="passed")
        apps.get_model("peerlight_jobs.Job").objects.all().delete()
        return self.costs

    def _measure(self, send: Callable[..., Any], status: int, data: object = None) -> str:
        queries = []

        def count(execute: Callable[..., Any], sql: str, *arguments: Any) -> Any:
            queries.append(sql)
            return execute(sql, *arguments)

        with connection.execute_wrapper(count):
            clock, processor = time.perf_counter(), time.process_time()
            response = send(self.path, data)
            seconds = time.perf_counter() - clock, time.process_time() - processor
        self.costs.append(Cost(len(queries), *(1000 * each for each in seconds)))
        assert response.status_code == status
        return str(response.text)


def main(sizes: list[int]) -> None:
    """Prints a line when it is ready. Then it reads a size from each line of input, and prints one student's costs."""
    from benchmarks.load.stacks import analyse

    django.setup()
    call_command("migrate", verbosity=0)
    walkers, client = {size: Walker(size) for size in sizes}, Client(headers={"Host": "127.0.0.1"})
    analyse()
    # For the garbage collector's settings, as on a running site.
    import_module("settings.wsgi")
    print(flush=True)
    for line in sys.stdin:
        print(json.dumps(walkers[int(line)].walk(client)), flush=True)


if __name__ == "__main__":
    main([int(size) for size in sys.argv[1:]])
