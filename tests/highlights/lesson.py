"""A reading with two quiz questions, assigned in a classroom."""

from uuid import uuid4

from highlights import kinds
from highlights.models import Reading
from highlights.readings.assigning import assign_readings
from highlights.readings.importing import save_pasted
from peerlight.courses.models import Assignment
from peerlight.jobs.running import run_waiting_jobs

ICE = "Ice floats because it is less dense than liquid water."
TIDES = "The gravity of the Moon raises the ocean's tides."
BEES = "Bees carry pollen from one flower to the next."
BODY = f"""\
{BEES} Granite is a coarse rock. Owls hunt at night.

{ICE} Copper conducts electricity well. Bread rises in a warm kitchen.

Violins have four strings. {TIDES} Chess is played on a board of squares.
"""
TEXT = f"""{BODY}
Why does ice float on water?
A. It is colder
B. It is less dense than water
Answer: B. Its molecules sit further apart.

What causes the tides of the ocean?
A. The Moon's gravity
B. The wind
Answer: A
"""
FAST_JOBS = [kind.name for kind in (kinds.STUDY_READING, kinds.PREDICT_STUDENT, kinds.PREDICT_COURSE)]


class Lesson:
    def __init__(self, room, text=TEXT):
        self.room = room
        self.reading = Reading(course=room.course, title="Nature")
        save_pasted(self.reading, text)
        self.assignment = Assignment.objects.create(course=room.course, title="Read about nature")
        assign_readings(self.assignment, [self.reading], "quiz")
        self.activity, *self.quizzes = self.assignment.live_activities()

    def place(self, words):
        start = self.reading.text.content.index(words)
        return {"version": self.reading.version, "start": start, "end": start + len(words)}

    def mark(self, student, words, key=None, **fields):
        """Returns the highlight's key."""
        key = key or uuid4()
        response = student.api("put", "api_highlight", self.reading.pk, key, **self.place(words), **fields)
        assert response.status_code == 200, response.content
        return key

    def unmark(self, student, key):
        assert student.api("delete", "api_highlight", self.reading.pk, key).status_code == 204

    def answer(self, student, quiz, *, correctly, **fields):
        question = quiz.asked
        choice = next(pk for pk in question.version.options if (pk in question.key) == correctly)
        return student.post("quiz", quiz.pk, version=question.version.number, choice=choice, **fields)

    def revise(self, text):
        response = self.room.teacher.post("edit_reading", self.reading.pk, title=self.reading.title, text=text)
        self.reading = Reading.objects.get(pk=self.reading.pk)
        return response

    def work(self):
        run_waiting_jobs(FAST_JOBS)
