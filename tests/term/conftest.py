import random

import pytest

from tests.term.acts import REASONS
from tests.term.checks import Term
from tests.term.model import Course, Student
from tests.term.site import START, Clock, Site


class Seeded(random.Random):
    """So that a sequence draws the same reviews when it is replayed."""

    def __init__(self, seed=0):
        super().__init__(seed)


@pytest.fixture
def term(db, monkeypatch, settings):
    """A teacher, three students, and homework of two questions whose first they have all answered."""
    settings.SESSION_COOKIE_AGE = settings.PEERLIGHT_WRITES_PER_MINUTE = 10**9
    monkeypatch.setattr("django.utils.timezone.datetime", Clock)
    monkeypatch.setattr(Clock, "moment", START)
    monkeypatch.setattr(random, "Random", Seeded)
    site = Site(["Student Xa", "Student Xb", "Student Xc"])
    term = Term(site, Course(START, [Student(member.pk, member.name) for member in site.students]))
    term.write_reading(REASONS)
    homework = term.assign([term.write_question(), term.write_question()], "peer")
    term.class_works(homework[0], [1, 2, 0])
    term.check()
    return term
