"""What a discipline's models may learn from, and which of its questions are held out to judge them."""

import hashlib
from dataclasses import dataclass, replace

import numpy as np
from django.db.models import QuerySet

from peerlight.courses.models import Question
from peerlight.jobs.models import StoredModel
from peerlight.ml.arrays import Bools
from tmpi_curation.scoring.reference import passages_of
from tmpi_curation.scoring.scorers import topic_of
from tmpi_curation.scoring.versions import FEWEST_QUESTIONS, FEWEST_VOTED_TEXTS, family_of, has_trained_on, marks_of
from tmpi_curation.selection.stored_votes import load_votes
from tmpi_curation.text.corpus import Corpus, Labels, standard_scores

HELD_OUT_SHARE = 0.25
FEWEST_HELD_OUT = 4
# More would sharpen the comparison little, and BERT must score them all outside its budget.
MOST_HELD_OUT = 40


@dataclass(frozen=True)
class TrainingSet:
    questions: list[Question]  # one for each of the corpus's topics
    corpus: Corpus
    labels: Labels

    @property
    def families(self) -> set[str]:
        return set(map(family_of, self.questions))

    @property
    def marks(self) -> list[str]:
        return sorted(mark for question in self.questions for mark in marks_of(question))

    def digest(self, *settings: object) -> str:
        corpus = self.corpus
        read = (corpus.texts, corpus.topics, corpus.passages, self.labels.scores.round(3).tolist(), settings)
        return hashlib.sha256(repr(read).encode()).hexdigest()

    def split(self, incumbent: StoredModel | None) -> tuple["TrainingSet", "TrainingSet"] | None:
        """Questions to train on, and questions that neither a candidate nor the incumbent has seen. None if too few."""
        seen = {family_of(question) for question in self.questions if has_trained_on(incumbent, question)}
        count = min(max(FEWEST_HELD_OUT, round(HELD_OUT_SHARE * len(self.families))), MOST_HELD_OUT)
        # Families are hashes, so their order is arbitrary but the same each night.
        chosen = set(sorted(self.families - seen)[:count])
        if len(self.families) < FEWEST_QUESTIONS or len(chosen) < FEWEST_HELD_OUT:
            return None
        held_out = np.array([family_of(question) in chosen for question in self.questions])[self.corpus.topic_of]
        return self.subset(~held_out), self.subset(held_out)

    def subset(self, keep: Bools) -> "TrainingSet":
        corpus, by_name = self.corpus.subset(keep), {str(question.pk): question for question in self.questions}
        return TrainingSet([by_name[topic.name] for topic in corpus.topics], corpus, self.labels.subset(keep))


def real_questions(discipline: str) -> QuerySet[Question]:
    questions = Question.objects.filter(course__discipline=discipline, course__is_simulated=False)
    return questions.filter(explanations__isnull=False).distinct().select_related("latest").order_by("pk")


def load_training_set(discipline: str) -> TrainingSet:
    """The questions whose votes tell enough of their shared, screened texts apart."""
    questions = list(real_questions(discipline))
    stored = load_votes([question.pk for question in questions])
    if not stored.times_shown.any():
        return TrainingSet([], Corpus.of([], []), Labels(np.empty(0)))
    topics = {question.pk: topic_of(question) for question in questions}
    texts, asked = [row.text for row in stored.rows], [topics[row.question_id] for row in stored.rows]
    # One that only its author has judged is there to compare the others with, but its score says little.
    labels = replace(stored.labels, scores=np.where(stored.times_shown, stored.labels.scores, np.nan))
    everything = TrainingSet(questions, Corpus.of(texts, asked, passages_of(discipline)), labels)
    allowed = everything.subset(np.array([bool(row.is_learnable) for row in stored.rows]))
    topic, voted = allowed.corpus.topic_of, np.isfinite(standard_scores(allowed.corpus, allowed.labels))
    return allowed.subset(np.bincount(topic, voted)[topic] >= FEWEST_VOTED_TEXTS)
