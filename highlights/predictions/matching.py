"""Which sentences of a reading each of its questions rests on, and how many students marked them."""

import logging
from datetime import timedelta

import numpy as np
from django.db.models import QuerySet
from django.utils import timezone

from highlights.anchoring import Text
from highlights.annotations.marking import count_marks, marked_sentences
from highlights.model.advice import key_sentences
from highlights.model.match import match_scores, question_text
from highlights.models import Analysis, QuestionLink, Reading
from highlights.models.predictions import StoredPassage
from highlights.predictions.history import History
from highlights.readings.excerpts import prompts, sentence_html
from peerlight.courses.models.courses import counted
from peerlight.jobs.encoding import site_encoder
from peerlight.jobs.models import Job
from peerlight.ml.encoder import EncoderUnavailable

logger = logging.getLogger(__name__)

# Looking for a model that cannot be had can take a minute, which is too much to spend on every job.
RETRY_ENCODER_AFTER = timedelta(hours=1)


def study(job: Job) -> None:
    if reading := Reading.objects.filter(pk=job.scope).first():
        store_passages(reading)


def match_questions(history: History, reading_id: int, *, afresh: bool = False) -> bool:
    """Whether it stored anything. Without the encoder it records that, and the rest carries on from answers alone."""
    links = [link for link in history.links.values() if link.reading_id == reading_id]
    if not (links := [link for link in links if afresh or link.match is None]):
        return False
    analysis, _ = Analysis.objects.get_or_create(course_id=history.course_id)
    if analysis.encoder_failed_at and timezone.now() - analysis.encoder_failed_at < RETRY_ENCODER_AFTER:
        return False
    stored, failed_at = False, None
    try:
        stored = _match(Reading.objects.get(pk=reading_id), links, history)
    except EncoderUnavailable as error:
        logger.warning("Questions were not matched with their reading. %s", error)
        failed_at = timezone.now()
    Analysis.objects.filter(pk=analysis.pk).update(encoder_failed_at=failed_at)
    return stored


def store_passages(reading: Reading) -> None:
    """All that the pages need about a question's key sentences, so that none has to load the reading."""
    if not (links := list(_still_current(reading).filter(match__isnull=False))):
        return
    marked = marked_sentences(reading.highlights.filter(counted("member"), reading__version=reading.version))
    counts, left_out = count_marks(marked.values(), len(reading.text.sentences)), prompts(reading)
    for link in links:
        match = np.array(link.match)
        match[list(left_out)] = 0
        passages = [
            StoredPassage(
                sentence=position,
                share=share,
                html=sentence_html(reading.html, position),
                context=[
                    (near, sentence_html(reading.html, near)) for near in _with_neighbours(reading.text, position)
                ],
                marked_by=counts[position],
            )
            for position, share in key_sentences(match).items()
        ]
        still = _still_current(reading).filter(pk=link.pk, match__isnull=False)
        still.update(passages=passages, highlighters=len(marked))


def _with_neighbours(text: Text, position: int) -> list[int]:
    near = range(max(position - 1, 0), min(position + 2, len(text.sentences)))
    return [at for at in near if text.sentences[at].paragraph == text.sentences[position].paragraph]


def _match(reading: Reading, links: list[QuestionLink], history: History) -> bool:
    if not reading.text.sentences:
        return False
    embed = site_encoder().sentence_vectors
    asked = [question_text(*history.wording(link.question_id)) for link in links]
    matches, stored = match_scores(embed(reading.text.readable_sentences()), embed(asked)), 0
    for link, match in zip(links, matches, strict=True):
        still = _still_current(reading).filter(pk=link.pk, question__latest=link.question.latest_id)
        stored += still.update(match=match.round(4).tolist())
    store_passages(reading)
    return stored > 0


def _still_current(reading: Reading) -> QuerySet[QuestionLink]:
    """Empty once the text has been revised, so that positions in the old text are never stored."""
    return reading.links.filter(reading__version=reading.version)
