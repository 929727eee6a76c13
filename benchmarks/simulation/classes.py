"""A simulated class that drives the real ranking and selection code, as the site and its worker would."""

import random
from collections.abc import Sequence
from dataclasses import dataclass
from hashlib import blake2b

import numpy as np

from peerlight.ml.arrays import Bools, Floats
from tmpi_curation.insight.counts import Counts, Row
from tmpi_curation.insight.quality import analyse_items
from tmpi_curation.ranking.methods import rank
from tmpi_curation.ranking.results import Effects
from tmpi_curation.ranking.showing.entries import Candidate
from tmpi_curation.ranking.showing.selection import draw
from tmpi_curation.ranking.showing.setting_aside import misleading
from tmpi_curation.ranking.showing.shortlist import CONVINCING, DEFAULT_POLICY, TEACHING, Shortlist, build_shortlist
from tmpi_curation.ranking.simulation import TRUTH, Answers, World, appeals, draw_answers, draw_careless
from tmpi_curation.ranking.votes import Review, Votes

NEWCOMERS = 10
RANKED = (TEACHING, CONVINCING)


@dataclass(frozen=True)
class Setup:
    """The course's settings. Only the policies that need scores rank, and set aside explanations that mislead."""

    policy: str = DEFAULT_POLICY
    sets_aside: bool = True
    doubts_keys: bool = True
    knows_lengths: bool = True
    shown: int = 6
    max_choices: int | None = None


