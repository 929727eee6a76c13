"""What an edit does to the answers that a question already has. Where that is unclear, the teacher decides."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

from django.db import models
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from peerlight.courses.errors import Refusal
from peerlight.courses.events import choices_sought
from peerlight.courses.models import Question, QuestionVersion
from peerlight.courses.models.questions import Key, Marking
from peerlight.courses.questions.rewording import is_alike, is_slip, pair_choices
from peerlight.formats.banks.from_markdown import as_seen
from peerlight.formats.banks.model import QuestionDraft


class Change(models.TextChoices):
    """What a choice's new text is."""

    TYPO = "typo", gettext_lazy("A typo, or better wording")
    DIFFERENT = "different", gettext_lazy("A different choice")


class EarlierAnswers(models.TextChoices):
    CORRECTED_KEY = "corrected_key", gettext_lazy("The key was wrong, and this corrects it")
    KEEP_REMOVED = "keep_removed", gettext_lazy("What I removed is still a right answer")
    CREDIT_FOR_ALL = "credit_for_all", gettext_lazy("Give full credit to everyone who has answered")
    END_CREDIT = "end_credit", gettext_lazy("Take back the credit for all")
    NEW_MEANING = "new_meaning", gettext_lazy("The question now asks something else")


@dataclass(frozen=True)
class Intent:
    """What the teacher has said about an edit."""

    earlier_answers: str = ""
    # By the choice's position in the draft.
    changes: Mapping[int, str] = field(default_factory=dict)
    # An id is a program's way to say that it rewords a choice. The editor sends one for whatever a row holds.
    ids_name_rewordings: bool = False


class Rewording(NamedTuple):
    position: int
    choice_id: int
    was: str
    now: str


class Marks(NamedTuple):
    """How the existing choices and versions count, by their ids."""

    correct: frozenset[int]
    markings: dict[int, str]

    def key_of(self, version: QuestionVersion) -> Key:
        return Key(self.correct.intersection(version.options), self.markings.get(version.pk, version.marking))


class Undecided(Refusal):
    """Saving would mean a guess about students' answers."""

    def __init__(self, edit: "Edit") -> None:
        super().__init__(_("This edit affects answers that students have given. Say what it means."))
        self.edit = edit


