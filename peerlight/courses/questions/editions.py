"""Which versions of a question may be counted together."""

from collections import defaultdict
from collections.abc import Collection
from dataclasses import dataclass

from django.utils.translation import gettext as _

from peerlight.courses.models import Choice, QuestionVersion
from peerlight.courses.models.questions import Key


@dataclass(frozen=True)
class Edition:
    """Versions with the same choices and marking, oldest first. Mending a typo or reordering makes no new edition."""

    versions: list[QuestionVersion]
    key: Key
    is_current: bool

    def __str__(self) -> str:
        return _("Version %(number)d") % {"number": self.version.number}

    @property
    def id(self) -> int:
        return self.versions[0].pk

    @property
    def version(self) -> QuestionVersion:
        """The wording under which its figures are shown."""
        return self.versions[-1]

    @property
    def grading_key(self) -> Key | None:
        """None where no answer is wrong. An empty one makes every answer wrong."""
        return self.key if self.key.is_graded else None

    def includes(self, version_id: int | None) -> bool:
        return any(version.pk == version_id for version in self.versions)


def editions_of(question_ids: Collection[int]) -> dict[int, list[Edition]]:
    """By question, the current one last."""
    correct = defaultdict(list)
    for question, pk in Choice.objects.filter(question__in=question_ids, is_correct=True).values_list("question", "pk"):
        correct[question].append(pk)
    alike, latest = defaultdict(list), {}
    for version in QuestionVersion.objects.filter(question__in=question_ids).order_by("number"):
        key = version.key_among(correct[version.question_id])
        alike[version.question_id, frozenset(version.options), key.is_graded, key.credits_all].append(version)
        latest[version.question_id] = version
    editions = defaultdict(list)
    for versions in sorted(alike.values(), key=lambda versions: versions[-1].number):
        last, question = versions[-1], versions[-1].question_id
        editions[question].append(Edition(versions, last.key_among(correct[question]), last == latest[question]))
    return editions


def numbered(editions: list[Edition], number: object) -> Edition | None:
    """The one with that version, whose number may come from an address."""
    return next((each for each in editions if str(number) in [str(version.number) for version in each.versions]), None)
