"""A class finishes one question within a minute, on the site as `./run` starts it, with the real encoder."""

import asyncio
import os
import random
import time
from collections import Counter
from collections.abc import Awaitable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from functools import partial
from itertools import chain
from operator import attrgetter

import numpy as np
import psutil
from django.db.models import F, Value
from django.db.models.functions import Concat
from django.urls import reverse
from django.utils import timezone

from benchmarks.courses import build_course
from benchmarks.load.crowd import Browser, Reply, past_the_wait, pick_from, signed_in, sleep_until
from benchmarks.load.effects import Watcher
from benchmarks.load.stacks import analyse, processes_of
from benchmarks.load.writing import Answer, answers_to
from benchmarks.report import Report
from peerlight.courses.models import Course, QuestionVersion
from peerlight.jobs.kinds import NIGHTLY, kinds_on
from peerlight.jobs.models import Job
from peerlight.jobs.queueing import enqueue, retrain
from tests import servers
from tmpi_curation.kinds import REFIT_QUESTION
from tmpi_curation.models import Explanation

EARLY_BIRDS = 20
# Everyone arrives within the first of these, and thinks for the second before each of two clicks.
ARRIVAL_SECONDS, THINKING_SECONDS = 53, (2, 3)


def on_postgres(report: Report, students: int = 1500) -> None:
    with started(report, students) as rush:
        rush.run()
        rush.judge(report, f"{students:,} students on PostgreSQL")


def on_sqlite(report: Report, students: int = 300) -> None:
    other = _course_to_learn_from()
    with started(report, students) as rush:
        retrain(other.pk)
        training = Job.objects.filter(kind__in=kinds_on(NIGHTLY), scope__gt="", state=Job.State.RUNNING)
        servers.wait_for(training.exists, "the retraining to start")
        rush.run()
        name, is_training = f"{students:,} students on SQLite", training.exists()
        report.check(
            f"{name}: the retraining", "still running" if is_training else "over", "lasts the rush", is_training
        )
        rush.judge(report, name)


def _course_to_learn_from() -> Course:
    """Marked as real, and with no two questions or texts alike, or the text models would find nothing to learn."""
    course = build_course(200, 20, seed=1).course
    Course.objects.filter(pk=course.pk).update(is_simulated=False)
    for model, field_name in [(QuestionVersion, "stem"), (Explanation, "text")]:
        numbered = Concat(
            F(field_name), Value(" See exercise "), F("pk"), output_field=model._meta.get_field(field_name)
        )
        model._default_manager.filter(question__course=course).update(**{field_name: numbered})
    return course