class SimulatedQuestion:
    """One question, answered by the whole class on construction."""

    def __init__(
        self, world: World, setup: Setup, careless: Bools, rng: np.random.Generator, effects: Effects | None = None
    ) -> None:
        self.world, self.setup, self.effects = world, setup, effects
        self.answers: Answers = draw_answers(world, rng)
        self.reviews: list[Review] = []
        self.second_choice = self.answers.choice.copy()
        # Given the page that each student met. Its mean varies far less between runs than the votes do.
        self.chance_right = np.zeros(world.students)
        self.set_aside = np.zeros(world.students, dtype=bool)
        self.shortlist: Shortlist | None = None
        self.doubts_key, self.scores = False, np.zeros(0)
        self._shown_to_other_side, self._won_over = np.zeros((2, world.students), dtype=np.int64)
        self._choice, self._arguments = self.answers.choice.tolist(), self.answers.arguments
        self._texts = [
            _text(student, length * setup.knows_lengths) for student, length in enumerate(self.answers.length.tolist())
        ]
        self._rng, self._lots = rng, random.Random(int(rng.integers(2**32)))
        self._listed = 0
        for student in range(world.students):
            written = world.students if world.all_at_once else student
            if written and student % world.refit_every == 0:
                self._refit(written)
            self._review(student, written, bool(careless[student]))
        self._refit(world.students)

    @property
    def text_scores(self) -> Floats:
        return self.answers.text_score

    def _refit(self, written: int) -> None:
        votes, answers, key = Votes.from_reviews(np.zeros(written), self.reviews), self.answers, self.world.key
        scores = sds = [None] * written
        is_key, crossings = answers.choice == key, (self._shown_to_other_side, self._won_over)
        if self.setup.policy in RANKED:
            ranking = rank(votes, text_scores=self.text_scores[:written], effects=self.effects)
            self.scores, scores, sds = ranking.score, ranking.score.tolist(), np.asarray(ranking.sd).tolist()
            self.doubts_key = self.setup.doubts_keys and self._alarm(written)
            if self.setup.sets_aside:
                self.set_aside |= misleading(*((counts * ~is_key).tolist() for counts in crossings))
                self.set_aside &= not self.doubts_key
        columns = {
            "score": scores,
            "sd": sds,
            "shown": votes.times_shown().tolist(),
            "chosen": votes.times_chosen().tolist(),
            # The site judges only the key's explanations.
            "soundness": [
                score if judged else None
                for score, judged in zip(answers.soundness_score.tolist(), is_key.tolist(), strict=True)
            ],
            "line": answers.line_found.tolist(),
            "shown_to_other_side": crossings[0].tolist(),
            "won_over": crossings[1].tolist(),
        }
        available = [
            Candidate(
                each, self._choice[each], self._texts[each], **{name: column[each] for name, column in columns.items()}
            )
            for each in np.flatnonzero(~self.set_aside[:written]).tolist()
        ]
        self.shortlist = build_shortlist(
            available, self.setup.policy, self._lots, key=[key], doubts_key=self.doubts_key
        )
        self._listed = written

    def _alarm(self, written: int) -> bool:
        """As on the site, from first answers: to this question, and to the few that the class has met before."""
        first, key, choices = self.answers.choice[:written], self.world.key, range(len(self.world.choice_shares))
        counts = Counts([Row(each, each, int(np.sum(first == each)), 0, 0) for each in choices], choices, [key])
        right_elsewhere = len(choices)
        table = np.column_stack([first, right_elsewhere + ~self.answers.right_elsewhere[:written]])
        student, question = np.indices(table.shape)
        item = analyse_items(student.ravel(), question.ravel(), table.ravel(), [key, right_elsewhere]).get(0)
        return counts.landslide is not None or (item is not None and item.rival is not None)

    def _review(self, student: int, written: int, careless: bool) -> None:
        first = self._choice[student]
        recent = range(max(self._listed, written - NEWCOMERS), written)
        picks = draw(
            self.shortlist,
            first_choice=first,
            correct=[self.world.key],
            own_id=student,
            own_text=self._texts[student],
            count=self.setup.shown,
            max_choices=self.setup.max_choices,
            newcomers=[Candidate(other, self._choice[other], self._texts[other]) for other in recent],
            rng=self._lots,
        )
        shown = [pick.id for pick in picks]
        chosen, key = self._vote(student, shown, careless), self.world.key
        self.second_choice[student] = second = self._choice[chosen]
        transition = "wr"[first == key] + "wr"[second == key]
        self.reviews.append(
            Review(student, student, shown, [pick.choice == first for pick in picks], chosen, transition)
        )
        self._shown_to_other_side[[pick.id for pick in picks if (pick.choice == key) != (first == key)]] += 1
        self._won_over[chosen] += (second == key) != (first == key)

    def _vote(self, student: int, shown: list[int], careless: bool) -> int:
        options = [student, *shown]
        own, *others = (self._arguments[each] for each in options)
        appeal = appeals(self.world, own, others, is_right=own.choice == TRUTH) * (not careless)
        odds = np.exp(appeal)
        self.chance_right[student] = odds @ (self.answers.choice[options] == TRUTH) / odds.sum()
        return options[(appeal + self._rng.gumbel(size=len(options))).argmax()]

    def gains(self) -> tuple[float, float]:
        """The true quality shown above the pool's mean, and the most that the same places could have held."""
        quality, gained, attainable = self.answers.quality, 0.0, 0.0
        pools = [np.flatnonzero(self.answers.choice == choice) for choice in range(len(self.world.choice_shares))]
        pools = [pool[np.argsort(-quality[pool])] for pool in pools]
        for review in self.reviews:
            for choice in {self._choice[shown] for shown in review.shown}:
                pool = pools[choice]
                best_first = quality[pool[pool != review.own if self.world.all_at_once else pool < review.own]]
                shown = quality[[shown for shown in review.shown if self._choice[shown] == choice]]
                baseline = len(shown) * best_first.mean()
                gained += shown.sum() - baseline
                attainable += best_first[: len(shown)].sum() - baseline
        return gained, attainable


def _text(student: int, length: int) -> str:
    """Unlike any other. A fingerprint skips the padding, which keeps a run quick."""
    return blake2b(b"%d" % student, digest_size=10).hexdigest().ljust(length, ".")


def simulate_course(world: World, setup: Setup, questions: int, seed: int) -> list[SimulatedQuestion]:
    """One class answers a question a day. The first has no stored effects; each night's fit gives the next its own."""
    careless = draw_careless(world, np.random.default_rng(seed))
    done: list[SimulatedQuestion] = []
    for number in range(questions):
        nightly = done and setup.policy in RANKED
        effects = rank(course_votes(done), text_scores=course_text_scores(done)).effects if nightly else None
        done.append(SimulatedQuestion(world, setup, careless, np.random.default_rng([seed, number + 1]), effects))
    return done


def course_votes(questions: Sequence[SimulatedQuestion]) -> Votes:
    """Explanations are numbered question by question."""
    students = questions[0].world.students
    reviews = [
        review._replace(own=start + review.own, shown=[start + i for i in review.shown], chosen=start + review.chosen)
        for start, question in zip(range(0, students * len(questions), students), questions, strict=True)
        for review in question.reviews
    ]
    return Votes.from_reviews(np.repeat(np.arange(len(questions)), students), reviews)


def course_text_scores(questions: Sequence[SimulatedQuestion]) -> Floats:
    return np.concatenate([question.text_scores for question in questions])
