import html
import re

import pytest
from django.core.management import call_command
from hypothesis import given
from hypothesis import strategies as st
from pytest_django.asserts import assertContains, assertNotContains

from highlights.anchoring import segment
from highlights.models import Highlight, QuestionLink, Reading
from highlights.readings.passages import Passages
from peerlight.courses.errors import Refusal
from tests.highlights.lesson import BEES, ICE, TEXT, TIDES, Lesson
from tests.highlights.readings.test_readings import choose, page_with_picture, upload

X = "<math><msup><mi>x</mi><mn>2</mn></msup></math>"
WEEK = "# Introduction\n\n{}\n\n# {}\n\nA moving body has energy.\n"
WEEK_5 = WEEK.format("Energy is the capacity to do work.", "Work").encode()
WEEK_6 = WEEK.format("Momentum is mass times velocity.", "Collisions").encode()


def with_default_ticks(room, name, data):
    waiting = upload(room, name, data)
    ticks = {"revise": "on"} if 'name="revise" checked' in room.teacher.get("reading_upload", waiting.pk).text else {}
    choose(room, waiting, range(len(waiting.outline)), **ticks)


def places():
    return list(Highlight.objects.order_by("pk").values_list("start", "end", "quote", "first_sentence"))


@pytest.mark.parametrize(
    ("name", "data", "readings"),
    [
        ("week_6.md", WEEK_6, 4),
        ("week_5.md", WEEK_6, 4),
        ("week_6.md", WEEK_5, 4),
        ("week_5 (1).md", WEEK_5.replace(b"capacity", b"ability"), 2),
        ("corrected.md", WEEK_5, 2),
    ],
)
def test_a_new_file_adds_and_the_same_one_revises(classroom, name, data, readings):
    with_default_ticks(classroom, "week_5.md", WEEK_5)
    with_default_ticks(classroom, name, data)
    assert Reading.objects.count() == readings and Reading.objects.first().text.content.startswith("Energy is")


def test_the_command_adds_another_week_and_revises_the_right_one(db, tmp_path, settings):
    settings.PEERLIGHT_MIGRATE_ON_DEMAND = False
    for name, data in ("a.md", WEEK_5), ("b.md", WEEK_6), ("a.md", WEEK_5.replace(b"capacity", b"ability")):
        (tmp_path / name).write_bytes(data)
        call_command("import_reading", tmp_path / name, "--course", "Physics")
    assert [each.text.content for each in Reading.objects.filter(title="Introduction")] == [
        "Energy is the ability to do work.",
        "Momentum is mass times velocity.",
    ]


def test_restoring_puts_every_highlight_back_exactly(lesson):
    student, teacher, first = lesson.room.enrol(), lesson.room.teacher, lesson.reading.html
    for words in (ICE, "less dense than liquid water. Copper", "gravity of the Moon", BEES):
        lesson.mark(student, words)
    before = places()
    lesson.revise(TEXT.replace(" Copper conducts electricity well.", "").replace(TIDES, ""))
    lesson.revise(f"{BEES} Something else altogether.")
    lesson.mark(student, "Something else")
    oldest = lesson.reading.revisions.last()
    assertContains(teacher.get("reading_revision", lesson.reading.pk, oldest.pk), "Something else altogether.")
    teacher.post("reading_revision", lesson.reading.pk, oldest.pk)
    assert Reading.objects.get().html == first and places()[:4] == before and places()[4][3] is None
    [newest, *others] = teacher.api("get", "api_reading_revisions", lesson.reading.pk).json()["results"]
    restored = teacher.api("post", "api_reading_revision", lesson.reading.pk, newest["id"]).json()
    assert (restored["content"], len(others), places()[4][3]) == (f"{BEES} Something else altogether.", 2, 1)
    assert QuestionLink.objects.count() == 2


def test_restoring_from_an_older_page_is_refused(lesson):
    teacher = lesson.room.teacher
    lesson.revise("Second.")
    basis = teacher.api("get", "api_reading", lesson.reading.pk).json()["basis"]
    lesson.revise("Third.")
    oldest = lesson.reading.revisions.last()
    assert teacher.api("post", "api_reading_revision", lesson.reading.pk, oldest.pk, basis=basis).status_code == 409
    assert Reading.objects.get().source == "Third."


def edited(markup, old, new):
    passages = Passages(Reading(html=segment(markup)[0]))
    passage = next(each for each in passages.all if old in each.text)
    return passages.edited(passage, passage.text.replace(old, new))


