"""A small course for tests, with students who work through the real pages."""

from itertools import count

from django.contrib.auth.models import User
from django.test import Client
from django.urls import reverse

from peerlight.courses.assignments.arranging import add_questions
from peerlight.courses.course.saving import start_course
from peerlight.courses.models import Assignment, Course, Member, Question, Role
from peerlight.courses.questions.saving import ChoiceDraft, QuestionDraft, save_question
from peerlight.jobs.running import run_waiting_jobs
from tmpi_curation.kinds import REFIT_COURSE, REFIT_QUESTION
from tmpi_curation.models import Explanation, Shown

STEM = "A truck hits a parked car. Which one pushes harder on the other?"
EXPERT = "Both forces belong to one interaction."
RIGHT_TEXTS = [
    "Newton's third law says that the two forces in a collision are equal and opposite.",
    "The car accelerates more because its mass is smaller, but the force on each is the same.",
    "Whatever momentum the car gains the truck loses in the same time, so the forces match.",
    "A spring between the bumpers would be squeezed by one amount, so both push equally.",
]
WRONG_TEXTS = [
    "The truck has far more mass, and force is mass times acceleration.",
    "The car ends up crushed while the truck is fine, so the truck must push harder.",
    "Only the truck is moving before the crash, so it brings the bigger force.",
]
_numbers = count(1)


def make_user(**fields):
    return User.objects.create(username=f"person{next(_numbers)}@example.org", **fields)


def signed_in(user):
    client = Client()
    client.force_login(user, "settings.backends.AccountBackend")
    return client


class Person:
    def __init__(self, room, member):
        self.room, self.member, self.client = room, member, signed_in(member.user)

    def get(self, name, *args, **query):
        return self.client.get(self.room.url(name, *args), query)

    def post(self, name, *args, **data):
        return self.client.post(self.room.url(name, *args), data, follow=True)

    def api(self, method, name, *args, **data):
        send = getattr(self.client, method)
        return send(self.room.url(name, *args), data or None, content_type="application/json")

    def page(self):
        return self.get("peer_question", self.room.activity.pk)

    def act(self, action, **data):
        return self.post("peer_question", self.room.activity.pk, action=action, **data)

    def answer(self, choice, text, shared=True):
        version = Question.objects.get(pk=self.room.question.pk).version.number
        return self.act("answer", version=version, choice=choice, text=text, is_shared=shared)

    def vote_for(self, other):
        pick = "own" if other is self else self.shown().get(explanation=other.explanation).position
        return self.act("vote", pick=pick)

    def shown(self):
        return Shown.objects.filter(review__own__author=self.member, review__own__question=self.room.question)

    @property
    def explanation(self):
        return Explanation.objects.get(author=self.member, question=self.room.question)


class Classroom:
    """A teacher, and one assignment of one question whose choices are `wrong`, `right` and `other`."""

    def __init__(self):
        teacher = start_course(Course(title="Mechanics"), make_user())
        self.course = teacher.course
        self.teacher = Person(self, teacher)
        self.assignment = Assignment.objects.create(course=self.course, title="Week 1")
        choices = [ChoiceDraft("The truck"), ChoiceDraft("Neither", is_correct=True), ChoiceDraft("The car")]
        self.question = save_question(Question(course=self.course), QuestionDraft(STEM, choices, EXPERT))
        self.wrong, self.right, self.other = self.question.version.options
        (self.activity,) = add_questions(self.assignment, [self.question], "peer")

    def url(self, name, *args):
        return reverse(f"peerlight:{name}", args=[self.course.pk, *args])

    def enrol(self, role=Role.STUDENT, name=None):
        user = make_user()
        return Person(
            self, Member.objects.create(course=self.course, user=user, name=name or f"Learner {user.pk}", role=role)
        )

    def answered(self, choice, text, **options):
        student = self.enrol()
        student.answer(choice, text, **options)
        return student

    def seed(self):
        """Two students, right then wrong, whose explanations are ready to be shown."""
        students = self.answered(self.right, RIGHT_TEXTS[0]), self.answered(self.wrong, WRONG_TEXTS[0])
        self.work()
        return students

    def work(self):
        run_waiting_jobs([REFIT_QUESTION.name, REFIT_COURSE.name])
