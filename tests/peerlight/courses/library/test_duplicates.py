"""Questions in which students see the same, and that differ only in title, tags or samples."""

from dataclasses import replace

import pytest

from peerlight.courses.library import transfer
from peerlight.courses.library.transfer import add_new, copy_into
from peerlight.courses.models import QuestionImport
from peerlight.courses.questions.saving import ChoiceDraft, QuestionDraft, create_questions, draft_of, save_question
from peerlight.formats.banks.native import as_record, write_native
from tests.classroom import Classroom
from tests.peerlight.courses.library.test_library import confirm, upload

FIRST = QuestionDraft("Is ice cold?", [ChoiceDraft("Yes", True), ChoiceDraft("No")], title="Ice")
TWINS = [
    FIRST,
    replace(FIRST, title="Ice again"),
    replace(FIRST, tags=["exam"]),
    replace(FIRST, choices=[ChoiceDraft("Yes", True, ["It is below zero."]), ChoiceDraft("No")]),
]


def twins_in(room):
    return room.course.questions.exclude(pk=room.question.pk).order_by("pk")


def records(room):
    return [as_record(draft_of(question)) for question in twins_in(room)]


@pytest.mark.parametrize("batch", [1, 250])
def test_twins_come_back_from_an_export_once_even_after_edits(classroom, monkeypatch, batch):
    monkeypatch.setattr(transfer, "BATCH", batch)
    other = Classroom()
    create_questions(other.course, TWINS)
    exported = b"".join(write_native(transfer.bank_of(other.course, twins_in(other))))
    upload(classroom, exported), confirm(classroom)
    assert records(classroom) == list(map(as_record, TWINS))
    for question, changes in zip(
        twins_in(classroom), ({"title": "New"}, {"stem": "Is it?"}, {"tags": []}), strict=False
    ):
        save_question(question, replace(draft_of(question), **changes))
    upload(classroom, exported), confirm(classroom)
    assert (QuestionImport.objects.latest("pk").new, twins_in(classroom).count()) == (0, 4)


def test_only_the_twins_that_a_course_lacks_are_added(classroom):
    add_new(classroom.course, TWINS[2:3])
    add_new(classroom.course, [*TWINS, FIRST])
    assert records(classroom) == [as_record(TWINS[at]) for at in (2, 0, 1, 3)]


def test_twins_are_copied_from_the_library_once(classroom):
    other = Classroom()
    create_questions(other.course, TWINS)
    assert [len(copy_into(classroom.course, twins_in(other))) for _ in range(2)] == [4, 0]