@pytest.mark.parametrize(
    ("markup", "old", "new", "result"),
    [
        (f"<p>Teh <b>aera</b> is {X}.</p>", "Teh aera", "The area", f"<p>The <b>area</b> is {X}.</p>"),
        ("<p>It is 10<sup>3</sup></p>", "10³", "10⁴ m", "<p>It is 10<sup>4</sup> m</p>"),
        ("<p>CO<sub>2</sub> gas</p>", "CO₂", "NO₂", "<p>NO<sub>2</sub> gas</p>"),
        (
            "<ul><li>a\n  b<ul><li>c</li></ul></li></ul>",
            "a b",
            "a <b>",
            "<ul><li>a &lt;b&gt;<ul><li>c</li></ul></li></ul>",
        ),
        (f"<p>{X} is it</p>", "⟦x^2⟧ is it", "it is ⟦x^2⟧", f"<p>it is {X}</p>"),
        ("<p>One. Two.</p>", " Two", "\n\nTwo", "<p>One.</p><p>Two.</p>"),
        ("<p>Not $a$ but b</p>", "but", "or", "<p>Not $a$ or b</p>"),
        ("<ol><li>a</li><li>b</li></ol>", "a", "", '<ol start="2"><li>b</li></ol>'),
    ],
)
def test_an_edit_changes_only_its_words(markup, old, new, result):
    assert edited(markup, old, new) == result


def test_an_equation_is_replaced_by_typing_maths_and_not_by_changing_its_name():
    assert "<mi>y</mi>" in edited(f"<p>So {X}.</p>", "⟦x^2⟧", "$y$")
    with pytest.raises(Refusal, match="dollar signs"):
        edited(f"<p>So {X}.</p>", "x^2", "x^3")


@given(st.lists(st.sampled_from(["a", "bold", "old", "⟦x^2⟧", "<", "&amp;", "é", "m", "link."]), min_size=1))
def test_a_passage_reads_as_it_was_typed(words):
    markup, typed = f'<p>a <b>bold <i>old</i></b> {X} m <a href="https://example.org">link</a>.</p>', " ".join(words)
    passages = Passages(Reading(html=segment(markup)[0]))
    assert Passages(Reading(html=passages.edited(passages.all[0], typed))).all[0].text == typed


def test_a_typo_is_fixed_in_the_text_as_students_see_it(classroom):
    upload(classroom, "red.html", page_with_picture() + f"<p>Its aera is {X}. That is all.</p>".encode())
    reading, teacher, student = Reading.objects.get(), classroom.teacher, classroom.enrol()
    Reading.objects.update(is_open=True)
    start, key = reading.text.content.index("Its"), "6f1f0c6e-0000-4000-8000-000000000001"
    student.api("put", "api_highlight", reading.pk, key, version=1, start=start, end=start + 14)
    page = teacher.get("edit_reading", reading.pk)
    assertNotContains(page, "&lt;p&gt;")
    link = html.unescape(re.findall(r'class="edit-passage" href="([^"]+)', page.text)[-1])
    assertContains(teacher.client.get(link), "Its aera is ⟦x^2⟧. That is all.")
    teacher.api("put", "api_passage", reading.pk, 2, text="")
    teacher.client.post(link, {"text": "Its area is ⟦x^2⟧. That is all."})
    assert Highlight.objects.get().words == "Its area is x^2."
    assertContains(teacher.client.post(link.replace("/3/?", "/2/?"), {"text": "Mine."}), "changed elsewhere")
    teacher.post("edit_reading", reading.pk, title="Crimson", text="")
    reading = Reading.objects.get()
    assert (reading.title, reading.html.count(" src="), reading.revisions.count()) == ("Crimson", 1, 2)


def test_sentences_from_older_rules_stay_in_paragraphs_that_are_left_alone():
    _, old = segment("<p>See Eq.</p><p>4 now.</p>")
    old = type(old)("See Eq. 4 now.", tuple(each._replace(paragraph=0) for each in old.sentences), ())
    _, new = segment("<p>See Eq. 4 now.</p><p>See Eq. 5 now.</p>", earlier=old)
    assert new.readable_sentences() == ["See Eq.", "4 now.", "See Eq. 5 now."]


def wordings():
    return [link.question.version.stem for link in QuestionLink.objects.order_by("question")]


def test_a_corrected_exercise_corrects_its_question(lesson):
    response = lesson.revise(TEXT.replace("float on water", "float in water").replace("It is colder", "It is cooler"))
    assertContains(response, "was corrected")
    assert wordings() == ["Why does ice float in water?", "What causes the tides of the ocean?"]
    lesson.revise(TEXT + "\nWhich is a metal?\nA. Iron\nB. Neon\nAnswer: A\n")
    assert len(wordings()) == 3


def test_an_answered_question_takes_a_slip_and_nothing_else(classroom):
    lesson = Lesson(classroom, TEXT.replace("float on", "flaot on"))
    lesson.answer(lesson.room.enrol(), lesson.assignment.live_activities()[1], correctly=True)
    key = lesson.quizzes[0].asked.key
    lesson.revise(TEXT)
    assert wordings()[0] == "Why does ice float on water?"
    assertContains(lesson.revise(TEXT.replace("less dense than water", "more dense than water")), "have answered")
    assertContains(lesson.revise(TEXT.replace("on water", "on oil").replace("Answer: B", "Answer: A")), "keeps its key")
    question = QuestionLink.objects.order_by("question").first().question
    assert (len(wordings()), question.key, question.version.option_list[1].text) == (
        2,
        key,
        "It is less dense than water",
    )
