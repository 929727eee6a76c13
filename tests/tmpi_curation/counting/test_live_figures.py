from pytest_django.asserts import assertContains, assertNotContains

from tests.classroom import RIGHT_TEXTS, WRONG_TEXTS
from tests.tmpi_curation.counting.test_askings import columns, finishes, report, result
from tmpi_curation.models import AskingCount
from tmpi_curation.models.live import LiveRound


def go_live(room):
    room.teacher.post("ask_live", room.question.pk)
    room.activity = LiveRound.objects.get().activity


def move(room, phase):
    return room.teacher.post("live_console", room.activity.pk, phase=phase)


def drawn(page):
    return [(row.first, row.second) for row in page.context["tallies"]]


def test_the_console_follows_the_votes(classroom):
    go_live(classroom)
    right, wrong = classroom.seed()
    classroom.answered(classroom.wrong, WRONG_TEXTS[1])
    assertNotContains(classroom.teacher.get("live_console", classroom.activity.pk), "After review")
    assert drawn(move(classroom, "review")) == [(2, 2), (1, 1), (0, 0)]
    wrong.page(), wrong.vote_for(right)
    console = classroom.teacher.get("live_console", classroom.activity.pk)
    assertContains(console, "counts with their first answer")
    assert drawn(console) == drawn(move(classroom, "results")) == [(2, 1), (1, 2), (0, 0)]


def test_phones_projector_and_report_show_the_round_alone(classroom):
    finishes(classroom, classroom.wrong), finishes(classroom, classroom.wrong)
    go_live(classroom)
    students = [classroom.answered(classroom.right, text) for text in RIGHT_TEXTS[:3]]
    console = move(classroom, "results")
    expected = [(0, 0), (3, 3), (0, 0)]
    assert columns(result(students[0], classroom.activity)) == columns(report(classroom)) == expected
    assert drawn(classroom.teacher.get("live_projector")) == drawn(console) == expected
    assertContains(console, f'?activity={classroom.activity.pk}"')
    # Every phone asks at once, before any job has run.
    assert [row[3] for row in AskingCount.objects.get(activity=classroom.activity).groups] == [3]
