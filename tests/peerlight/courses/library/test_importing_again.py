"""A file adds nothing the second time, however it was read the first."""

import json
from dataclasses import replace
from pathlib import Path

import pytest
from pytest_django.asserts import assertContains

from peerlight.courses.models import Question, QuestionImport
from peerlight.courses.questions.saving import create_questions, draft_of, save_question
from peerlight.formats.banks import reasons
from peerlight.formats.banks.native import from_record
from tests.banks import png, zipped
from tests.peerlight.courses.library.test_library import confirm, upload
from tests.peerlight.courses.questions.test_questions import form
from tests.peerlight.formats.banks.test_real_files import CASES

# What 084979e made of each file: its questions, by their fingerprints.
RELEASED = json.loads((Path(__file__).parent / "read_by_release.json").read_text())


def import_as_released(room, records):
    questions = create_questions(room.course, list(map(from_record, records.values())))
    for question, mark in zip(questions, records, strict=True):
        Question.objects.filter(pk=question.pk).update(fingerprint=mark, first_fingerprint=mark, has_old_reading=True)
    return Question.objects.get(pk=questions[0].pk)


def added_by(room, content):
    before = Question.objects.count()
    upload(room, content), confirm(room)
    return Question.objects.count() - before


@pytest.mark.parametrize("name", RELEASED)
def test_what_the_release_imported_is_known_again(classroom, name):
    import_as_released(classroom, RELEASED[name])
    assert added_by(classroom, (CASES / name).read_bytes()) == 0


def test_it_is_known_after_an_edit_and_the_teacher_is_told_to_compare(classroom):
    question = import_as_released(classroom, RELEASED["sheet_superscript.xlsx"])
    save_question(question, replace(draft_of(question), stem="How long is a kilometre?"))
    assert added_by(classroom, (CASES / "sheet_superscript.xlsx").read_bytes()) == 0
    assert [each["reason"] for each in QuestionImport.objects.get().warnings] == [reasons.READ_BEFORE]


@pytest.mark.parametrize(("old", "new"), [("ANSWER: A", "ANSWER: B"), ("x = i", "x = -i"), ("0 1", "0 2")])
def test_a_question_that_was_changed_in_the_file_is_still_new(classroom, old, new):
    import_as_released(classroom, RELEASED["aiken_code_indent.txt"])
    assert added_by(classroom, (CASES / "aiken_code_indent.txt").read_text().replace(old, new)) == 1


def test_programs_that_differ_only_in_indentation_are_two_questions(classroom):
    content = (CASES / "aiken_code_indent.txt").read_text()
    assert added_by(classroom, f"{content}\n{content.replace('print(x)', '    print(x)')}") == 2


def test_a_shuffle_is_shown_and_happens_once(classroom):
    content = (CASES / "moodle_shuffled.xml").read_text()
    assertContains(upload(classroom, content), '<span class="badge">Shuffled</span>', 3)
    assert [added_by(classroom, content) for _ in range(2)] == [3, 0]


def test_the_same_questions_are_not_added_again_for_being_shuffled(classroom):
    content = (CASES / "moodle_shuffled.xml").read_text()
    assert [added_by(classroom, each) for each in (content.replace(">true<", ">false<"), content)] == [3, 0]


def test_an_imported_image_with_no_description_blocks_no_edit(classroom):
    added_by(classroom, zipped({"q.csv": "Question,A,B,Answer,Image\nWhich?,x,y,A,cart.png", "cart.png": png()}))
    question = Question.objects.latest("pk")
    stem = question.version.stem.replace("Which?", "Which one?")
    classroom.teacher.post("edit_question", question.pk, **form(stem, choices="xy"))
    assert Question.objects.get(pk=question.pk).version.stem == stem
    assert classroom.teacher.api("patch", "api_question", question.pk, stem=f"Look. {stem}").status_code == 200
    another = classroom.teacher.post("edit_question", question.pk, **form(f"{stem} ![](new.png)", choices="xy"))
    assertContains(another, "Describe each image")
