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
    """A vote counts once a shortlist that read it is stored, and a text once it is screened, scored and ranked."""

    def __init__(self, question: Question) -> None:
        super().__init__(daemon=True)
        self.question, self.since, self.finished = question, timezone.now(), threading.Event()
        # When each shortlist was first seen, by the time up to which it had read.
        self.seen: dict[datetime, datetime] = {}
        # By explanation.
        self.settled: dict[int, datetime] = {}

    def run(self) -> None:
        ranked = self.question.explanations.filter(standing__isnull=False).exclude(verdict=Explanation.Verdict.PENDING)
        settled = ranked.filter(Q(verdict=Explanation.Verdict.WITHHELD) | Q(text_score__isnull=False))
        while not self.finished.wait(LOOK_SECONDS):
            as_of = Pool.objects.values_list("as_of", flat=True).get(question=self.question)
            if as_of not in self.seen:
                self.seen[as_of] = now = timezone.now()
                self.settled = dict.fromkeys(settled.values_list("pk", flat=True), now) | self.settled
        connection.close()

    def delays(self) -> dict[str, list[float]]:
        """In seconds, and infinite where there has been no effect yet."""
        seen, settled, never = sorted(self.seen.copy().items()), self.settled, float("inf")
        votes = Review.objects.filter(own__question=self.question, voted_at__gt=self.since)
        texts = self.question.explanations.filter(created_at__gt=self.since).values_list("pk", "created_at")
        return {
            "Until a vote counts, in s": [
                next(((at - voted).total_seconds() for as_of, at in seen if voted and as_of > voted), never)
                for voted in votes.values_list("voted_at", flat=True)
            ],
            "Until the encoder has screened and scored it, in s": [
                (settled[pk] - made).total_seconds() if pk in settled else never for pk, made in texts
            ],
        }
