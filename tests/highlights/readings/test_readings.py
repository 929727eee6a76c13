import base64
import io
import json
import shutil

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.core.management import CommandError, call_command
from PIL import Image
from pytest_django.asserts import assertContains, assertNotContains

from highlights.kinds import IMPORT_READING
from highlights.models import QuestionLink, Reading, Upload
from highlights.readings.excerpts import prompts
from peerlight.courses.copying.content import Copies, copy_content
from peerlight.courses.models import Assignment, Course, ReferenceText
from peerlight.jobs.models import Job
from peerlight.jobs.running import run_waiting_jobs
from tests.classroom import Classroom
from tests.highlights.lesson import BEES, ICE, TEXT

BOOK = b"# Ice\n\nIce floats.\n\nWhy?\n\n1. Cold\n2. Light\n\nAnswer: B. Secret reason.\n\n# Steam\n\nSteam rises.\n"


def upload(room, name, data, page=("new_reading",)):
    room.teacher.post(*page, upload="", file=SimpleUploadedFile(name, data))
    run_waiting_jobs([IMPORT_READING.name])
    return Upload.objects.latest("pk")


def choose(room, chosen, positions, **more):
    room.teacher.post("reading_upload", chosen.pk, section=list(positions), **more)
    run_waiting_jobs([IMPORT_READING.name])
    return room.teacher.get("reading_upload", chosen.pk)


def page_with_picture():
    picture = io.BytesIO()
    Image.new("RGB", (4, 4), "red").save(picture, "JPEG")
    address = f"data:image/jpeg;base64,{base64.b64encode(picture.getvalue()).decode()}"
    return f'<h1>Red</h1><figure><img alt="A square" src="{address}"></figure><p>It is red.</p>'.encode()


def picture_of(room, reading):
    html = room.teacher.get("reading", reading.pk).text
    return room.teacher.client.get(html.partition('<img alt="A square" src="')[2].partition('"')[0])


def test_a_teacher_goes_from_a_book_to_an_assignment(classroom):
    book = upload(classroom, "book.md", BOOK)
    assert not Reading.objects.exists()
    assertContains(choose(classroom, book, []), "Add the ticked sections")
    assertContains(choose(classroom, book, [0]), "Imported 1 reading.")
    reading, student = Reading.objects.get(), classroom.enrol()
    assert not Upload.objects.get().file
    assert student.get("reading", reading.pk).status_code == 404

    classroom.teacher.post("assign_readings", title="Ice week", readings=[reading.pk], kind="quiz")
    activities = Assignment.objects.get(title="Ice week").live_activities()
    assert [(each.kind, str(each)) for each in activities] == [("reading", "Ice"), ("quiz", "Why?")]
    for response in (student.get("reading", reading.pk), student.api("get", "api_reading", reading.pk)):
        assertContains(response, "Ice floats.")
        assertNotContains(response, "Secret reason")


@pytest.mark.parametrize(("name", "data", "message"), [("a.pdf", b"junk", "may be damaged"), ("a.cnxml", b"<a", "XML")])
def test_a_bad_file_changes_nothing(classroom, name, data, message):
    assertContains(classroom.teacher.get("reading_upload", upload(classroom, name, data).pk), message)
    assert not Reading.objects.exists() and classroom.course.questions.count() == 1


def test_an_import_whose_job_gave_up_says_so(classroom):
    classroom.teacher.post("new_reading", upload="", file=SimpleUploadedFile("a.md", BOOK))
    Job.objects.filter(kind=IMPORT_READING.name).update(state="failed")
    assertContains(classroom.teacher.get("reading_upload", Upload.objects.get().pk), "stopped unexpectedly")


def test_importing_again_revises_and_adds_no_question_twice(classroom):
    choose(classroom, upload(classroom, "book.md", BOOK), [0, 1])
    choose(classroom, upload(classroom, "book.md", BOOK.replace(b"floats", b"floats well")), [0, 1], revise="on")
    assert list(Reading.objects.values_list("title", "version")) == [("Ice", 2), ("Steam", 1)]
    upload(classroom, "book.md", BOOK, ("edit_reading", Reading.objects.first().pk))
    assert Reading.objects.first().text.content == "Ice floats." and QuestionLink.objects.count() == 1


def test_a_revision_says_that_it_leaves_a_questions_key_alone(lesson):
    assertNotContains(lesson.revise(TEXT), "keeps its key")
    assertContains(lesson.revise(TEXT.replace("Answer: A", "Answer: B")), "keeps its key", count=1)


def test_an_image_survives_editing_and_copying(classroom):
    upload(classroom, "red.html", page_with_picture())
    reading, other = Reading.objects.get(), Classroom()
    classroom.teacher.post("edit_reading", reading.pk, title="Red", text=reading.source.replace("is red", "is crimson"))
    assert Reading.objects.get().text.content == "It is crimson."
    copy_content(Copies(classroom.course, other.course, is_whole_course=True))
    for room in (classroom, other):
        assert picture_of(room, room.course.readings.get())["Content-Type"] == "image/jpeg"


def test_the_reference_text_follows_the_reading(lesson):
    assert ICE in ReferenceText.objects.get().text and "Answer" not in ReferenceText.objects.get().text
    lesson.revise(TEXT.replace(ICE, "Ice is cold."))
    assert "Ice is cold." in ReferenceText.objects.get().text and QuestionLink.objects.count() == 2
    lesson.room.teacher.post("archive_reading", lesson.reading.pk)
    assert not ReferenceText.objects.exists()


