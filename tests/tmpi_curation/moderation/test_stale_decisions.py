from pytest_django.asserts import assertContains

from tests.classroom import RIGHT_TEXTS
from tests.tabs import Tab
from tmpi_curation.moderation.decisions import decide


def test_an_older_page_does_not_put_back_what_was_hidden_since(classroom):
    student, teacher = classroom.answered(classroom.right, "Forces match, you idiot"), classroom.teacher
    classroom.answered(classroom.right, RIGHT_TEXTS[0])
    classroom.work()
    pk = student.explanation.pk
    queue, listing = Tab(teacher, "moderation"), Tab(teacher, "explanations", classroom.question.pk)
    (read,) = teacher.api("get", "api_moderation").json()["results"]
    decide([student.explanation], "hidden")
    assertContains(queue.press("Show to students", explanation=pk), "A newer decision")
    assertContains(listing.press("Show it"), "A newer decision")
    refused = teacher.api("put", "api_decision", pk, decision="approved", basis=read["basis"])
    assert (refused.status_code, student.explanation.decision) == (409, "hidden")
    listing.press("Unhide")
    assert student.explanation.decision == ""
