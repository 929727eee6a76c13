"""An answer set on disk, as the table that the models read."""

import math
from collections import defaultdict

from highlights.model.answers import Answers, Attempt, Question, tabulate
from highlights.model.match import match_scores, question_text
from peerlight.formats.answer_sets import AnswerSet
from peerlight.formats.errors import InputError
from peerlight.ml.encoder import Encoder


def read_answers(answer_set: AnswerSet, encoder: Encoder | None) -> Answers:
    """With no encoder, or no highlights, nothing is embedded and so torch is not loaded."""
    responses = answer_set.responses
    questions = {each.id: Question(each.section, bloom=each.bloom) for each in answer_set.questions}
    questions = questions or {response.question: Question() for response in responses}
    marked: dict[tuple[str, str], list[int]] = {}
    if encoder is not None and answer_set.highlights:
        marked = _marked_positions(answer_set)
        if not {section for _, section in marked} & {question.section for question in questions.values()}:
            raise InputError(
                f"{answer_set.folder}: highlights.csv needs a questions.csv with questions on the same sections."
            )
        questions = _matched_questions(answer_set, encoder)
    attempts = (
        Attempt(
            student,
            question,
            correct,
            marked.get((student, questions[question].section), ()),
            0.0 if math.isnan(delay) else delay,
        )
        for student, question, correct, delay in responses
    )
    return tabulate(questions, attempts)


def _marked_positions(answer_set: AnswerSet) -> dict[tuple[str, str], list[int]]:
    positions: dict[str, dict[str, int]] = defaultdict(dict)
    for sentence in answer_set.sentences:
        positions[sentence.section][sentence.id] = len(positions[sentence.section])
    marked = defaultdict(list)
    for highlight in answer_set.highlights:
        marked[highlight.student, highlight.section].append(positions[highlight.section][highlight.sentence])
    return marked


def _matched_questions(answer_set: AnswerSet, encoder: Encoder) -> dict[str, Question]:
    rows = defaultdict(list)
    for row, sentence in enumerate(answer_set.sentences):
        rows[sentence.section].append(row)
    sentences = encoder.sentence_vectors([sentence.text for sentence in answer_set.sentences])
    asked = encoder.sentence_vectors([question_text(each.text, each.answer) for each in answer_set.questions])
    return {
        each.id: Question(each.section, match_scores(sentences[rows[each.section]], vector[None])[0], each.bloom)
        for each, vector in zip(answer_set.questions, asked, strict=True)
    }
