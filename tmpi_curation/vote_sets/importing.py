"""Loading a vote set into a course, for its reports and for training."""

import math
from collections import Counter, defaultdict
from dataclasses import dataclass

from django.db import transaction
from django.utils.translation import gettext as _

from peerlight.courses.models import Course, Question
from peerlight.courses.questions.saving import ChoiceDraft, QuestionDraft, save_question
from peerlight.formats.markup import escape_markdown
from peerlight.formats.vote_sets import Topic, VoteSet
from peerlight.jobs.queueing import retrain
from tmpi_curation.models import Explanation, ImportedPair, Review, Shown

Key = tuple[str, str]


@dataclass(frozen=True)
class Imported:
    questions: int
    explanations: int
    votes: int
    already_there: int


@transaction.atomic
def import_vote_set(vote_set: VoteSet, course: Course) -> Imported:
    """A topic that the course already has is left alone, so a second import adds nothing."""
    vote_set.require_votes()
    sides = _sides(vote_set)
    topics = dict.fromkeys(text.topic for text in vote_set.texts)
    present = set(course.questions.filter(is_assignable=False).values_list("title", flat=True))
    sided = {topic for topic, _id in sides}
    questions = {
        name: _add_question(course, vote_set.topic(name), name in sided) for name in topics if name[:200] not in present
    }
    choices = {
        (name, side): choice
        for name, q in questions.items()
        for side, choice in zip("rw", q.version.options, strict=False)
    }
    rows = {
        (text.topic, text.id): Explanation(
            question=questions[text.topic],
            choice_id=choices.get((text.topic, sides.get((text.topic, text.id), ""))),
            origin=Explanation.Origin.IMPORTED,
            text=text.text,
            imported_id=text.id,
            reference_score=None if math.isnan(text.reference) else text.reference,
        )
        for text in vote_set.texts
        if text.topic in questions
    }
    Explanation.objects.bulk_create(rows.values(), 500)
    votes = _add_pairs(vote_set, rows) + _add_reviews(vote_set, rows)
    if questions:
        retrain(course.pk)
    return Imported(len(questions), len(rows), votes, len(topics) - len(questions))


def _sides(vote_set: VoteSet) -> dict[Key, str]:
    """Whether each text backs a right ("r") or a wrong ("w") answer, as far as the transitions tell."""
    evidence: defaultdict[Key, Counter[str]] = defaultdict(Counter)
    pairs_by_voter = Counter((pair.topic, pair.voter) for pair in vote_set.pairs)
    for pair in vote_set.pairs:
        if pair.transition:
            evidence[pair.topic, pair.winner][pair.transition[1]] += 1
            # A voter's only pair is against their own explanation.
            if pair.voter and pairs_by_voter[pair.topic, pair.voter] == 1:
                evidence[pair.topic, pair.loser][pair.transition[0]] += 1
    for review in vote_set.reviews:
        if review.transition:
            evidence[review.topic, review.chosen][review.transition[1]] += 1
            for backer in (review.own, *(shown for shown, same in zip(review.shown, review.same, strict=True) if same)):
                evidence[review.topic, backer][review.transition[0]] += 1
    return {key: sides.most_common(1)[0][0] for key, sides in evidence.items()}


def _add_question(course: Course, topic: Topic, has_sides: bool) -> Question:
    choices = [ChoiceDraft(_("A right answer"), is_correct=True), ChoiceDraft(_("A wrong answer"))] if has_sides else []
    draft = QuestionDraft(escape_markdown(topic.prompt), choices, escape_markdown(topic.expert), topic.name[:200])
    return save_question(Question(course=course, is_assignable=False), draft)


def _add_pairs(vote_set: VoteSet, rows: dict[Key, Explanation]) -> int:
    pairs = [
        ImportedPair(
            winner=rows[pair.topic, pair.winner],
            loser=rows[pair.topic, pair.loser],
            voter=pair.voter,
            transition=pair.transition,
        )
        for pair in vote_set.pairs
        if (pair.topic, pair.winner) in rows
    ]
    return len(ImportedPair.objects.bulk_create(pairs, 500))


def _add_reviews(vote_set: VoteSet, rows: dict[Key, Explanation]) -> int:
    reviews, shown = [], []
    for given in vote_set.reviews:
        if (given.topic, given.own) not in rows:
            continue
        own, chosen = rows[given.topic, given.own], rows[given.topic, given.chosen]
        review = Review(own=own, chosen=chosen, imported_voter=given.voter, imported_transition=given.transition)
        reviews.append(review)
        shown += [
            Shown(review=review, explanation=rows[given.topic, text_id], position=position, backs_first_answer=same)
            for position, (text_id, same) in enumerate(zip(given.shown, given.same, strict=True), start=1)
        ]
    Review.objects.bulk_create(reviews, 500)
    Shown.objects.bulk_create(shown, 500)
    return len(reviews)
