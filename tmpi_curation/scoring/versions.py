"""Each discipline's versions of the text model. Where none is active, the starter model is in use."""

import hashlib
from collections.abc import Iterator

from django.db import transaction
from django.db.models import QuerySet

from peerlight.courses.models import Course, Question
from peerlight.jobs.models import StoredModel
from peerlight.jobs.queueing import enqueue
from peerlight.jobs.store import activate_model, active_model
from tmpi_curation.kinds import REFIT_COURSE

KIND = "text"
STARTER = "starter"
FEWEST_QUESTIONS = 12
FEWEST_VOTED_TEXTS = 8


def versions_of(discipline: str) -> QuerySet[StoredModel]:
    return StoredModel.objects.filter(kind=KIND, scope=discipline).order_by("-pk")


def lineage(discipline: str) -> Iterator[StoredModel | None]:
    """The active version, the one that it replaced and so on, ending with None for the starter model."""
    version = active_model(KIND, discipline)
    while version:
        yield version
        version = versions_of(discipline).filter(pk=version.figures["replaced"]).first()
    yield None


def label_of(version: StoredModel | None) -> str:
    return f"version {version.pk}" if version else STARTER


def family_of(question: Question) -> str:
    """The same for a question's copies in other courses, which must not fall on both sides of a comparison."""
    version = question.version
    wording = [version.stem, *sorted(option.text for option in version.option_list)]
    return hashlib.sha256(repr(wording if version.stem else question.pk).encode()).hexdigest()[:16]


def marks_of(question: Question) -> set[str]:
    """A version lists these for each question that it was trained on. The id outlasts a rewording."""
    return {str(question.pk), family_of(question)}


def has_trained_on(version: StoredModel | None, question: Question) -> bool:
    return version is not None and not marks_of(question).isdisjoint(version.figures["trained_on"])


@transaction.atomic
def put_in_use(discipline: str, version: StoredModel | None) -> None:
    if version:
        activate_model(version)
    else:
        versions_of(discipline).update(is_active=False)
    courses = Course.objects.filter(discipline=discipline, questions__explanations__isnull=False).distinct()
    for course_id in courses.values_list("pk", flat=True):
        enqueue(REFIT_COURSE, course_id)
