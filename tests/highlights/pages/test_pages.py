"""A PDF from its upload to its students."""

from uuid import uuid4

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from pytest_django.asserts import assertContains, assertNotContains

from highlights.kinds import IMPORT_READING
from highlights.models import Highlight, Reading, Upload
from highlights.pages.storing import image_names, read_file, read_lines
from highlights.readings.importing import save_pasted
from peerlight.courses.copying.content import Copies, copy_content
from peerlight.courses.writes.locks import hold_course
from peerlight.jobs.running import run_waiting_jobs
from settings.operations.backups.archive import stored_files
from tests.classroom import Classroom
from tests.pdfs import Picture, Text, has_ink, lines, pdf

SIZE = (400, 120)
FIRST = lines(30, "Ice flaots on the water of a lake.", "Owls hunt by night.", "Bees carry pollen to flowers.")
LESSON = pdf(
    FIRST, lines(30, "Why is ice light?", "Answer: its cage is open."), lines(30, "Next week is secret."), size=SIZE
)


def send(room, data, *reading):
    room.teacher.post(
        "edit_reading" if reading else "new_reading", *reading, upload="", file=SimpleUploadedFile("Ice.pdf", data)
    )
    run_waiting_jobs([IMPORT_READING.name])
    return Upload.objects.latest("pk")


def confirm(room, upload, **choices):
    response = room.teacher.post("reading_upload", upload.pk, section=0, **choices)
    run_waiting_jobs([IMPORT_READING.name])
    upload.refresh_from_db()
    return response


def imported(room, data=LESSON, **choices):
    confirm(room, upload := send(room, data), **choices)
    Reading.objects.update(is_open=True)
    return Reading.objects.get(pk=upload.reading_ids[0])


def files_of(reading):
    return [name for page in reading.pages for name in (page["words"], *image_names(page["image"]))]


def assert_words_are_placed(reading):
    words = [word for page in reading.pages for line in read_lines(page) for word in line]
    assert [reading.text.content[word.start : word.start + len(word.text)] for word in words] == [
        word.text for word in words
    ]
    return " ".join(word.text for word in words)


def test_the_preview_names_the_answer_and_nothing_left_out_is_served(classroom):
    upload = send(classroom, LESSON)
    assertContains(classroom.teacher.get("reading_upload", upload.pk), "Page 2: “Answer: its cage is open.”")
    assertContains(confirm(classroom, upload, pages="1-7"), "whose pages go from 1 to 3")
    assert not Reading.objects.exists()
    confirm(classroom, upload, pages="1-2")
    Reading.objects.update(is_open=True)
    reading, student = Reading.objects.get(), classroom.enrol()
    assert ([page["number"] for page in reading.pages], upload.file.name) == ([1, 2], "")
    replies = [student.get("reading", reading.pk), student.get("reading", reading.pk, view="text")]
    replies += [
        student.api("get", "api_reading", reading.pk),
        *(student.get("reading_page_file", reading.pk, name) for name in files_of(reading)),
    ]
    for reply in replies:
        assert reply.status_code == 200 and b"cage" not in reply.content and b"secret" not in reply.content
    assert not has_ink(replies[-1].content, SIZE[0], (0, 35, *SIZE)) and has_ink(
        replies[-1].content, SIZE[0], (0, 0, 400, 35)
    )
    assert assert_words_are_placed(reading).endswith("flowers. Why is ice light?")


@pytest.mark.parametrize(("wish", "numbers", "is_shown"), [("page", [1, 3], False), ("keep", [1, 2, 3], True)])
def test_an_answer_can_take_its_page_with_it_or_stay(classroom, wish, numbers, is_shown):
    upload = send(classroom, LESSON)
    confirm(classroom, upload, **{f"answer-{upload.pdf_survey['answers'][0]['id']}": wish})
    reading = Reading.objects.get()
    assert ([page["number"] for page in reading.pages], "cage" in reading.html) == (numbers, is_shown)


def test_solutions_can_be_handed_out_on_purpose(classroom):
    upload = send(classroom, pdf([Text("Answer key", y=30, size=16), Text("1. Neon is a gas.", y=60)], size=SIZE))
    assertContains(classroom.teacher.get("reading_upload", upload.pk), "nothing left for students")
    confirm(classroom, upload, **{f"answer-{upload.pdf_survey['answers'][0]['id']}": "keep"})
    assert "Neon" in Reading.objects.get().html


def test_a_new_split_is_shown_before_anything_is_added(classroom):
    upload = send(
        classroom,
        pdf(*([Text(f"{n} Part", y=30, size=16), *lines(60, "Some words are here.")] for n in (1, 2)), size=(200, 200)),
    )
    confirm(classroom, upload, depth=1)
    assert (upload.state, [each["title"] for each in upload.outline]) == ("choosing", ["1 Part", "2 Part"])
    confirm(classroom, upload, depth=1)
    assert [(each.title, len(each.pages)) for each in Reading.objects.all()] == [("1 Part", 1)]


