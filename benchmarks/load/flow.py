"""One student's way through a question, in process and on PostgreSQL, after so many earlier answers."""

import random
import time
from collections.abc import Callable
from typing import Any

import numpy as np
from django.db import connection
from django.test import Client
from django.urls import reverse

from benchmarks.courses import build_course
from benchmarks.load.crowd import Browser, pick_from, signed_in
from benchmarks.load.stacks import analyse
from benchmarks.load.writing import answers_to
from benchmarks.report import Report
from peerlight.jobs.models import Job
from tmpi_curation.models import Explanation

SIZES = (600, 5_000, 50_000)
STUDENTS, WARMING = 60, 10
# As published for myDALITE's four requests, measured on another machine.
MYDALITE = {600: "697 queries, 262 ms", 5_000: "5,093 queries, 2,700 ms"}
STEPS = ("Open", "Answer", "Review", "Vote", "Result")


class Walker:
    def __init__(self, size: int) -> None:
        built = build_course(size + STUDENTS, 1, answering=size)
        (activity,) = built.activities
        self.rng, self.question = random.Random(size), activity.asked
        self.path = reverse("peerlight:peer_question", args=[built.course.pk, activity.pk])
        self.browsers, self.answers = signed_in(built.students[size:]), answers_to(self.question, self.rng)
        # By student and step: queries, and milliseconds.
        self.costs: list[list[tuple[int, float]]] = []

    def walk(self, client: Client, browser: Browser) -> None:
        client.cookies["sessionid"] = browser.session
        self.costs.append([])
        self._measure(client.get, 200)
        self._measure(client.post, 302, next(self.answers).form())
        pick = pick_from(self._measure(client.get, 200), self.rng)
        self._measure(client.post, 302, {"action": "vote", "pick": pick})
        assert "How the class moved" in self._measure(client.get, 200)
        # No worker runs here, so its part is stood in for, outside the timing.
        self.question.explanations.filter(verdict=Explanation.Verdict.PENDING).update(verdict="passed")
        Job.objects.all().delete()

    def _measure(self, send: Callable[..., Any], status: int, data: object = None) -> str:
        queries = []

        def count(execute: Callable[..., Any], sql: str, *arguments: Any) -> Any:
            queries.append(sql)
            return execute(sql, *arguments)

        with connection.execute_wrapper(count):
            started = time.perf_counter()
            response = send(self.path, data)
            self.costs[-1].append((len(queries), 1000 * (time.perf_counter() - started)))
        assert response.status_code == status
        return str(response.text)


def run(report: Report, *sizes: int) -> None:
    walkers = {size: Walker(size) for size in sizes or SIZES}
    analyse()
    client = Client(headers={"Host": "127.0.0.1"})
    # In turn, so that a change in the machine's speed falls on every size alike.
    for student in range(STUDENTS):
        for walker in walkers.values():
            walker.walk(client, walker.browsers[student])
    costs = {size: np.array(walker.costs[WARMING:]) for size, walker in walkers.items()}
    four = {size: np.median(cost[:, :4].sum(axis=1), axis=0) for size, cost in costs.items()}
    report.table(
        f"A student's requests in process, on PostgreSQL: the median of {STUDENTS - WARMING} simulated students",
        ["Answers so far", *STEPS, "First four", "All five", "myDALITE's four"],
        [
            [
                f"{size:,}",
                *map(_cell, [*np.median(cost, axis=0), four[size], np.median(cost.sum(axis=1), axis=0)]),
                MYDALITE.get(size, ""),
            ]
            for size, cost in costs.items()
        ],
    )
    (smallest, base), *larger = four.items()
    report.check(f"Four requests at {smallest:,}", _cell(base), "35 queries, 40 ms", bool(all(base <= (35, 40))))
    for size, cost in larger:
        report.check(f"Four requests at {size:,}", _cell(cost), "within 20% of that", bool(all(cost <= 1.2 * base)))


def _cell(cost: Any) -> str:
    return f"{cost[0]:.0f} queries, {cost[1]:.1f} ms"
