import pytest
from pytest_django.asserts import assertContains, assertNotContains

from tests.classroom import RIGHT_TEXTS, WRONG_TEXTS
from tests.peerlight.courses.term import update
from tmpi_curation.models import Explanation
from tmpi_curation.models.moderation import Flag
from tmpi_curation.moderation.flags import DISMISSALS_TO_LOSE_TRUST, MAX_OPEN_REPORTS


@pytest.fixture
def target(classroom):
    return classroom.seed()[1].explanation


def reviewer(classroom):
    return classroom.answered(classroom.right, RIGHT_TEXTS[1], shared=False)


def report(student, explanation):
    position = student.shown().get(explanation=explanation).position
    return student.post("flag", student.room.activity.pk, position, reason="offensive")


def earlier_reports(student, count, outcome):
    for _ in range(count):
        other = Explanation.objects.create(question=student.room.question, origin="sample")
        Flag.objects.create(explanation=other, reporter=student.member, reason="offensive", outcome=outcome)


def test_one_student_cannot_bury_a_peer_but_three_pause_it_until_a_teacher_decides(classroom, target):
    first, second, third, bystander = (reviewer(classroom) for _ in range(4))
    for student in (first, first, first, second):
        assertNotContains(report(student, target), target.text)
    assertContains(bystander.page(), target.text)
    report(third, target)
    assertNotContains(bystander.page(), target.text)
    assertContains(classroom.teacher.get("moderation"), "Reported: It is offensive", count=3)

    assertContains(
        classroom.teacher.post("moderation", decision="approved", explanation=[target.pk]), "Nothing is waiting"
    )
    assertContains(bystander.page(), target.text)


def test_a_student_with_dismissed_reports_no_longer_helps_to_pause(classroom, target):
    students = [reviewer(classroom) for _ in range(4)]
    earlier_reports(students[0], DISMISSALS_TO_LOSE_TRUST, "dismissed")
    for student in students[:3]:
        report(student, target)
    assertContains(students[3].page(), target.text)


def test_one_student_cannot_flood_the_queue(classroom, target):
    student = reviewer(classroom)
    earlier_reports(student, MAX_OPEN_REPORTS, "")
    assertContains(report(student, target), "earlier reports")
    assert not target.flags.exists()
    Explanation.objects.filter(flags__reporter=student.member).update(is_shared=False)
    assertContains(report(student, target), "Thank you")


def test_a_hidden_explanation_can_be_found_and_shown_again(classroom, target):
    assertContains(classroom.teacher.post("moderation", decision="hidden"), "Tick some explanations first")
    assertNotContains(classroom.teacher.post("moderation", decision="hidden", explanation=[target.pk]), target.text)
    assertContains(classroom.teacher.get("moderation", show="hidden"), target.text)


def test_the_queue_gives_the_reason_and_a_teacher_can_overrule_screening(classroom):
    thin = classroom.answered(classroom.right, "idk").explanation
    classroom.answered(classroom.right, "")
    classroom.work()
    page = classroom.teacher.get("moderation", show="withheld")
    assertContains(page, "Withheld: Gives up")
    assertContains(page, "Waiting (0)")
    assertContains(page, "Withheld (1)")
    classroom.teacher.post("moderation", decision="approved", explanation=[thin.pk, "x"])
    classroom.work()
    assertContains(classroom.enrol().answer(classroom.wrong, WRONG_TEXTS[0]), "idk")


def test_a_comment_reaches_its_author_alone(classroom):
    author, other = (
        classroom.answered(classroom.right, RIGHT_TEXTS[0]),
        classroom.answered(classroom.wrong, WRONG_TEXTS[0]),
    )
    author.act("finish"), other.act("finish")
    classroom.teacher.post("comment", author.explanation.pk, text="Nicely <b>put</b>.")
    assertContains(author.get("course"), "has commented")
    assertContains(author.page(), "Nicely &lt;b&gt;put")
    assertNotContains(author.get("course"), "has commented")
    assertNotContains(other.page(), "Nicely")


def test_showing_keeps_a_pin_and_only_unpinning_lifts_it(classroom, target):
    classroom.teacher.post("decide", target.pk, decision="pinned")
    report(reviewer(classroom), target)
    classroom.teacher.post("moderation", decision="approved", explanation=[target.pk])
    assert (Explanation.objects.get(pk=target.pk).decision, target.flags.get().outcome) == ("pinned", "dismissed")
    assertContains(classroom.teacher.get("explanations", classroom.question.pk), 'value="unpinned">Unpin')
    classroom.teacher.post("decide", target.pk, decision="unpinned")
    assert Explanation.objects.get(pk=target.pk).decision == "approved"


def places_showing(student, text):
    responses = {
        "course": student.get("course").text.replace("has commented", text),
        "download": student.get("download_my_data").text,
        "api": student.api("get", "api_peer_state", student.room.activity.pk).text,
        "page": student.page().text,
    }
    return [name for name, body in responses.items() if text in body]


@pytest.mark.parametrize("text", [RIGHT_TEXTS[0], ""])
@pytest.mark.parametrize("has_finished", [False, True])
def test_a_comment_shows_before_finishing_and_on_a_blank_explanation(classroom, text, has_finished):
    author = classroom.answered(classroom.right, text)
    if has_finished:
        author.act("finish")
    assertContains(classroom.teacher.post("comment", author.explanation.pk, text="Say more."), "the next time")
    assert places_showing(author, "Say more.") == ["course", "download", "api", "page"]


@pytest.mark.parametrize("release", ["finish", "reveal"])
def test_a_comment_waits_while_it_could_give_away_a_key_and_the_teacher_is_told(classroom, release):
    update(classroom, reveal="not-yet")
    author = classroom.answered(classroom.wrong, WRONG_TEXTS[0])
    sent = classroom.teacher.api("post", "api_comments", author.explanation.pk, text="It is B.")
    assert "once they finish" in sent.json()["delivery"]
    assertContains(classroom.teacher.get("comment", author.explanation.pk), "once they finish")
    assert places_showing(author, "It is B.") == []
    if release == "finish":
        author.client.post(classroom.activity.get_absolute_url(), {"action": "finish"})
    else:
        update(classroom, reveal="finishing")
    assert places_showing(author, "It is B.") == ["course", "download", "api", "page"]


def test_a_teacher_is_told_when_a_comment_cannot_arrive(classroom, target):
    update(classroom, is_published=False)
    assertContains(classroom.teacher.get("comment", target.pk), "cannot open this question")
    classroom.teacher.post("change_member", target.author_id, action="remove")
    assertContains(classroom.teacher.get("comment", target.pk), "no longer a student")