class Edit:
    """A draft held against its stored question. It writes nothing."""

    def __init__(self, question: Question, draft: QuestionDraft, intent: Intent) -> None:
        self.question, self.draft, self.intent = question, draft, intent
        self.previous = question.version
        # Versions of an earlier meaning are out of any edit's reach.
        self.versions = list(question.versions.filter(meaning=self.previous.meaning).order_by("number"))
        answers = question.attempts.filter(version__in=self.versions)
        rows = list(answers.values_list("version", "first_choice", "final_choice").distinct())
        self.answered = [version for version in self.versions if any(row[0] == version.pk for row in rows)]
        self._picked = {choice for row in rows for choice in row[1:]}
        self._texts = {option.id: option.text for version in self.versions for option in version.option_list}

    @property
    def has_new_meaning(self) -> bool:
        return self.intent.earlier_answers == EarlierAnswers.NEW_MEANING or self.draft.is_open != self.previous.is_open

    @cached_property
    def choice_ids(self) -> list[int | None]:
        """For each choice of the draft, the earlier one that it is, or None for a new one."""
        replaced = {each.position for each in self._rewordings if self._change_of(each) == Change.DIFFERENT}
        return [None if position in replaced else pk for position, pk in enumerate(self._paired)]

    @property
    def unexplained(self) -> list[Rewording]:
        """Those about which the teacher must be asked."""
        return [each for each in self._rewordings if not self._change_of(each)]

    @property
    def removed_keys(self) -> list[str]:
        """The texts of choices that count as right, but are not offered after this edit."""
        gone = self.question.key.difference(self.choice_ids)
        return [text for pk, text in self._texts.items() if pk in gone and any(pk in v.options for v in self.answered)]

    @property
    def options(self) -> list[EarlierAnswers]:
        """What the teacher could mean for the earlier answers."""
        has_credit = any(version.marking == Marking.CREDIT_FOR_ALL for version in self.answered)
        offered = {
            EarlierAnswers.CORRECTED_KEY: self._alters_keys(EarlierAnswers.CORRECTED_KEY),
            EarlierAnswers.KEEP_REMOVED: self._moves_key and bool(self.removed_keys),
            EarlierAnswers.CREDIT_FOR_ALL: True,
            EarlierAnswers.END_CREDIT: has_credit and not self._moves_key,
            EarlierAnswers.NEW_MEANING: True,
        }
        return [option for option, is_offered in offered.items() if is_offered]

    @property
    def rekeys_answers(self) -> bool:
        """The key moves under answers already given, and the teacher has not said why."""
        if self.has_new_meaning or not self._moves_key:
            return False
        is_unsaid = self.intent.earlier_answers in ("", EarlierAnswers.END_CREDIT)
        return is_unsaid and self._alters_keys(EarlierAnswers.CORRECTED_KEY)

    @property
    def is_undecided(self) -> bool:
        return bool(self.unexplained) or (self.rekeys_answers and not self._is_plain_correction)

    def marks(self, earlier_answers: str = "") -> Marks:
        """As they are after the edit, by the teacher's word or by the one given."""
        word = earlier_answers or self.intent.earlier_answers
        is_unmoved = not word and not self._moves_key
        if self.has_new_meaning or word == EarlierAnswers.NEW_MEANING or is_unmoved:
            return Marks(self.question.key, {})
        keeps_removed = word in (EarlierAnswers.KEEP_REMOVED, EarlierAnswers.END_CREDIT)
        decided = self.choice_ids if keeps_removed else self._texts
        correct = self.question.key.difference(decided).union(filter(None, self._ticked(self.choice_ids)))
        return Marks(correct, {version.pk: self._marking(version, correct, word) for version in self.versions})

    def _marking(self, version: QuestionVersion, correct: frozenset[int], word: str) -> str:
        if word == EarlierAnswers.CREDIT_FOR_ALL and version in self.answered:
            return Marking.CREDIT_FOR_ALL
        if version.marking == Marking.CREDIT_FOR_ALL and word != EarlierAnswers.END_CREDIT:
            return Marking.CREDIT_FOR_ALL
        lacks_the_answer = self._ticked(self.choice_ids) and correct.isdisjoint(version.options)
        return Marking.NONE_RIGHT if lacks_the_answer else Marking.BY_KEY

    def _alters_keys(self, word: str) -> bool:
        marks = self.marks(word)
        pairs = ((self.question.key_of(version), marks.key_of(version)) for version in self.answered)
        return any(old != new or old.is_graded != new.is_graded for old, new in pairs)

    @property
    def _is_plain_correction(self) -> bool:
        """Only ticks have moved, on the question that everyone answered, so it can mean nothing else."""
        marks = self.marks(EarlierAnswers.CORRECTED_KEY)
        return (
            set(self.choice_ids) == set(self.previous.options)
            and not self.removed_keys
            and all(marks.key_of(each) and as_seen(each.stem) == as_seen(self.draft.stem) for each in self.answered)
        )

    @property
    def _moves_key(self) -> bool:
        return self._differs_from_key(self.choice_ids)

    def _differs_from_key(self, ids: list[int | None]) -> bool:
        return self._ticked(ids) != self.question.key.intersection([*self.previous.options, *ids])

    def _ticked(self, ids: list[int | None]) -> set[int | None]:
        return {pk for pk, choice in zip(ids, self.draft.choices, strict=True) if choice.is_correct}

    @cached_property
    def _paired(self) -> list[int | None]:
        if self.has_new_meaning:
            return [None] * len(self.draft.choices)
        offered = {option.id: option.text for option in self.previous.option_list}
        removed = {pk: text for pk, text in self._texts.items() if pk not in offered}
        return pair_choices(self.draft.choices, offered, removed)

    @property
    def _rewordings(self) -> Iterator[Rewording]:
        for position, (pk, choice) in enumerate(zip(self._paired, self.draft.choices, strict=True)):
            if pk and self._texts[pk] != choice.text:
                yield Rewording(position, pk, self._texts[pk], choice.text)

    @cached_property
    def _in_use(self) -> set[int | None]:
        return self._picked.union(*choices_sought.send(self.question))

    def _change_of(self, each: Rewording) -> str:
        """Empty where only the teacher can tell."""
        if said := self.intent.changes.get(each.position):
            return said
        if as_seen(each.was) == as_seen(each.now):
            return Change.TYPO
        was_right, is_right = each.choice_id in self.question.key, self.draft.choices[each.position].is_correct
        was_offered = any(each.choice_id in version.options for version in self.answered)
        is_named = self.intent.ids_name_rewordings and self.draft.choices[each.position].id == each.choice_id
        if each.choice_id not in self._in_use and not (was_offered and (was_right or is_right)):
            is_same = is_alike(each.was, each.now) or (is_named and not was_offered)
            return Change.TYPO if is_same else Change.DIFFERENT
        if self.answered and self._differs_from_key(self._paired):
            return ""
        return Change.TYPO if is_slip(each.was, each.now) or (is_named and is_alike(each.was, each.now)) else ""
