"""How well each question works. Stored tallies are read under today's key, so a correction shows at once."""

from dataclasses import dataclass
from functools import cached_property

from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from peerlight.courses.models import Course, Question
from peerlight.courses.models.questions import Option
from peerlight.courses.questions.editions import Edition, editions_of
from peerlight.ml.intervals import Z_95
from tmpi_curation.counting.askings import Asking
from tmpi_curation.insight.counts import Counts, Row
from tmpi_curation.models.reports import QuestionFigures

WEAK_DISCRIMINATION, GOOD_DISCRIMINATION = 0.1, 0.2
TOO_EASY_PERCENT = 90


@dataclass(frozen=True)
class Quality:
    question: Question
    edition: Edition
    # Of one asking, or of every student's first meeting.
    counts: Counts
    figures: QuestionFigures | None

    @property
    def _analysis(self) -> QuestionFigures | None:
        return self.figures if self.figures and self.figures.hold_for(self.edition) else None

    @property
    def discrimination(self) -> float | None:
        return self._analysis.discrimination if self._analysis else None

    @property
    def rival(self) -> Option | None:
        """The choice that may be the real key."""
        # Where the right answer was added later, the teacher knows that these were all wrong.
        if not self.counts.key:
            return None
        options = self.edition.version.options
        return options.get(self._preferred or self.counts.landslide or 0)

    @property
    def _preferred(self) -> int | None:
        return self._analysis.rival if self._analysis and self._analysis.rival in self.counts.distractors else None

    @property
    def unused(self) -> list[Option]:
        return [self.edition.version.options[choice] for choice in self.counts.unused_distractors]

    @property
    def key_doubt(self) -> str:
        if not self.rival:
            return ""
        if self._preferred:
            return _("Check the key: students who do well on other questions chose %(letter)s.") % self.rival._asdict()
        return _("Check the key: far more students chose %(letter)s at first.") % self.rival._asdict()

    @cached_property
    def remarks(self) -> list[str]:
        """The gravest first."""
        counts, remarks = self.counts, [self.key_doubt] if self.rival else []
        if counts.peers_do_harm:
            remarks.append(describe_harm(counts))
        if (counts.first_right_interval or [0])[0] > TOO_EASY_PERCENT:
            remarks.append(_("Nearly everyone was right at once, which leaves little to discuss."))
        elif self._is_weak and not self.rival:
            remarks.append(_("Strong students do hardly better on it than others. Is the wording clear?"))
        if unused := self.unused:
            sentence = ngettext(
                "Hardly anyone picks choice %(letters)s.", "Hardly anyone picks choices %(letters)s.", len(unused)
            )
            remarks.append(sentence % {"letters": ", ".join(option.letter for option in unused)})
        return remarks

    @property
    def _is_weak(self) -> bool:
        """Low, and short of good by more than chance. In a class of 40, a good question often looks weak."""
        if not self._analysis or self.discrimination is None:
            return False
        margin = Z_95 / max(sum(Row(*row).students for row in self._analysis.first_meetings), 1) ** 0.5
        return self.discrimination < min(WEAK_DISCRIMINATION, GOOD_DISCRIMINATION - margin)

    @property
    def is_grave(self) -> bool:
        return bool(self.rival) or self.counts.peers_do_harm


def describe_harm(counts: Counts) -> str:
    sentence = _("The review did harm: %(lost)d went from right to wrong, and %(won)d from wrong to right.")
    return sentence % {"lost": counts.right_to_wrong, "won": counts.wrong_to_right}


def counts_of(asking: Asking) -> Counts:
    rows = (
        Row(first, second, students, students * (kept_own is not None), students * bool(was_certain))
        for first, second, kept_own, students, was_certain, _version in asking.groups
    )
    return Counts(rows, asking.version.options, asking.edition.grading_key)


def quality_in(asking: Asking) -> Quality:
    return Quality(asking.question, asking.edition, counts_of(asking), getattr(asking.question, "figures", None))


def review_questions(course: Course) -> list[Quality]:
    """Those that need a look come first."""
    rows = QuestionFigures.objects.filter(question__course=course, question__is_archived=False)
    stored = list(rows.select_related("question").order_by("question"))
    editions = editions_of([figures.pk for figures in stored])
    reviewed = [
        Quality(each.question, edition, Counts(each.first_meetings, edition.version.options, edition.grading_key), each)
        for each in stored
        for edition in editions[each.pk]
        if edition.includes(each.version_id)
    ]
    return sorted(reviewed, key=lambda each: (not each.rival, not each.is_grave, not each.remarks))
