"""When votes and new explanations reach selection, as seen from outside by watching the question's shortlist."""

import threading
from datetime import datetime

from django.db import connection
from django.db.models import Q
from django.utils import timezone

from peerlight.courses.models import Question
from tmpi_curation.models import Explanation, Pool, Review

LOOK_SECONDS = 0.5


class Watcher(threading.Thread):
    """A vote counts once a shortlist that read it is stored. A text must also have been screened and scored."""

    def __init__(self, question: Question) -> None:
        super().__init__(daemon=True)
        self.question, self.since, self.finished = question, timezone.now(), threading.Event()
        # When each shortlist was first seen, by the time up to which it had read.
        self.seen: dict[datetime, datetime] = {}
        self.settled: dict[int, datetime] = {}

    def run(self) -> None:
        scored = Q(verdict=Explanation.Verdict.PASSED, text_score__isnull=False)
        judged = self.question.explanations.filter(scored | Q(verdict=Explanation.Verdict.WITHHELD))
        ranked = judged.filter(standing__isnull=False).values_list("pk", flat=True)
        while not self.finished.wait(LOOK_SECONDS):
            as_of = Pool.objects.values_list("as_of", flat=True).get(question=self.question)
            if as_of not in self.seen:
                self.seen[as_of] = timezone.now()
                self.settled = dict.fromkeys(ranked.all(), timezone.now()) | self.settled
        connection.close()

    def delays(self) -> tuple[list[float], list[float]]:
        """Seconds for each vote and for each explanation, and infinite where there has been no effect yet."""
        seen, never = sorted(self.seen.copy().items()), float("inf")
        votes = Review.objects.filter(own__question=self.question, voted_at__gt=self.since)
        texts = self.question.explanations.filter(created_at__gt=self.since).values_list("pk", "created_at")
        return [
            next(((at - voted).total_seconds() for as_of, at in seen if voted and as_of > voted), never)
            for voted in votes.values_list("voted_at", flat=True)
        ], [(self.settled[pk] - made).total_seconds() if pk in self.settled else never for pk, made in texts]
