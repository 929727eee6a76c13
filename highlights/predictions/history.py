"""Answers to the questions of a course's readings, each with what the student had marked when they first saw it."""

from collections import defaultdict
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from datetime import datetime, timedelta
from functools import cached_property
from typing import NamedTuple

from django.db.models import Count, Exists, OuterRef, Q

from highlights.kinds import LATER_QUIZ
from highlights.models import Highlight, QuestionLink
from highlights.readings.openings import first_openings
from peerlight.courses.models import Activity, Attempt, Choice, QuestionVersion
from peerlight.courses.models.courses import counted
from peerlight.formats.markup import markdown_as_text

LINKED = "question__reading_link__reading"

# By question id and member id, whether the answer was right.
Outcomes = dict[int, dict[int, bool]]


class Answer(NamedTuple):
    """`correct` is None for a question that has been opened and not yet answered."""

    member_id: int
    question_id: int
    reading_id: int
    correct: bool | None
    seen_at: datetime
    answered_at: datetime | None
    is_later: bool


@dataclass
class History:
    """Of the whole course, or of one member or one reading. Questions with no right answer are left out."""

    course_id: int
    member_id: int | None = None
    reading_id: int | None = None

    @cached_property
    def links(self) -> dict[int, QuestionLink]:
        """By question id."""
        links = QuestionLink.objects.filter(self._about("reading")).select_related("question__latest")
        return {
            link.question_id: link for link in links.order_by("question") if self._marks_by_key(link.question.version)
        }

    @cached_property
    def answers(self) -> list[Answer]:
        """Each student's first attempt at each question, and their attempts in later quizzes. Oldest first."""
        attempts = Attempt.objects.filter(self._who, self._about(LINKED))
        rows = attempts.order_by("started_at", "pk").values_list(
            "member", "question", "version", "first_choice", "started_at", "answered_at", "activity__kind"
        )
        firsts: dict[tuple[int, int], Answer] = {}
        later = []
        for member_id, question_id, version_id, choice_id, seen_at, answered_at, kind in rows:
            if question_id not in self.links or (answered_at and version_id not in self._comparable_versions):
                continue
            correct = choice_id in self._key if answered_at else None
            reading_id, is_later = self.links[question_id].reading_id, kind == LATER_QUIZ.name
            answer = Answer(member_id, question_id, reading_id, correct, seen_at, answered_at, is_later)
            if is_later:
                later.append(answer)
                continue
            first = firsts.setdefault((member_id, question_id), answer)
            if not first.answered_at or (answered_at and answered_at < first.answered_at):
                # Opened in one assignment and answered in another: they have known the question since the first.
                firsts[member_id, question_id] = answer._replace(seen_at=first.seen_at)
        return sorted([*firsts.values(), *later], key=lambda answer: answer.seen_at)

    def answered(self) -> Iterator[Answer]:
        return (answer for answer in self.answers if answer.correct is not None)

    @cached_property
    def outcomes(self) -> tuple[Outcomes, Outcomes]:
        """The first answers, and those in later quizzes. It reads no times, and so is far quicker than `answers`."""
        first: Outcomes = {question_id: {} for question_id in self.links}
        later: Outcomes = {question_id: {} for question_id in self.links}
        activities = Activity.objects.filter(question__in=self.links).values_list("pk", "question", "kind")
        found = {pk: (later if kind == LATER_QUIZ.name else first)[question_id] for pk, question_id, kind in activities}
        attempts = Attempt.objects.filter(self._who, version__in=self._comparable_versions, first_choice__isnull=False)
        key = self._key
        # Newest first, so that where a question was asked twice the oldest answer remains.
        for member_id, activity_id, choice_id in attempts.order_by("-answered_at").values_list(
            "member", "activity", "first_choice"
        ):
            found.get(activity_id, {})[member_id] = choice_id in key
        return first, later

    @cached_property
    def openings(self) -> dict[tuple[int, int], datetime]:
        return first_openings(self._who, self.course_id, self.reading_id)

    def totals(self, member_ids: Collection[int], *, without_reading: int) -> dict[int, tuple[int, int]]:
        """By member, how many of the first answers in `outcomes` were right, and how many there were.

        Counted by the database, since it spans the whole course.
        """
        questions = [pk for pk, link in self.links.items() if link.reading_id != without_reading]
        answers = Attempt.objects.filter(version__in=self._comparable_versions).exclude(activity__kind=LATER_QUIZ.name)
        earlier = answers.filter(
            member=OuterRef("member"), question=OuterRef("question"), answered_at__lt=OuterRef("answered_at")
        )
        # Through the activity, so that the database starts from these few students and not from the whole class.
        firsts = answers.filter(~Exists(earlier), member__in=member_ids, activity__question__in=questions)
        right = Count("pk", filter=Q(first_choice__is_correct=True))
        rows = firsts.values_list("member").annotate(right=right, answered=Count("pk"))
        return {member_id: (right, answered) for member_id, right, answered in rows}

    def marked(self, member_id: int, reading_id: int, at: datetime) -> list[int]:
        """The sentences that they had marked at that moment, whatever they have added or removed since."""
        return sorted(
            {
                position
                for positions, created_at, removed_at in self._highlights.get((member_id, reading_id), ())
                if created_at < at and (removed_at is None or removed_at > at)
                for position in positions
            }
        )

    def delay_days(self, answer: Answer) -> float:
        """For a later quiz, the time since the student first met the section."""
        if not answer.is_later:
            return 0.0
        met_at = self._first_met.get((answer.member_id, answer.reading_id), answer.seen_at)
        return max(0.0, (answer.seen_at - met_at) / timedelta(days=1))

    def wording(self, question_id: int) -> tuple[str, str]:
        """A question's stem and its right answer, as plain text."""
        version = self.links[question_id].question.version
        right = " ".join(option.text for option in version.option_list if option.id in self._key)
        return markdown_as_text(version.stem), markdown_as_text(right)

    def _about(self, path: str) -> Q:
        """A filter on the reading at the end of `path`."""
        return Q(**{path: self.reading_id} if self.reading_id else {f"{path}__course": self.course_id})

    @property
    def _who(self) -> Q:
        return Q(member=self.member_id) if self.member_id else counted("member")

    @cached_property
    def _key(self) -> set[int]:
        choices = Choice.objects.filter(self._about(LINKED), is_correct=True)
        return set(choices.values_list("pk", flat=True))

    @cached_property
    def _comparable_versions(self) -> set[int]:
        """Those that offered the answer that is right today. After a fresh start, a question is another question."""
        right = {choice for link in self.links.values() for choice in link.question.version.options} & self._key
        versions = QuestionVersion.objects.filter(self._about(LINKED))
        return {
            version.pk
            for version in versions.only("wording", "marking")
            if self._marks_by_key(version) and not right.isdisjoint(version.options)
        }

    def _marks_by_key(self, version: QuestionVersion) -> bool:
        key = version.key_among(self._key)
        return bool(key) and key.is_graded

    @cached_property
    def _highlights(self) -> dict[tuple[int, int], list[tuple[range, datetime, datetime | None]]]:
        placed = Highlight.objects.filter(self._who, self._about("reading"), first_sentence__isnull=False)
        columns = ("member", "reading", "first_sentence", "last_sentence", "created_at", "removed_at")
        highlights = defaultdict(list)
        for member_id, reading_id, first, last, created_at, removed_at in placed.values_list(*columns):
            highlights[member_id, reading_id].append((range(first, last + 1), created_at, removed_at))
        return highlights

    @cached_property
    def _first_met(self) -> dict[tuple[int, int], datetime]:
        moments = [
            *((*whose, moment) for whose, moment in self.openings.items()),
            *((each.member_id, each.reading_id, each.seen_at) for each in self.answers if not each.is_later),
        ]
        newest_first = sorted(moments, key=lambda row: row[2], reverse=True)
        return {(member_id, reading_id): moment for member_id, reading_id, moment in newest_first}
