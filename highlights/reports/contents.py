"""What a teacher learns about a reading: what was marked, what was missed, and who may need help. Never a note."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from statistics import fmean
from typing import NamedTuple

from django.db.models import Count, Q
from django.utils.translation import gettext as _

from highlights.anchoring import Mark, paint
from highlights.annotations.marking import count_marks, marked_sentences
from highlights.model.advice import overlooked_sentences
from highlights.models import Analysis, QuestionLink, Reading
from highlights.predictions.history import History, Outcomes
from highlights.predictions.needing_help import NeedingHelp, Score
from highlights.readings.excerpts import sentence_html, with_images
from peerlight.courses.models import Activity, Attempt, Member
from peerlight.courses.models.courses import counted
from peerlight.courses.models.questions import Option
from peerlight.courses.questions.editions import Edition, editions_of

HEAT_LEVELS = 5
# With fewer, "few marked it" says nothing.
MIN_HIGHLIGHTERS = 5


class Chance(NamedTuple):
    """A mean over students. Its range is the mean of theirs, which errs wide."""

    p: float
    low: float
    high: float


class Retention(NamedTuple):
    """Of the students who answered both at first and in a later quiz, how many were right each time."""

    students: int
    first: int
    later: int

    @classmethod
    def of(cls, first: Mapping[int, bool], later: Mapping[int, bool]) -> "Retention":
        both = first.keys() & later.keys()
        return cls(len(both), sum(first[pk] for pk in both), sum(later[pk] for pk in both))


@dataclass(frozen=True)
class QuestionOutlook:
    link: QuestionLink
    first: Score
    later: Score
    retention: Retention
    # For the students who have not answered it.
    waiting: int
    expected: Chance | None


class KeySentence(NamedTuple):
    sentence: int
    html: str
    marked_by: int


class ChoiceCount(NamedTuple):
    option: Option
    is_correct: bool
    students: int
    certain: int


class QuizCounts(NamedTuple):
    edition: Edition
    choices: list[ChoiceCount]

    @property
    def answered(self) -> int:
        return sum(choice.students for choice in self.choices)

    @property
    def right(self) -> int:
        return sum(choice.students for choice in self.choices if choice.is_correct)


@dataclass
class ReadingReport:
    reading: Reading
    history: History = field(init=False)

    def __post_init__(self) -> None:
        self.history = History(self.reading.course_id, reading_id=self.reading.pk)

    @cached_property
    def students(self) -> list[int]:
        """Their ids."""
        members = Member.objects.filter(counted(), course=self.reading.course_id)
        return list(members.order_by("name", "pk").values_list("pk", flat=True))

    @cached_property
    def marked(self) -> dict[int, set[int]]:
        return dict(marked_sentences(self.reading.highlights.filter(counted("member"))))

    @cached_property
    def opened(self) -> set[int]:
        return {member_id for member_id, _reading_id in self.history.openings}

    @property
    def class_size(self) -> int:
        return len(self.students)

    @property
    def readers(self) -> int:
        return len(self.opened)

    @property
    def highlighters(self) -> int:
        return len(self.marked)

    @cached_property
    def marks(self) -> list[int]:
        return count_marks(self.marked.values(), len(self.reading.text.sentences))

    @cached_property
    def analysis(self) -> Analysis:
        return analysis_of(self.reading.course_id)

    @cached_property
    def links(self) -> list[QuestionLink]:
        links = self.reading.links.filter(question__is_archived=False)
        return list(links.select_related("question").order_by("question"))

    @property
    def heat(self) -> list[Mark]:
        """Shaded by the share of those who highlighted anything."""
        return [
            Mark(sentence.start, sentence.end, {"class": f"heat-{self._heat(count)}", "title": self._label(count)})
            for sentence, count in zip(self.reading.text.sentences, self.marks, strict=True)
            if count
        ]

    @property
    def heat_map(self) -> str:
        return with_images(paint(self.reading.html, self.heat), self.reading.course_id)

    @cached_property
    def most_marked(self) -> list[KeySentence]:
        counts = Counter(dict(enumerate(self.marks)))
        return self._sentences([position for position, count in counts.most_common(5) if count])

    @cached_property
    def overlooked(self) -> list[KeySentence]:
        if len(self.marked) < MIN_HIGHLIGHTERS:
            return []
        share_marked = [count / len(self.marked) for count in self.marks]
        return self._sentences(overlooked_sentences([link.shares for link in self.links], share_marked))

    @cached_property
    def questions(self) -> list[QuestionOutlook]:
        outlooks = []
        for link in self.links:
            first, later = (each.get(link.question_id, {}) for each in self.history.outcomes)
            chances = list(self._chances[link.question_id].values())
            expected = Chance(*map(fmean, zip(*chances, strict=True))) if chances else None
            scores = Score.of(first.values()), Score.of(later.values()), Retention.of(first, later)
            outlooks.append(QuestionOutlook(link, *scores, len(self.students) - len(first), expected))
        return outlooks

    @cached_property
    def needing_help(self) -> NeedingHelp:
        keys = {position for link in self.links for position in link.shares}
        do_keys_matter = keys and self.analysis.evaluation.get("verdict") == "helps"
        return NeedingHelp(
            self.reading,
            self.students,
            answers={pk: answers for pk, answers in self._answers.items() if pk in self._chances},
            chances={pk: {member: p for member, (p, _low, _high) in own.items()} for pk, own in self._chances.items()},
            opened=self.opened,
            missed_the_keys={pk for pk in self.opened if do_keys_matter and keys.isdisjoint(self.marked.get(pk, ()))},
        )

    @property
    def _answers(self) -> Outcomes:
        return self.history.outcomes[0]

    @cached_property
    def _chances(self) -> dict[int, dict[int, list[float]]]:
        """For each of `links`, by member, the forecast for those who have still to answer."""
        forecasts = list(self.reading.forecasts.filter(counted("member")).values_list("member", "chances"))
        chances = {}
        for link in self.links:
            name, answered = str(link.question_id), self._answers.get(link.question_id, {})
            chances[link.question_id] = {pk: own[name] for pk, own in forecasts if name in own and pk not in answered}
        return chances

    def _sentences(self, positions: list[int]) -> list[KeySentence]:
        html, course_id = self.reading.html, self.reading.course_id
        return [KeySentence(at, with_images(sentence_html(html, at), course_id), self.marks[at]) for at in positions]

    def _heat(self, count: int) -> int:
        return -(-HEAT_LEVELS * count // len(self.marked))

    def _label(self, count: int) -> str:
        return _("Highlighted by %(count)d of %(total)d") % {"count": count, "total": len(self.marked)}


def analysis_of(course_id: int) -> Analysis:
    return Analysis.objects.filter(course=course_id).first() or Analysis(course_id=course_id)


def quiz_counts(activity: Activity) -> list[QuizCounts]:
    """How the class answered one quiz question, for each of its editions. The current one is first."""
    attempts = activity.attempts.filter(counted("member"), answered_at__isnull=False)
    certain = Count("pk", filter=Q(confidence=Attempt.Confidence.CERTAIN))
    rows = attempts.values("version", "first_choice").annotate(students=Count("pk"), certain=certain)
    found = []
    for edition in reversed(editions_of([activity.asked.pk])[activity.asked.pk]):
        students, sure = Counter[int](), Counter[int]()
        for row in rows:
            if edition.includes(row["version"]):
                students[row["first_choice"]] += row["students"]
                sure[row["first_choice"]] += row["certain"]
        options = edition.version.option_list
        choices = [ChoiceCount(each, each.id in edition.key, students[each.id], sure[each.id]) for each in options]
        found.append(QuizCounts(edition, choices))
    return found


def answered_quiz_counts(activity: Activity) -> list[QuizCounts]:
    """Those with answers, or else the current one."""
    found = quiz_counts(activity)
    return [counts for counts in found if counts.answered] or found[:1]
