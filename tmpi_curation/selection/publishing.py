"""Storing a fit where pages read it: each explanation's standing, and the question's shortlist and tally."""

from collections import Counter
from dataclasses import dataclass
from functools import cached_property, partial
from itertools import starmap

import numpy as np

from peerlight.courses.models import Question
from peerlight.courses.writes.locks import share_course
from peerlight.formats.vote_sets import TRANSITIONS
from peerlight.ml.arrays import Ints
from tmpi_curation.counting.tallies import AnswerGroup, store_counts
from tmpi_curation.kinds import EXPLANATIONS_LANE
from tmpi_curation.models import Comparison, CourseRanking, Explanation, Pool, Standing
from tmpi_curation.models.reports import Reasoning
from tmpi_curation.ranking.results import Ranking
from tmpi_curation.ranking.showing.entries import Candidate
from tmpi_curation.ranking.showing.setting_aside import misleading
from tmpi_curation.ranking.showing.shortlist import build_shortlist
from tmpi_curation.ranking.votes import ABSENT, OWN
from tmpi_curation.screening.standing_in import encoder_has_failed
from tmpi_curation.screening.verdicts import is_settled
from tmpi_curation.selection.doubting import doubts_key
from tmpi_curation.selection.stored_votes import StoredVotes

STANDING_FIELDS = ["score", "sd", "times_shown", "times_chosen", "shown_to_other_side", "won_over"]
# Far below what the pages show. Most standings then need no write after one more vote.
SCORE_DECIMALS = 2


@dataclass(frozen=True)
class Fit:
    stored: StoredVotes
    ranking: Ranking
    settings: CourseRanking

    def publish(self, question: Question) -> None:
        indices = self.stored.by_question[question.pk]
        key = question.current_key if question.current_key.is_graded else frozenset()
        is_in_doubt = bool(key) and doubts_key(question)
        # If the key is wrong, what pulls students off it is the best case for the right answer.
        set_aside = set() if is_in_doubt else self._set_aside(indices)
        candidates = self._candidates(question, indices, set_aside)
        build = partial(build_shortlist, candidates, key=key, doubts_key=is_in_doubt)
        shortlist = build(self.settings.policy)
        if key and (comparison := Comparison.running_in(question.course_id)):
            shortlist["alternatives"] = {policy: build(policy) for policy in comparison.policies}
        store_counts(list(question.activities.values_list("pk", flat=True)))
        imported_groups = self._imported_groups(question)
        before = set(Standing.objects.filter(explanation__question=question).values_list("pk", *STANDING_FIELDS))
        changed = list(starmap(Standing, (row for row in map(self._standing, indices) if row not in before)))
        with share_course(question.course_id, EXPLANATIONS_LANE):
            values = {
                "shortlist": shortlist,
                "imported_groups": imported_groups,
                "as_of": self.stored.as_of,
                "method": self.settings.method,
            }
            pool, _ = Pool.objects.get_or_create(question=question, defaults=values)
            # The nightly refit and a fast one can overlap; the one that read the votes later wins.
            if pool.as_of > self.stored.as_of:
                return
            Pool.objects.filter(pk=pool.pk).update(**values)
            Standing.objects.bulk_create(
                changed, 500, update_conflicts=True, unique_fields=["explanation"], update_fields=STANDING_FIELDS
            )
            for index in indices:
                if self.stored.rows[index].is_set_aside != (index in set_aside):
                    Explanation.objects.filter(pk=self.stored.rows[index].pk).update(is_set_aside=index in set_aside)

    @cached_property
    def _counts(self) -> tuple[Ints, Ints, Ints, Ints]:
        """Times shown and chosen: by anyone, then by those whose first answer was on the other side of the key."""
        votes, reviews = self.stored.votes, self.stored.votes.reviews
        is_right = np.array([row.choice_id in self.stored.correct for row in self.stored.rows])
        crosses = (is_right[reviews.options] != is_right[reviews.options[:, [OWN]]]) & (reviews.options != ABSENT)
        won = crosses[np.arange(len(reviews)), reviews.pick]
        return (
            votes.times_shown(),
            votes.times_chosen(),
            votes.count(reviews.options[crosses]),
            votes.count(reviews.chosen[won]),
        )

    def _standing(self, index: int) -> tuple[float | None, ...]:
        sd = None if self.ranking.sd is None else round(float(self.ranking.sd[index]), SCORE_DECIMALS)
        score = round(float(self.ranking.score[index]), SCORE_DECIMALS)
        return (self.stored.rows[index].pk, score, sd, *(int(counts[index]) for counts in self._counts))

    def _set_aside(self, indices: list[int]) -> set[int]:
        """One stays set aside until a teacher has looked, or until a corrected key makes it right."""
        rows, (_, _, seen, misled) = self.stored.rows, self._counts
        wrong = [index for index in indices if rows[index].choice_id not in self.stored.correct]
        flags = misleading(seen[wrong].tolist(), misled[wrong].tolist())
        return {
            index
            for index, flag in zip(wrong, flags, strict=True)
            if flag or (rows[index].is_set_aside and misled[index])
        }

    def _candidates(self, question: Question, indices: list[int], set_aside: set[int]) -> list[Candidate]:
        shown, chosen, shown_to_other_side, won_over = self._counts
        lines = Reasoning.objects.filter(question=question).values_list("members", flat=True).first() or []
        line_of = {pk: line for line, members in enumerate(lines) for pk in members}
        rules_suffice = encoder_has_failed()
        return [
            Candidate(
                id=row.pk,
                choice=row.choice_id,
                text=row.text,
                score=float(self.ranking.score[index]),
                sd=None if self.ranking.sd is None else float(self.ranking.sd[index]),
                shown=int(shown[index]),
                chosen=int(chosen[index]),
                pinned=row.decision == Explanation.Decision.PINNED,
                sample=row.origin == Explanation.Origin.SAMPLE,
                soundness=row.soundness_value,
                line=line_of.get(row.pk),
                shown_to_other_side=int(shown_to_other_side[index]),
                won_over=int(won_over[index]),
            )
            for index in indices
            if (row := self.stored.rows[index]).is_showable
            and (rules_suffice or is_settled(row.verdict, row.decision))
            and row.choice_id is not None
            and row.choice_id in question.version.options
            and (row.decision or index not in set_aside)
        ]

    def _imported_groups(self, question: Question) -> list[AnswerGroup]:
        """Imported votes have no attempts to count, but their transitions say how each voter moved."""
        if question.is_assignable or not question.key:
            return []
        side = {"r" if choice in question.key else "w": choice for choice in question.version.options}
        here = np.zeros(len(self.stored.rows), dtype=bool)
        here[self.stored.by_question[question.pk]] = True
        pairs, reviews = self.stored.votes.pairs, self.stored.votes.reviews
        pairs, reviews = pairs[here[pairs.winner]], reviews[here[reviews.chosen]]
        # One vote can make several pairs, so a named voter counts once.
        voters = np.where(pairs.voter == ABSENT, ABSENT - np.arange(len(pairs)), pairs.voter)
        counts = Counter(
            (code, False) for code in dict(zip(voters.tolist(), pairs.transition.tolist(), strict=True)).values()
        )
        counts.update(zip(reviews.transition.tolist(), (reviews.pick == OWN).tolist(), strict=True))
        return [
            AnswerGroup(side[TRANSITIONS[code][0]], side[TRANSITIONS[code][1]], kept_own, students)
            for (code, kept_own), students in counts.items()
            if code != ABSENT
        ]