def test_a_hidden_assignment_hides_its_reading(lesson):
    student = lesson.room.enrol()
    Assignment.objects.update(is_published=False)
    assert student.get("reading", lesson.reading.pk).status_code == 404
    Reading.objects.update(is_open=True)
    assertContains(student.get("reading", lesson.reading.pk), BEES)


def test_any_question_can_be_linked(lesson):
    room, linked = lesson.room, QuestionLink.objects.values_list("question", flat=True)
    room.teacher.post("question_section", room.question.pk, reading=lesson.reading.pk)
    assert room.question.pk in linked.all()
    room.teacher.post("reading_questions", lesson.reading.pk, questions=[lesson.quizzes[0].question_id])
    assert list(linked.all()) == [lesson.quizzes[0].question_id]


def test_a_copied_assignment_brings_its_reading_and_a_lone_question_does_not(lesson):
    source, target = lesson.room.course, Course.objects.create(title="Next term")
    copy_content(Copies(source, target), questions=[lesson.quizzes[0].asked])
    assert not target.readings.exists()
    copies = copy_content(Copies(source, target), [lesson.assignment])
    reading = copies.activities[lesson.activity.pk].assigned_reading.reading
    assert (reading.course, reading.html, reading.links.count()) == (target, lesson.reading.html, 2)
    assert target.reference_texts.count() == 1


def test_the_api_pastes_revises_and_uploads(classroom):
    made = classroom.teacher.api("post", "api_readings", title="Ice", text="Ice 🧊 floats. So it does.").json()
    assert made["sentences"][1] == {"start": 14, "end": 25, "paragraph": 0}
    assert classroom.teacher.api("put", "api_reading", made["id"], title="Ice", text="Ice.").json()["version"] == 2
    assert classroom.enrol("assistant").api("post", "api_readings", title="No", text="No.").status_code == 404
    started = classroom.teacher.post("api_reading_uploads", file=SimpleUploadedFile("book.md", BOOK)).json()
    run_waiting_jobs([IMPORT_READING.name])
    assert classroom.teacher.api("put", "api_reading_upload", started["id"], sections=[2]).status_code == 409
    classroom.teacher.api("put", "api_reading_upload", started["id"], sections=[1])
    run_waiting_jobs([IMPORT_READING.name])
    [reading_id] = classroom.teacher.api("get", "api_reading_upload", started["id"]).json()["reading_ids"]
    assert Reading.objects.get(pk=reading_id).title == "Steam"


def test_the_command_adds_chosen_sections_once(db, tmp_path, settings, capsys):
    settings.PEERLIGHT_MIGRATE_ON_DEMAND = False
    (tmp_path / "book.md").write_bytes(BOOK)
    for _ in range(2):
        call_command("import_reading", tmp_path / "book.md", "--course", "Water", "--section", "Ice")
    assert [line.split()[0] for line in capsys.readouterr().out.splitlines()] == ["Added", "Revised"]
    assert (Reading.objects.get().course.title, QuestionLink.objects.count()) == ("Water", 1)
    with pytest.raises(CommandError, match="no section or chapter called 'Fog'"):
        call_command("import_reading", tmp_path / "book.md", "--course", "Air", "--section", "Fog")
    assert Course.objects.count() == 1


def test_a_books_objectives_and_exercises_are_never_offered_as_explanations(classroom):
    objectives = '<section class="learning-objectives"><para>Explain floating.</para></section>'
    exercise = "<exercise><problem><para>Say why ice floats.</para></problem></exercise>"
    content = f"{objectives}<section><title>Ice</title><para>Why? It is light.</para></section>{exercise}"
    upload(classroom, "a.cnxml", f"<document><title>T</title><content>{content}</content></document>".encode())
    classroom.teacher.post("edit_reading", Reading.objects.get().pk, title="T", text=Reading.objects.get().source)
    reading = Reading.objects.get()
    sentences = reading.text.readable_sentences()
    assert [each for at, each in enumerate(sentences) if at not in prompts(reading)] == ["It is light."]


def test_only_a_worked_example_keeps_its_solution(tmp_path, capsys):
    exercise = (
        "<exercise><problem><para>Ask {0}.</para></problem><solution><para>Tell {0}.</para></solution></exercise>"
    )
    content = f"<example>{exercise.format('one')}</example>{exercise.format('two')}"
    (tmp_path / "a.cnxml").write_text(f"<document><title>T</title><content>{content}</content></document>")
    call_command("import_reading", tmp_path / "a.cnxml", "--dry-run")
    sentences = set(json.loads(capsys.readouterr().out)["sections"][0]["sentences"])
    assert {"Ask one.", "Tell one.", "Ask two."} <= sentences and "Tell two." not in sentences


@pytest.mark.parametrize(("book", "questions"), [("biology-2e", 22), ("college-physics", 9)])
def test_a_real_book_imports_and_can_be_edited(classroom, shared_data, tmp_path, book, questions):
    archive = shutil.make_archive(tmp_path / book, "zip", shared_data / "textbooks" / book)
    found = upload(classroom, f"{book}.zip", (tmp_path / archive).read_bytes())
    choose(classroom, found, range(len(found.outline)))
    assert QuestionLink.objects.count() == questions
    longest = Reading.objects.order_by("words").last()
    assert "Creative Commons" in longest.licence or "creativecommons" in longest.licence
    classroom.teacher.post("edit_reading", longest.pk, title="Retitled", text=longest.source)
    edited = Reading.objects.get(title="Retitled")
    assert (edited.version, edited.html.count(" src=")) == (1, longest.html.count(" src="))
