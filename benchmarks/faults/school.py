"""The demo course, tied to a loopback LMS, and simulated students who keep arriving and press again after an error."""

import asyncio
import random
import threading
import time
from collections import Counter
from collections.abc import Awaitable, Callable
from functools import partial
from uuid import uuid4

from django.contrib.auth.models import User
from django.db.models import F
from django.urls import reverse

from benchmarks.load.crowd import Browser, Reply, past_the_wait, pick_from, signed_in
from benchmarks.load.writing import answers_to
from highlights.models import Highlight
from peerlight.courses.models import Member
from peerlight.lti.messages import keys
from peerlight.lti.messages.vocabulary import SCORE_SCOPE
from peerlight.lti.models import Column, LmsCourse, LmsMember, Platform
from settings.demo.course import make_demo_course
from tests.peerlight.lti.lms import Lms
from tmpi_curation.models import Explanation

STUDENTS_PER_SECOND = 2
MOST_STUDENTS = 1500
# As after a double click, or a reply that was lost on its way.
SENT_TWICE_SHARE = 0.1

# What was written, by whom, and its content.
Write = tuple[str, int, str]


class School(threading.Thread):
    def __init__(self, lms: Lms) -> None:
        super().__init__(daemon=True)
        teacher, visitor, *accounts = User.objects.bulk_create(User(username=n) for n in range(MOST_STUDENTS + 2))
        self.course = make_demo_course(teacher, visitor)
        self.members = Member.objects.bulk_create(
            Member(course=self.course, user=user, name=f"Simulated student {user.pk}") for user in accounts
        )
        self.activity = self.course.assignments.earliest("pk").activities.earliest("pk")
        self.question, self.reading = self.activity.asked, self.course.readings.earliest("pk")
        self.path = reverse("peerlight:peer_question", args=[self.course.pk, self.activity.pk])
        self.rng, self.closing = random.Random(0), threading.Event()
        self.answers = answers_to(self.question, self.rng)
        self.browsers: list[Browser] = []
        self.acknowledged: list[Write] = []
        # Whether each request went well, in the order of their ends.
        self.outcomes: list[bool] = []
        self._tie_to(lms)

    def _tie_to(self, lms: Lms) -> None:
        platform = Platform.objects.create(issuer=lms.url, client_id=lms.client_id, token_url=f"{lms.url}/token")
        tied = LmsCourse.objects.create(course=self.course, platform=platform, grade_scopes=[SCORE_SCOPE])
        LmsMember.objects.bulk_create(LmsMember(member=m, lms_course=tied, subject=f"s{m.pk}") for m in self.members)
        column = f"{lms.url}/1/lineitems/1?type_id=1"
        Column.objects.create(lms_course=tied, assignment=self.activity.assignment, url=column)
        lms.tool_keys = partial(dict, keys.key_set())

    def open(self, address: str) -> None:
        self.browsers = signed_in(self.members, address)
        self.start()

    def close(self) -> None:
        self.closing.set()
        self.join(60)

    def run(self) -> None:
        async def arrivals() -> None:
            async with asyncio.TaskGroup() as group:
                while self.browsers and not self.closing.is_set():
                    group.create_task(self._student(self.browsers.pop()))
                    await asyncio.sleep(1 / STUDENTS_PER_SECOND)

        asyncio.run(arrivals())

    async def _student(self, browser: Browser) -> None:
        key, answer, start = uuid4(), next(self.answers), self.rng.randrange(200)
        marking = reverse("peerlight:api_highlight", args=[self.course.pk, self.reading.pk, key])
        mark = partial(browser.put, marking, version=self.reading.version, start=start, end=start + 30)
        await self._write(mark, ("highlight", browser.member_id, str(key)))
        await self._insist(partial(browser.get, self.path))
        answering = partial(browser.post, self.path, **answer.form())
        await self._write(answering, ("answer", browser.member_id, f"{answer.choice} {answer.text}"))
        review = await past_the_wait(partial(self._insist, partial(browser.get, self.path)))
        pick = pick_from(review.text, self.rng)
        voting = partial(browser.post, self.path, action="vote", pick=pick)
        await self._write(voting, ("vote", browser.member_id, str(pick)))

    async def _write(self, send: Callable[[], Awaitable[Reply]], write: Write) -> None:
        await asyncio.sleep(self.rng.uniform(0, 1))
        await asyncio.gather(*(self._insist(send) for _ in range(1 + (self.rng.random() < SENT_TWICE_SHARE))))
        self.acknowledged.append(write)

    async def _insist(self, send: Callable[[], Awaitable[Reply]]) -> Reply:
        while True:
            reply = await send()
            self.outcomes.append(is_good := reply.status == 200 or reply.location == self.path)
            if is_good:
                return reply
            await asyncio.sleep(self.rng.uniform(1, 3))

    def carry_on(self, seconds: float) -> None:
        time.sleep(seconds)
        assert self.is_alive(), "The students have run out."


def stored_writes() -> Counter[Write]:
    """Of those with accounts, which leaves out the demo's own class."""
    marks = Highlight.objects.filter(member__user__isnull=False).values_list("member", "key")
    texts = Explanation.objects.filter(author__user__isnull=False, attempt__answered_at__isnull=False)
    voted = texts.filter(review__voted_at__isnull=False, attempt__finished_at__isnull=False)
    picks = voted.filter(review__shown__explanation=F("review__chosen")).values_list(
        "author", "review__shown__position"
    )
    return Counter(
        [
            *(("highlight", member, str(key)) for member, key in marks),
            *(("answer", a, f"{choice} {text}") for a, choice, text in texts.values_list("author", "choice", "text")),
            *(("vote", author, str(position)) for author, position in picks),
            *(("vote", a, "own") for a in voted.filter(review__chosen=F("pk")).values_list("author", flat=True)),
        ]
    )