def test_the_api_takes_a_range_and_does_not_wait(classroom):
    data = {"file": SimpleUploadedFile("Ice.pdf", LESSON), "pages": "2"}
    started = classroom.teacher.client.post(classroom.url("api_reading_uploads"), data).json()
    run_waiting_jobs([IMPORT_READING.name])
    done = classroom.teacher.api("get", "api_reading_upload", started["id"]).json()
    assert (done["state"], done["pdf"]["answers"][0]["is_removed"]) == ("done", True)
    assert Reading.objects.get().text.content == "Why is ice light?"


def test_access_is_checked_on_every_request_for_a_file(classroom):
    reading, student = imported(classroom, pages="1"), classroom.enrol()
    url = classroom.url("reading_page_file", reading.pk, files_of(reading)[1])
    cached = {"If-None-Match": student.client.get(url)["ETag"]}
    again = student.client.get(url, headers=cached)
    assert (again.status_code, again["Cache-Control"]) == (304, "private, no-cache")
    other = imported(Classroom(), pages="3")
    assert student.get("reading_page_file", reading.pk, files_of(other)[1]).status_code == 404
    Reading.objects.update(is_open=False)
    assert student.client.get(url, headers=cached).status_code == 404


def test_the_pages_follow_an_edit_and_lose_a_deleted_sentence(classroom):
    reading, student = imported(classroom, pages="1"), classroom.enrol()
    before, owls = files_of(reading), (72, 36, 170, 45)
    assert has_ink(read_file(before[1]), SIZE[0], owls)
    save_pasted(reading, reading.source.replace("flaots", "floats well").replace("Owls hunt by night.", ""))
    assert (
        assert_words_are_placed(reading).replace(" well", "")
        == "Ice floats on the water of a lake. Bees carry pollen to flowers."
    )
    assert not any(has_ink(read_file(name), SIZE[0], owls) for name in files_of(reading)[1:])
    assert student.get("reading_page_file", reading.pk, before[1]).status_code == 404
    save_pasted(reading, "Something else altogether.")
    assert reading.pages == []


def test_a_deleted_row_leaves_the_crop_too_and_a_restored_revision_brings_its_pages(classroom):
    rows = [
        Text("Gas", y=30),
        Text("Mass", 200, 30),
        Text("Neon", y=44),
        Text("20", 200, 44),
        Text("Argon", y=58),
        Text("40", 200, 58),
    ]
    reading = imported(classroom, pdf([*rows, Text("These gases are inert.", y=100)], size=SIZE))
    pages = reading.pages
    assert "<img" in reading.html
    save_pasted(reading, reading.source.replace("<p>Neon 20</p>", ""))
    assert "<img" not in reading.html + reading.source and "Neon" not in assert_words_are_placed(reading)
    classroom.teacher.post("reading_revision", reading.pk, reading.revisions.get().pk)
    assert Reading.objects.get().pages == pages


def test_a_new_edition_keeps_highlights_and_backups_and_copies_have_the_pages(classroom):
    reading, student = Reading(course=classroom.course, title="Ice", is_open=True), classroom.enrol()
    save_pasted(reading, "Owls hunt by night.\n\nBees carry pollen to flowers.")
    student.api("put", "api_highlight", reading.pk, uuid4(), version=1, start=0, end=19)
    assertNotContains(student.get("reading", reading.pk), "pdf-pages")
    confirm(classroom, send(classroom, LESSON, reading.pk))
    reading, highlight = Reading.objects.get(), Highlight.objects.get()
    assert (len(reading.pages), reading.text.content[highlight.start : highlight.end]) == (3, "Owls hunt by night.")
    assert set(files_of(reading)) <= {path.rpartition("/")[2] for path in stored_files()}
    later = Classroom()
    with hold_course(later.course.pk):
        copy_content(Copies(classroom.course, later.course, is_whole_course=True))
    copy = later.course.readings.get()
    assert later.enrol().get("reading_page_file", copy.pk, files_of(reading)[1])["Content-Type"] == "image/webp"


def test_a_scan_is_shown_and_can_be_renamed(classroom):
    reading = imported(classroom, pdf([Picture()], [Picture()], size=SIZE))
    classroom.teacher.post("edit_reading", reading.pk, title="Old letters", is_open=True)
    page = classroom.enrol().get("reading", reading.pk, view="text")
    for expected in ("Old letters", "cannot be highlighted by sentence", 'id="page-2"'):
        assertContains(page, expected)
    assert classroom.teacher.get("reading_report", reading.pk).status_code == 200
