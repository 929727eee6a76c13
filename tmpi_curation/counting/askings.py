"""What a figure belongs to: one activity, and the students there who saw one edition of its question."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from functools import cached_property

from peerlight.courses.models import Activity, Question, QuestionVersion
from peerlight.courses.models.questions import Key
from peerlight.courses.questions.editions import Edition, editions_of
from tmpi_curation.counting.tallies import AnswerGroup, Tally, finished_groups, tally, unfinished_groups
from tmpi_curation.models import Pool


@dataclass(frozen=True)
class Asking:
    question: Question
    # None for imported votes, and for a question that has never been assigned.
    activity: Activity | None
    edition: Edition
    groups: list[AnswerGroup] = field(default_factory=list)
    # Those who have answered and not finished are in no figure, or stopping would look like a change of mind.
    unfinished: list[AnswerGroup] = field(default_factory=list)

    @property
    def version(self) -> QuestionVersion:
        return self.edition.version

    @property
    def key(self) -> Key:
        return self.edition.key

    @property
    def finished(self) -> int:
        return sum(group.students for group in self.groups)

    @property
    def answered(self) -> int:
        return self.finished + sum(group.students for group in self.unfinished)

    @cached_property
    def tallies(self) -> list[Tally]:
        return tally(self.groups, self.version.option_list, self.key)


def askings_of(activities: Sequence[Activity], *, with_unfinished: bool = False) -> list[Asking]:
    """For each activity, every edition that was answered there, oldest first, or else the current one."""
    ids = [activity.pk for activity in activities]
    editions = editions_of({activity.asked.pk for activity in activities})
    finished, unfinished = finished_groups(ids), unfinished_groups(ids if with_unfinished else [])
    askings = []
    for activity in activities:
        own = [
            Asking(activity.asked, activity, each, _of(each, finished[activity.pk]), _of(each, unfinished[activity.pk]))
            for each in editions[activity.asked.pk]
        ]
        askings += [asking for asking in own if asking.answered] or own[-1:]
    return askings


def unassigned(questions: Sequence[Question]) -> list[Asking]:
    """One each, with its imported votes if it has any."""
    editions = editions_of([question.pk for question in questions])
    imported = dict(Pool.objects.filter(question__in=questions).values_list("pk", "imported_groups"))
    return [
        Asking(each, None, editions[each.pk][-1], [AnswerGroup(*row) for row in imported.get(each.pk, [])])
        for each in questions
    ]


def groups_seen_with(activity: Activity, version: QuestionVersion, groups: list[AnswerGroup]) -> list[AnswerGroup]:
    """Those that belong in one table with the answers to `version`."""
    if all(group.version == version.pk for group in groups):
        return groups
    editions = editions_of([activity.asked.pk])[activity.asked.pk]
    return _of(next(each for each in editions if each.includes(version.pk)), groups)


def _of(edition: Edition, groups: Iterable[AnswerGroup]) -> list[AnswerGroup]:
    return [group for group in groups if edition.includes(group.version)]
