"""Requests made ready for a race. Each has a browser of its own, and asks the database nothing until it is sent."""

from functools import partial

from django.urls import reverse

from peerlight.courses.models import Attempt
from tests.classroom import RIGHT_TEXTS, make_user, signed_in

TEXT = RIGHT_TEXTS[1]


def call(person, method, name, /, *args, headers=None, **data):
    send = getattr(signed_in(person.member.user), method)
    return partial(send, person.room.url(name, *args), data, content_type="application/json", headers=headers)


def post(person, name, /, *args, follow=False, **data):
    return partial(signed_in(person.member.user).post, person.room.url(name, *args), data, follow=follow)


def look(student):
    return partial(signed_in(student.member.user).get, student.room.url("peer_question", student.room.activity.pk))


def answer(student, choice, text=TEXT):
    fields = {"version": 1, "choice": choice, "text": text, "is_shared": True}
    return call(student, "post", "api_peer_answer", student.room.activity.pk, **fields)


def answer_on_page(student, choice, **options):
    fields = {"action": "answer", "version": 1, "choice": choice, "text": TEXT, "is_shared": True}
    return post(student, "peer_question", student.room.activity.pk, **fields, **options)


def reviewing(room):
    """A student who answered wrongly, and has been shown the right explanation of `room.author`."""
    student = room.answered(room.other, "The car pushes back harder because it is stiffer.")
    student.page()
    return student


def vote(student):
    position = student.shown().get(explanation=student.room.author.explanation).position
    return call(student, "post", "api_peer_vote", student.room.activity.pk, position=position)


def edit(room, **fields):
    return call(room.teacher, "patch", "api_question", room.question.pk, **fields)


def erase(student, **data):
    admin = signed_in(make_user(is_superuser=True))
    return partial(admin.post, reverse("peerlight:erase_student", args=[student.member.pk]), data)


def attempt_of(student):
    return Attempt.objects.filter(member=student.member.pk, activity=student.room.activity).first()


def has_answered(student):
    return bool((attempt := attempt_of(student)) and attempt.answered_at)
