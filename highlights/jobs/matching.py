"""Which sentences of a reading each of its questions rests on, and how many students marked them."""

from collections.abc import Iterable
from datetime import timedelta

from django.db.models import QuerySet
from django.utils import timezone

from highlights.excerpts import advisable, sentence_html
from highlights.history import History
from highlights.marking import count_marks, marked_sentences
from highlights.model.advice import bearing_sentences
from highlights.model.match import match_scores, question_text
from highlights.models import Analysis, QuestionLink, Reading
from peerlight.courses.models.courses import counted
from peerlight.jobs.encoding import site_encoder
from peerlight.jobs.models import Job
from peerlight.ml.encoder import EncoderUnavailable

# Looking for a model that cannot be had can take a minute, which the fast queue must not spend on every job.
RETRY_ENCODER_AFTER = timedelta(hours=1)


def study(job: Job) -> None:
    if reading := Reading.objects.filter(pk=job.scope).first():
        store_passages(reading)


def match_questions(course_id: int, reading_ids: Iterable[int], *, afresh: bool = False) -> str:
    """Returns what is wrong with the encoder, or "". Without it the rest carries on, from answers alone."""
    analysis, _ = Analysis.objects.get_or_create(course_id=course_id)
    failed_at = analysis.encoder_failed_at
    if failed_at and not afresh and timezone.now() - failed_at < RETRY_ENCODER_AFTER:
        return "The sentence encoder is unavailable."
    history, problem = History(course_id), ""
    try:
        for reading_id in reading_ids:
            links = [link for link in history.links.values() if link.reading_id == reading_id]
            if links := [link for link in links if afresh or link.match is None]:
                _match(Reading.objects.get(pk=reading_id), links, history)
    except EncoderUnavailable as error:
        problem = str(error)
    Analysis.objects.filter(pk=analysis.pk).update(encoder_failed_at=timezone.now() if problem else None)
    return problem


def store_passages(reading: Reading) -> None:
    if not (links := list(_still_current(reading).filter(match__isnull=False))):
        return
    marked = marked_sentences(reading.highlights.filter(counted("member"), reading__version=reading.version))
    counts = count_marks(marked.values(), len(reading.text.sentences))
    for link, match in zip(links, advisable(reading.html, [link.match for link in links]), strict=True):
        passages = [
            {"sentence": position, "html": sentence_html(reading.html, position), "marked_by": counts[position]}
            for position in bearing_sentences(match)
        ]
        still = _still_current(reading).filter(pk=link.pk, match__isnull=False)
        still.update(passages=passages, highlighters=len(marked))


def _match(reading: Reading, links: list[QuestionLink], history: History) -> None:
    if not reading.text.sentences:
        return
    embed = site_encoder().sentence_vectors
    asked = [question_text(*history.wording(link.question_id)) for link in links]
    matches = match_scores(embed(reading.text.readable_sentences()), embed(asked))
    for link, match in zip(links, matches, strict=True):
        still = _still_current(reading).filter(pk=link.pk, question__latest=link.question.latest_id)
        still.update(match=match.round(4).tolist())
    store_passages(reading)


def _still_current(reading: Reading) -> QuerySet[QuestionLink]:
    """Empty once the text has been revised, so that positions in the old text are never stored."""
    return reading.links.filter(reading__version=reading.version)
