import io
from dataclasses import replace

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from PIL import Image
from pytest_django.asserts import assertContains

from peerlight.courses.events import grades_changed
from peerlight.courses.grading.grades import grade_assignment
from peerlight.courses.models import Question
from peerlight.courses.questions.saving import ChoiceDraft, QuestionDraft, draft_of, save_question
from tests.classroom import EXPERT, STEM, WRONG_TEXTS


def form(stem="Why?", choices=("Yes", "No"), **extra):
    rows = {f"choice-{index}-text": text for index, text in enumerate(choices)}
    return {"stem": stem, "choice-TOTAL_FORMS": len(choices), "choice-INITIAL_FORMS": 0, **rows, **extra}


@pytest.fixture
def finished(classroom):
    student = classroom.answered(classroom.wrong, WRONG_TEXTS[0])
    student.act("finish")
    return student


def test_a_question_written_in_an_assignment_joins_it(classroom):
    extra = {"choice-0-is_correct": "on", "choice-0-samples": "One\r\n\r\nTwo", "choice-1-is_correct": "on"}
    classroom.teacher.post(
        "write_question", classroom.assignment.pk, **form("Is **$x$** big?", ("Yes", "Very", "No", ""), **extra)
    )
    draft = draft_of(classroom.assignment.live_activities().last().question)
    assert draft.title == "Is x big?"
    assert [(c.text, c.is_correct, c.samples) for c in draft.choices] == [
        ("Yes", True, ["One", "Two"]),
        ("Very", True, []),
        ("No", False, []),
    ]


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (form(choices=("Only one", "")), "at least two choices"),
        (form(choices=("Same", "Same")), "the same text"),
        (form("![](cart.png)"), "Describe each image"),
        (form("![A cart](https://example.org/cart.png)"), "other sites"),
        (form(choices=[str(n) for n in range(27)]), "at most 26"),
    ],
)
def test_a_faulty_question_is_explained(classroom, data, message):
    assertContains(classroom.teacher.post("new_question", **data), message)
    assert Question.objects.count() == 1


def test_the_editors_buttons_keep_what_was_typed(classroom):
    def after(action):
        editor = classroom.teacher.post("new_question", **form(choices="abc", action=action)).context["editor"]
        return [choice["text"].value() for choice in editor.choices]

    assert (after("up-2"), after("remove-0"), after("add")) == (["a", "c", "b"], ["b", "c"], ["a", "b", "c", None])


def test_an_image_is_checked_stored_and_served(classroom):
    png = io.BytesIO()
    Image.new("RGB", (4, 4)).save(png, "PNG")

    def upload(content):
        return classroom.teacher.post(
            "new_question", **form(action="image", alt="A [cart]", image=SimpleUploadedFile("x.png", content))
        )

    assertContains(upload(b"<svg onload=alert(1)>"), "not a PNG")
    stem = upload(png.getvalue()).context["editor"].question["stem"].value()
    name = stem.rpartition("(")[2].rstrip(")")
    assertContains(
        classroom.teacher.post("new_question", **form(stem)),
        f'<img src="{classroom.url("image", name)}" alt="A  cart "',
    )
    served = classroom.enrol().get("image", name)
    assert (served["Content-Type"], served.getvalue()) == ("image/png", png.getvalue())


def test_reordering_by_retyping_leaves_old_answers_alone(classroom, finished):
    ids = [classroom.wrong, classroom.right, classroom.other]
    retyped = [
        ChoiceDraft("Neither", True, id=ids[0]),
        ChoiceDraft("The truck", id=ids[1]),
        ChoiceDraft("The small car", id=ids[2]),
    ]
    question = save_question(classroom.question, QuestionDraft("Reworded", retyped))
    assert (question.version.number, list(question.version.options)) == (2, [ids[1], ids[0], ids[2]])
    assertContains(finished.page(), STEM)
    assert grade_assignment(classroom.assignment)[finished.member.pk].points == 0.5


def test_correcting_the_key_regrades_without_a_new_version(classroom, finished, monkeypatch):
    heard = []

    def listen(assignment, member_ids):
        heard.append(assignment)

    monkeypatch.setattr(grades_changed, "functions", (*grades_changed.functions, listen))
    choices = [ChoiceDraft("The truck", is_correct=True), ChoiceDraft("Neither"), ChoiceDraft("The car")]
    assert save_question(classroom.question, QuestionDraft(STEM, choices, EXPERT)).version.number == 1
    assert grade_assignment(classroom.assignment)[finished.member.pk].points == 1
    assert heard == [classroom.assignment]


def test_removing_the_only_correct_choice_makes_an_opinion_question(classroom):
    save_question(classroom.question, QuestionDraft(STEM, [ChoiceDraft("The truck"), ChoiceDraft("The car")]))
    student = classroom.answered(classroom.wrong, WRONG_TEXTS[0])
    assertContains(student.act("finish"), "no single right answer")
    assert grade_assignment(classroom.assignment)[student.member.pk].points == 1


def test_an_open_question_has_one_empty_choice_that_outlives_edits(classroom):
    switched = classroom.teacher.post("new_question", **form(action="switch")).context["editor"]
    assert switched.is_open
    classroom.teacher.post("new_question", **form(is_open="True", samples="One\n\nTwo", tags="Heat, Week 1"))
    question = Question.objects.latest("pk")
    (choice,) = draft_of(question).choices
    assert (question.version.is_open, choice.text, choice.is_correct, choice.samples) == (
        True,
        "",
        False,
        ["One", "Two"],
    )
    editor = classroom.teacher.get("edit_question", question.pk).context["editor"]
    assert (editor.is_open, editor.question["tags"].value()) == (True, "heat, week 1")
    classroom.teacher.post("edit_question", question.pk, **form("Reworded", is_open="True"))
    assert list(Question.objects.get(pk=question.pk).version.options) == [choice.id]


def test_a_title_made_of_the_first_words_ends_between_words_and_follows_an_edit(classroom):
    choices = [ChoiceDraft("Yes"), ChoiceDraft("No")]
    stem = "A sledge with two riders slides down a long and icy slope, and a third person pushes it along."
    question = save_question(Question(course=classroom.course), QuestionDraft(stem, choices))
    assert question.title == "A sledge with two riders slides down a long and icy slope, and a…"
    question = save_question(question, replace(draft_of(question), stem="Does a cart slow down?"))
    assert question.title == "Does a cart slow down?"
    question = save_question(question, replace(draft_of(question), title="Cart"))
    assert save_question(question, replace(draft_of(question), stem="Does it stop?")).title == "Cart"
