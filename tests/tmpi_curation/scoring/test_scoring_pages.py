from dataclasses import replace

import numpy as np
import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.urls import reverse
from hypothesis import given
from hypothesis import strategies as st

from peerlight.courses.copying.content import Copies, copy_content
from peerlight.courses.grading.grades import grade_assignment
from peerlight.courses.models import Assignment, Course, ReferenceText
from peerlight.courses.privacy.personal import erase_member
from peerlight.courses.questions.saving import draft_of, save_question
from peerlight.jobs.queueing import enqueue
from tests.classroom import RIGHT_TEXTS
from tmpi_curation.kinds import REFIT_QUESTION
from tmpi_curation.models import Explanation, HintProfile, TextScore
from tmpi_curation.scoring.reference import PASSAGE_WORDS, passages_of, split_passages
from tmpi_curation.scoring.traits import find_traits
from tmpi_curation.scoring.wording import word_hint
from tmpi_curation.text.hints import Hint, HintCode

HINTS = "To convince more readers"


def finished(room, text="same force"):
    student = room.answered(room.right, text)
    student.vote_for(student)
    return student


def test_a_student_gets_hints_only_after_finishing_and_once_the_key_is_out(classroom, add_votes):
    add_votes(classroom.question, classroom.right)
    enqueue(REFIT_QUESTION, classroom.question.pk)
    classroom.work()
    student = classroom.answered(classroom.right, "same force")
    assert HINTS not in student.page().text
    page = student.vote_for(student).text
    assert HINTS in page
    assert page.count("as 8 of the 8 most convincing") == 1
    assert "use words that yours does not: “" in page
    with CaptureQueriesContext(connection) as queries:
        student.page()
    assert sum("hintprofile" in query["sql"] for query in queries) == 1

    Assignment.objects.update(reveal=Assignment.Reveal.AFTER_DUE)
    assert HINTS not in student.page().text
    erase_member(student.member)
    assert not HintProfile.objects.exists()


def test_hints_never_come_from_a_wrong_answer_even_one_that_was_keyed_right(classroom, add_votes):
    add_votes(classroom.question, classroom.right)
    enqueue(REFIT_QUESTION, classroom.question.pk)
    classroom.work()
    student, draft = finished(classroom), draft_of(classroom.question)
    assert HINTS in student.page().text
    choices = [replace(choice, is_correct=choice.id == classroom.wrong) for choice in draft.choices]
    save_question(classroom.question, replace(draft, choices=choices))
    assert HINTS not in student.page().text
    classroom.work()
    assert HintProfile.objects.get().profile is None


@pytest.mark.parametrize("code", HintCode)
def test_every_hint_has_its_wording(code):
    worded = word_hint(Hint(code, {"terms": ["inertia"], "used": 7, "of": 9, "words": 7, "yours": 2}))
    assert "7" in worded or "inertia" in worded


def test_text_scores_never_affect_a_grade(classroom):
    classroom.seed()
    students = [finished(classroom, text) for text in (RIGHT_TEXTS[1], "idk")]

    def grades_with(*scores):
        TextScore.objects.all().delete()
        Explanation.objects.update(verdict="passed")
        for student, score in zip(students, scores, strict=False):
            TextScore.objects.create(explanation=student.explanation, value=score, version="starter", scored_with=2)
        enqueue(REFIT_QUESTION, classroom.question.pk)
        classroom.work()
        grades = grade_assignment(classroom.assignment)
        return [grades[student.member.pk].points for student in students], students[0].explanation.standing.score

    (plain, _), (high, best), (low, worst) = grades_with(), grades_with(3, -3), grades_with(-3, 3)
    assert best > worst + 1
    assert plain == high == low
    assert plain[0] == 1


def test_a_teacher_learns_what_distinguishes_convincing_explanations(classroom, voted_course, admin):
    assert classroom.url("convincing") in classroom.teacher.get("reports").text
    assert "too little to go on" in classroom.teacher.get("convincing").text
    url = reverse("peerlight:convincing", args=[voted_course(3).pk])
    admin.post(url)
    classroom.work()
    page = admin.get(url)
    clear = {trait["code"]: (trait["most"], trait["least"]) for trait in page.context["clear"]}
    assert clear == {"say_more": (13, 4), "give_reason": (100, 0), "use_equation": (100, 0)}
    assert "inertia" in page.text


def test_chance_differences_are_seldom_called_clear():
    random, words = np.random.default_rng(0), ["because", "but", "law", "example", "12", "F=ma", *["force"] * 20]

    def finds_something():
        groups = [[" ".join(random.choice(words, random.integers(2, 12))) for _ in range(15)] for _ in range(5)]
        return any(trait["is_clear"] for trait in find_traits((g, random.random(15)) for g in groups)["traits"])

    assert sum(finds_something() for _ in range(40)) <= 4
    assert find_traits([(["a text"] * 90, np.zeros(90))]) is None


def test_a_teacher_gives_replaces_and_removes_reference_text(classroom):
    teacher, course = classroom.teacher, classroom.course

    def give(**fields):
        return teacher.client.post(classroom.url("reference_text"), fields, follow=True)

    ReferenceText.objects.create(course=course, source="reading:1", text="From a reading.")
    assert classroom.url("reference_text") in teacher.get("course_settings").text
    assert "&lt;b&gt;Force" in give(name="Notes", text="<b>Force</b>").text
    give(name="Notes", file=SimpleUploadedFile("notes.txt", "Énergie".encode("cp1252")))
    assert passages_of(course.discipline) == ["From a reading.", "Énergie"]

    for fields, message in [
        ({}, "Paste some text"),
        ({"file": SimpleUploadedFile("book.pdf", b"%PDF")}, "not allowed"),
        ({"file": SimpleUploadedFile("book.txt", b"PK\0\0")}, "not a plain text file"),
    ]:
        assert message in give(name="Bad", **fields).text

    next_term = Course.objects.create(title="Next term")
    copy_content(Copies(course, next_term, is_whole_course=True))
    for name in ("Notes", "reading:1"):
        teacher.post("reference_text", remove=name)
    assert [text.source for text in course.reference_texts.all()] == ["reading:1"]
    assert next_term.reference_texts.get().text == "Énergie"


@given(st.lists(st.integers(0, 700), max_size=12))
def test_passages_keep_every_word_and_have_a_bounded_length(line_lengths):
    text = "\n".join(" ".join(map(str, range(length))) for length in line_lengths)
    passages = [passage.split() for passage in split_passages(text)]
    assert [word for passage in passages for word in passage] == text.split()
    assert all(PASSAGE_WORDS <= len(passage) < 5 * PASSAGE_WORDS for passage in passages[:-1])
