from importlib import import_module

import pytest
from django.apps import apps
from django.urls import reverse

from peerlight.courses.copying.next_term import roll_over
from tmpi_curation.models import Explanation
from tmpi_curation.models.records import showable


@pytest.fixture
def author(classroom):
    student = classroom.seed()[0]
    student.post("my_data", allows_reuse="on")
    return student


def carry(room, course, title):
    course = roll_over(course, room.teacher.member.user, title=title, carries_explanations=True)
    room.work()
    return course


@pytest.fixture
def terms(classroom, author):
    second = carry(classroom, classroom.course, "Second")
    return second, carry(classroom, carry(classroom, second, "Third"), "Fourth")


def shown_in():
    copies = Explanation.objects.filter(showable(), origin="earlier").order_by("pk")
    return list(copies.values_list("question__course__title", flat=True))


def test_copies_follow_consent_and_not_enrolment(classroom, author, terms):
    classroom.teacher.post("change_member", author.member.pk, action="remove")
    carry(classroom, terms[1], "Fifth")
    assert shown_in() == ["Second", "Third", "Fourth", "Fifth"]
    assert not Explanation.objects.filter(showable(), attempt__member=author.member).exists()


@pytest.mark.parametrize("how", ["page", "api", "unshare"])
def test_hiding_or_unsharing_reaches_every_later_term(classroom, author, terms, how):
    if how == "page":
        classroom.teacher.post("moderation", decision="hidden", explanation=[author.explanation.pk])
    elif how == "api":
        classroom.teacher.api("put", "api_decision", author.explanation.pk, decision="hidden")
    else:
        author.act("unshare")
    assert shown_in() == []


def test_hiding_a_copy_spares_the_original_and_other_courses_copies(classroom, author, terms):
    carry(classroom, classroom.course, "Evening class")
    copy = Explanation.objects.get(question__course=terms[0])
    classroom.teacher.client.post(reverse("peerlight:decide", args=[terms[0].pk, copy.pk]), {"decision": "hidden"})
    assert (shown_in(), author.explanation.decision) == (["Evening class"], "")


@pytest.mark.parametrize("was_hidden", [False, True])
def test_the_upgrade_links_earlier_copies(classroom, author, terms, was_hidden):
    links = list(Explanation.objects.order_by("pk").values_list("copied_from"))
    Explanation.objects.update(copied_from=None)
    Explanation.objects.filter(question__course=terms[0]).update(decision="hidden" if was_hidden else "")
    import_module("tmpi_curation.migrations.0003_link_earlier_copies").link_copies(apps, None)
    assert list(Explanation.objects.order_by("pk").values_list("copied_from")) == links
    assert shown_in() == ([] if was_hidden else ["Second", "Third", "Fourth"])
