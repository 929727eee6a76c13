import pytest
from django.urls import reverse
from pytest_django.asserts import assertContains, assertNotContains

from peerlight.courses.copying.next_term import roll_over
from peerlight.courses.models import Member
from tests.classroom import RIGHT_TEXTS
from tmpi_curation.models import Explanation


@pytest.fixture
def student(classroom):
    student = classroom.seed()[0]
    student.post("my_data", allows_reuse="on", allows_research="on")
    roll_over(classroom.course, classroom.teacher.member.user, title="Winter", carries_explanations=True)
    return student


def assert_withdrawn(student):
    member = Member.objects.get(pk=student.member.pk)
    assert not (member.allows_reuse or member.allows_research)
    assert Explanation.objects.get(question__course__title="Winter").text == ""


@pytest.mark.parametrize("change", ["remove", "assistant"])
@pytest.mark.parametrize("by_api", [False, True])
def test_a_former_student_finds_their_data_and_withdraws(classroom, student, change, by_api):
    classroom.teacher.post("change_member", student.member.pk, action=change)
    if by_api:
        (place,) = student.client.get(reverse("peerlight:api_places_with_data")).json()["results"]
        assert place["course"] == classroom.course.pk
        assert student.api("get", "api_my_data").json()["explanations"][0]["text"] == RIGHT_TEXTS[0]
        student.api("put", "api_consent", allows_reuse=False, allows_research=False)
    else:
        assertContains(student.client.get(reverse("peerlight:home")), classroom.url("my_data"))
        assert student.get("download_my_data").json()["explanations"][0]["text"] == RIGHT_TEXTS[0]
        assertContains(student.post("my_data"), "Your choices are saved")
    assert_withdrawn(student)


def test_a_removed_students_page_links_to_nothing_that_is_closed_to_them(classroom, student):
    classroom.teacher.post("change_member", student.member.pk, action="remove")
    assertNotContains(student.get("my_data"), f'href="{classroom.url("course")}"')


def test_a_teacher_withdraws_for_a_student_who_cannot_get_in(classroom, student):
    assertContains(classroom.teacher.get("member", student.member.pk), "Withdraw their consents")
    assertNotContains(classroom.teacher.post("withdraw_consents", student.member.pk), "Withdraw their consents")
    assert_withdrawn(student)
