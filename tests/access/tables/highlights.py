from uuid import uuid4

from highlights.models import Upload
from highlights.readings.importing import new_reading, save_section
from peerlight.formats.documents.recognition import read_upload
from tests.access.rows import MEMBERS, STAFF, STUDENTS, TEACHERS, Row
from tests.highlights.lesson import Lesson
from tests.pdfs import Picture, pdf


def rows(room):
    lesson = Lesson(room)
    reading, assigned, quiz = (lesson.reading.pk,), (lesson.activity.pk,), (lesson.quizzes[0].pk,)
    assignment, question, highlight = (lesson.assignment.pk,), (room.question.pk,), (lesson.reading.pk, uuid4())
    upload = (Upload.objects.create(course=room.course, name="book.zip", state="done").pk,)
    lesson.revise(lesson.reading.source + "\nA last line.")
    passage, revision = (*reading, 1), (*reading, lesson.reading.revisions.get().pk)
    scan = new_reading(room.course, section := read_upload("scan.pdf", pdf([Picture()], size=(600, 100))).sections[0])
    scan.is_open = True
    save_section(scan, section)
    table = {
        "reading_page_file": Row(MEMBERS, (scan.pk, scan.pages[0]["words"])),
        "readings": Row(MEMBERS),
        "new_reading": Row(TEACHERS),
        "reading_upload": Row(TEACHERS, upload),
        "assign_readings": Row(TEACHERS),
        "reading_evaluation": Row(STAFF),
        "my_highlights": Row(STUDENTS),
        "assigned_reading": Row(MEMBERS, assigned),
        "assigned_report": Row(STAFF, assigned, statuses=(302,)),
        "reading": Row(MEMBERS, reading),
        "edit_reading": Row(TEACHERS, reading),
        "edit_passage": Row(TEACHERS, passage),
        "reading_revision": Row(TEACHERS, revision),
        "api_passages": Row(TEACHERS, reading),
        "api_passage": Row(TEACHERS, passage, "put", (409,), {"text": "It was pasted."}),
        "api_reading_revisions": Row(TEACHERS, reading),
        "api_reading_revision": Row(TEACHERS, revision),
        "archive_reading": Row(TEACHERS, reading, "post", (302,), {"restore": ""}),
        "reading_questions": Row(TEACHERS, reading),
        "reading_report": Row(STAFF, reading),
        "quiz": Row(MEMBERS, quiz),
        "quiz_report": Row(STAFF, quiz),
        "look_again": Row(STUDENTS, quiz, statuses=(302,)),
        "add_readings": Row(TEACHERS, assignment),
        "later_quiz": Row(TEACHERS, assignment, "post", (302,)),
        "question_section": Row(TEACHERS, question, "post", (302,)),
        "api_readings": Row(MEMBERS),
        "api_reading_uploads": Row(TEACHERS, (), "post", (400, 415)),
        "api_reading_upload": Row(TEACHERS, upload),
        "api_reading_evaluation": Row(STAFF),
        "api_assigned_reading": Row(STUDENTS, assigned),
        "api_reading": Row(MEMBERS, reading),
        "api_reading_report": Row(STAFF, reading),
        "api_highlights": Row(STUDENTS, reading),
        "api_highlight": Row(STUDENTS, highlight, "put", data={"version": 1, "start": 0, "end": 4}),
        "api_quiz": Row(STUDENTS, quiz),
        "api_quiz_report": Row(STAFF, quiz),
        "api_look_again": Row(STUDENTS, quiz),
        "api_question_reading": Row(TEACHERS, question, "put", data={"reading": None}),
    }
    return {f"peerlight:{name}": row for name, row in table.items()}