@dataclass
class Rush:
    site: servers.Server
    path: str
    answers: dict[int, Answer]
    browsers: list[Browser]
    watcher: Watcher
    rng: random.Random
    # Seconds from when a click was due until its page had arrived, through the redirect.
    clicks: list[float] = field(default_factory=list)
    errors: Counter[str] = field(default_factory=Counter)
    seconds: float = 0
    idle_cores: float = 0

    def run(self) -> None:
        async def everyone() -> None:
            await asyncio.gather(*(self._student(browser, start) for browser in self.browsers))

        self.watcher.start()
        start, before = time.monotonic() + 0.5, psutil.cpu_times()
        asyncio.run(everyone())
        self.seconds = time.monotonic() - start
        self.idle_cores = (psutil.cpu_times().idle - before.idle) / self.seconds

    async def _student(self, browser: Browser, start: float) -> None:
        """The times are fixed beforehand, so a slow site gets no relief and its delays add up."""
        opens = start + self.rng.uniform(0, ARRIVAL_SECONDS)
        answers = opens + self.rng.uniform(*THINKING_SECONDS)
        votes = answers + self.rng.uniform(*THINKING_SECONDS)
        await self._click(browser, opens, browser.get(self.path), 'name="choice"')
        form = self.answers[browser.member_id].form()
        page = await self._click(browser, answers, browser.post(self.path, **form), 'name="pick"')
        vote = browser.post(self.path, action="vote", pick=pick_from(page, self.rng))
        await self._click(browser, votes, vote, "How the class moved")

    async def _click(self, browser: Browser, due: float, request: Awaitable[Reply], expected: str) -> str:
        await sleep_until(due)
        reply = await request
        if reply.location == self.path:
            reply = await past_the_wait(partial(browser.get, self.path))
        self.clicks.append(time.monotonic() - due)
        if reply.status != 200 or expected not in reply.text:
            self.errors[f"status {reply.status} without {expected}"] += 1
        return reply.text

    def judge(self, report: Report, name: str) -> None:
        largest = max((each.memory_full_info() for each in processes_of(self.site, "gunicorn")), key=attrgetter("rss"))
        memory, unshared = largest.rss / 2**20, largest.uss / 2**20
        with suppress(TimeoutError):
            servers.wait_for(lambda: np.isfinite([*chain(*self.watcher.delays().values())]).all(), "refits", 600, 1)
        self.watcher.finished.set()
        rows = {"A click, in ms": [1000 * seconds for seconds in self.clicks]} | self.watcher.delays()
        figures = {row: np.percentile(values, [50, 95, 99, 100], method="higher") for row, values in rows.items()}
        report.table(
            f"{name} (simulated): {5 * len(self.browsers):,} requests, with {self.idle_cores:.1f} cores to spare",
            ["", "Median", "p95", "p99", "Worst"],
            [[row, *(f"{value:.1f}" for value in values)] for row, values in figures.items()],
        )
        written = self.watcher.question.explanations.filter(author__in=self.answers)
        report.progress(f"Screening verdicts: {dict(Counter(written.values_list('verdict', flat=True)))}")
        complete = written.filter(review__voted_at__isnull=False, attempt__is_complete=True)
        stored = Counter(complete.values_list("author", "choice", "text"))
        once = sum(stored[member, *answer] == 1 for member, answer in self.answers.items())
        click, vote, _scored = (values[1] for values in figures.values())
        report.check(f"{name}: p95", f"{click:.0f} ms", "under 250 ms", click < 250)
        report.check(f"{name}: all finished", f"in {self.seconds:.1f} s", "60 s", self.seconds <= 60)
        report.check(f"{name}: errors", str(dict(self.errors) or 0), "none", not self.errors)
        report.check(f"{name}: stored once", f"{once:,}", "all", once == written.count() == len(self.answers))
        report.check(f"{name}: a vote counts, p95", f"{vote:.1f} s", "under 15 s", vote < 15)
        withheld = written.filter(verdict=Explanation.Verdict.WITHHELD, showings__isnull=False).distinct().count()
        report.check(f"{name}: shown, and later withheld", str(withheld), "none", not withheld)
        value = f"{memory:.0f} MB resident, of which {unshared:.0f} MB is its own"
        report.check(f"{name}: the largest web process", value, "under 150 MB", memory < 150)


@contextmanager
def started(report: Report, students: int) -> Iterator[Rush]:
    built, rng = build_course(EARLY_BIRDS + students, 1, answering=EARLY_BIRDS), random.Random(0)
    (activity,), members = built.activities, built.students[EARLY_BIRDS:]
    question = activity.asked
    analyse()
    with servers.site_server(dict(os.environ)) as site:
        report.progress("Waiting for the fast worker to load its models, as it would have for the early birds.")
        question.explanations.update(verdict=Explanation.Verdict.PENDING)
        enqueue(REFIT_QUESTION, question.pk)
        unscored = question.explanations.filter(text_score=None).exclude(verdict=Explanation.Verdict.WITHHELD)
        servers.wait_for(lambda: not unscored.exists(), "the text models", 300)
        due = Job.objects.unfinished().filter(run_after__lt=timezone.now())
        servers.wait_for(lambda: not due.exists(), "the workers to fall idle")
        report.progress(f"Starting, with a load average of {os.getloadavg()[0]:.1f}.")
        yield Rush(
            site,
            reverse("peerlight:peer_question", args=[built.course.pk, activity.pk]),
            dict(zip((member.pk for member in members), answers_to(question, rng), strict=False)),
            signed_in(members, site.url),
            Watcher(question),
            rng,
        )
