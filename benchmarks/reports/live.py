"""A simulated class follows a live question, each phone asking as live.js does, on the site as `./run` starts it."""

import asyncio
import os
import random
import re
import time
from collections import Counter
from collections.abc import Awaitable, Callable

import numpy as np
from django.urls import reverse

from benchmarks.courses import build_course
from benchmarks.load.crowd import Browser, pick_from, signed_in
from benchmarks.load.writing import answers_to
from benchmarks.report import Report
from peerlight.courses.assignments.arranging import add_questions
from peerlight.courses.models import Assignment
from peerlight.jobs.models import Job
from tests import servers
from tmpi_curation.kinds import LIVE_QUESTION, REFIT_QUESTION
from tmpi_curation.models import Shown
from tmpi_curation.models.live import Phase

STUDENTS = 300
POLL_SECONDS, QUIET_SECONDS, STALE_SECONDS = 1, 3, 0.25
# The class takes this long to answer, and as long again to vote.
WORKING_SECONDS = 12
FOLLOWING = re.compile(r'data-beacon="(.*?)" data-states="(.*?)" data-question="(.*?)"')
SIGNS = {Phase.ANSWER: 'name="choice"', Phase.REVIEW: 'name="pick"', Phase.RESULTS: "How the class moved"}


class Phone:
    def __init__(self, browser: Browser, rng: random.Random) -> None:
        self.browser, self.rng, self.path, self.page = browser, rng, "", ""
        self.followed_at = 0.0

    async def visit(self, path: str, **form: object) -> None:
        reply = await (self.browser.post(path, **form) if form else self.browser.get(path))
        while reply.location:
            reply = await self.browser.get(path := reply.location)
        assert reply.status == 200, f"{path} answered {reply.status}"
        self.path, self.page = path, reply.text

    async def follow(self) -> float:
        """Returns when the next page had arrived."""
        following = FOLLOWING.search(self.page)
        assert following
        beacon, states, question = following.groups()
        quiet_for = max(self.followed_at + QUIET_SECONDS - time.monotonic(), STALE_SECONDS)
        await asyncio.sleep(quiet_for + POLL_SECONDS * self.rng.random())
        while (state := (await self.browser.get(beacon)).text) in states.split():
            await asyncio.sleep(POLL_SECONDS)
        self.followed_at = time.monotonic()
        await self.visit(f"{question.removesuffix('0/')}{state.partition(':')[0]}/")
        return time.monotonic()


def run(report: Report, students: int = STUDENTS) -> None:
    built, rng = build_course(students, 1, answering=0), random.Random(0)
    course, question = built.course, built.activities[0].asked
    (activity,) = add_questions(Assignment.objects.create(course=course, title="Live"), [question], LIVE_QUESTION.name)
    console, answers = reverse("peerlight:live_console", args=[course.pk, activity.pk]), answers_to(question, rng)
    # The encoder is off, since no text is new at the moment of a change. The load benchmark has it on.
    environment = dict(os.environ, PEERLIGHT_ENCODER="", PEERLIGHT_NIGHTLY_HOUR="24")
    with servers.site_server(environment) as site:
        teacher, *browsers = signed_in([built.teacher, *built.students], site.url)
        phones = [Phone(browser, rng) for browser in browsers]
        acts: dict[Phase, Callable[[Phone], Awaitable[None]]] = {
            Phase.ANSWER: lambda phone: phone.visit(reverse("peerlight:live", args=[course.pk])),
            Phase.REVIEW: lambda phone: phone.visit(phone.path, **next(answers).form()),
            Phase.RESULTS: lambda phone: phone.visit(phone.path, action="vote", pick=pick_from(phone.page, rng)),
        }
        delays = {phase: asyncio.run(_change(teacher, console, phase, phones, act)) for phase, act in acts.items()}
        refits = Job.objects.filter(kind=REFIT_QUESTION.name, state=Job.State.DONE).count()
    assert refits, "The worker never ran."
    report.table(
        f"Seconds from the teacher's click until each of {students} simulated students has the new page, on SQLite",
        ["Change to", "Median", "p95", "Last"],
        [[phase.label, *(f"{s:.2f}" for s in np.percentile(each, [50, 95, 100]))] for phase, each in delays.items()],
    )
    last = max(map(max, delays.values()))
    report.check(f"A live phase change reaches all {students}", f"{last:.1f} s", "3 s", last <= 3)
    showings = Counter(Shown.objects.filter(review__own__question=question).values_list("explanation", flat=True))
    ((_, most),) = showings.most_common(1)
    top_ten = sum(count for _, count in showings.most_common(10)) / showings.total()
    report.table(
        "Exposure when the whole class reviews at once",
        [
            "Explanations shown",
            "Places filled",
            "Share of the class who saw the most shown",
            "Top ten's share of places",
        ],
        [[f"{len(showings)} of {students}", showings.total(), f"{most / students:.0%}", f"{top_ten:.0%}"]],
    )
    report.check("The most shown explanation", f"seen by {most} of {students}", "under a third", most < students / 3)


async def _change(
    teacher: Browser, console: str, phase: Phase, phones: list[Phone], act: Callable[[Phone], Awaitable[None]]
) -> list[float]:
    """Everyone does what comes before `phase` and waits. Then the teacher moves on."""

    async def student(phone: Phone) -> None:
        await asyncio.sleep(phone.rng.uniform(0, WORKING_SECONDS))
        await act(phone)
        acted.release()
        arrivals.append(await phone.follow())
        # The new page starts asking too, while others still wait for theirs.
        following = asyncio.create_task(phone.follow())
        if len(arrivals) == len(phones):
            all_there.set()
        await all_there.wait()
        following.cancel()

    acted, all_there, arrivals = asyncio.Semaphore(0), asyncio.Event(), list[float]()
    async with asyncio.timeout(10 * WORKING_SECONDS), asyncio.TaskGroup() as group:
        for phone in phones:
            group.create_task(student(phone))
        for _ in phones:
            await acted.acquire()
        await asyncio.sleep(2 * POLL_SECONDS)
        clicked = time.monotonic()
        assert (await teacher.post(console, phase=phase.value)).status == 302
    assert all(SIGNS[phase] in phone.page for phone in phones), f"Someone did not get the page for {phase}."
    return [arrival - clicked for arrival in arrivals]
