"""Storing a question's lines of reasoning, and the explanations that changed minds."""

from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from django.db.models import F, Q
from django.utils import timezone

from peerlight.courses.models import Question, QuestionVersion
from peerlight.courses.questions.editions import editions_of
from peerlight.formats.markup import markdown_as_text
from peerlight.jobs.kinds import KINDS
from peerlight.jobs.models import Job
from peerlight.jobs.queueing import enqueue
from peerlight.ml.encoder import Encoder, EncoderUnavailable
from peerlight.ml.entailment import Entailment
from tmpi_curation.insight.reasoning import find_lines
from tmpi_curation.judging.inferring import loaded_entailment
from tmpi_curation.kinds import REFIT_QUESTION
from tmpi_curation.model_loading import NotLoaded, StillLoading, loaded_encoder
from tmpi_curation.models import Explanation, Pool
from tmpi_curation.models.records import from_the_class
from tmpi_curation.models.reports import Reasoning
from tmpi_curation.reports.question.movers import find_movers
from tmpi_curation.reports.question.reasoning import StoredLine, is_usable, quotable, scope_of
from tmpi_curation.screening.verdicts import UNSCREENED

BACKLOG = 50
GIVING_WAY_SECONDS = 30

# More than a page shows, so that hiding one brings up the next at once.
QUOTES_KEPT = 3


class _Answer(NamedTuple):
    pk: int
    choice: int
    text: str
    activity: int | None
    version: int
    is_quotable: bool
    score: float | None
    times_chosen: int | None
    soundness: float | None


def group(job: Job) -> None:
    """It gives way to a backlog of screening, or both would embed the same texts."""
    backlog = Explanation.objects.filter(question=int(job.scope), verdict__in=UNSCREENED)[:BACKLOG].count()
    if backlog == BACKLOG and Job.objects.unfinished().filter(kind=REFIT_QUESTION.name, scope=job.scope).exists():
        enqueue(KINDS[job.kind], job.scope, wait_seconds=GIVING_WAY_SECONDS)
    else:
        group_question(int(job.scope), wait=False)


def group_question(question_id: int, *, wait: bool) -> None:
    as_of = timezone.now()
    pool = Pool.objects.filter(question=question_id).select_related("question").first()
    if pool is None:
        return
    encoder, state = _encoder(wait)
    lines: defaultdict[str, list[StoredLine]] = defaultdict(list)
    members = []
    answers = _explanations(pool.question)
    entailment, is_coming = _entailment(pool.question, answers, wait) if encoder else (None, False)
    # After the explanations, so that it has the version of each.
    editions = editions_of([question_id])[question_id]
    edition_of = {version.pk: edition for edition in editions for version in edition.versions}
    wordings = {choice: edition.version for edition in editions for choice in edition.version.options}
    for choice, rows, is_line, is_unlike_expert in _sort_out(answers, wordings, encoder, entailment):
        scopes = defaultdict(list)
        for row in rows:
            scopes[scope_of(row.activity, edition_of.get(row.version, editions[-1]))].append(row)
        for scope, own in scopes.items():
            quotes = [row.pk for row in own if row.is_quotable][:QUOTES_KEPT]
            advocate = max(
                ((row.score or 0, row.pk) for row in own if row.is_quotable and row.times_chosen), default=None
            )
            lines[scope].append(
                StoredLine(choice, len(own), quotes, rows[0].pk if is_line else None, is_unlike_expert, advocate)
            )
        if is_line:
            members.append([row.pk for row in rows])
    movers, misled_in = find_movers(pool.question, editions)
    Reasoning(
        question=pool.question,
        state=state,
        as_of=as_of,
        pool_as_of=None if state == Reasoning.State.WAITING or is_coming else pool.as_of,
        lines=lines,
        movers=movers,
        misled_in=misled_in,
        members=members,
    ).save()


def _encoder(wait: bool) -> tuple[Encoder | None, Reasoning.State]:
    try:
        return loaded_encoder(wait=wait), Reasoning.State.GROUPED
    except EncoderUnavailable:
        return None, Reasoning.State.OFF
    except StillLoading:
        return None, Reasoning.State.WAITING
    except NotLoaded:
        return None, Reasoning.State.UNAVAILABLE


def _entailment(question: Question, answers: dict[int, list[_Answer]], wait: bool) -> tuple[Entailment | None, bool]:
    """Lines are found without it meanwhile. The flag says that it is on its way, so they should be found again."""
    texts = {row.pk: row.text for rows in answers.values() for row in rows}
    try:
        return loaded_entailment(question, texts, wait=wait) if texts else None, False
    except NotLoaded as error:
        return None, isinstance(error, StillLoading)


def _explanations(question: Question) -> defaultdict[int, list[_Answer]]:
    """By choice."""
    is_from_this_term = Q(attempt__is_complete=True) | Q(origin=Explanation.Origin.IMPORTED)
    explanations = question.explanations.filter(from_the_class(), is_usable(), is_from_this_term).exclude(text="")
    rows = explanations.annotate(is_quotable=quotable(), activity=F("attempt__activity")).order_by("pk")
    by_choice = defaultdict(list)
    columns = (
        "pk",
        "choice",
        "text",
        "activity",
        "attempt__version",
        "is_quotable",
        "standing__score",
        "standing__times_chosen",
        "soundness__value",
    )
    for row in map(_Answer._make, rows.values_list(*columns)):
        by_choice[row.choice].append(row)
    return by_choice


def _sort_out(
    by_choice: defaultdict[int, list[_Answer]],
    wordings: dict[int, QuestionVersion],
    encoder: Encoder | None,
    entailment: Entailment | None,
) -> Iterator[tuple[int, list[_Answer], bool, bool]]:
    """For each choice its lines, then the explanations that are in none."""
    for choice, version in wordings.items():
        own = by_choice[choice]
        texts, soundness = [row.text for row in own], np.array([row.soundness for row in own], dtype=float)
        lines = find_lines(texts, *_wording(version, choice), encoder, entailment, soundness) if encoder else []
        for line in lines:
            yield choice, [own[place] for place in line.texts], True, line.is_unlike_expert
        placed = {place for line in lines for place in line.texts}
        if rest := [row for place, row in enumerate(own) if place not in placed]:
            yield choice, sorted(rest, key=lambda row: -(row.score or 0)), False, False


def _wording(version: QuestionVersion, choice: int) -> tuple[str, str]:
    topic = f"{markdown_as_text(version.stem)} {markdown_as_text(version.options[choice].text)}"
    return topic, markdown_as_text(version.expert_explanation)
