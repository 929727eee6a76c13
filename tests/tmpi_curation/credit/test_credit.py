import csv
import io
from datetime import timedelta

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.utils import timezone
from pytest_django.asserts import assertContains, assertNotContains

from peerlight.courses.assignments.arranging import save_assignment
from peerlight.courses.copying.content import Copies, copy_content
from peerlight.courses.grading.grades import grade_assignment
from peerlight.courses.models import Activity, Assignment, AuditEntry, QuestionVersion
from tests.classroom import EXPERT, RIGHT_TEXTS, STEM, WRONG_TEXTS, Classroom

OWN_WORDS = "They push on each other, so neither can push more."


def percent(student):
    assignment = Assignment.objects.get(pk=student.room.assignment.pk)
    return grade_assignment(assignment, [student.member.pk])[student.member.pk].percent


def finished(room, choice, text):
    student = room.answered(choice, text)
    student.vote_for(student) if student.shown() else student.act("finish")
    return student


def rewrite(student, text):
    return student.post("peer_rewrite", student.room.activity.pk, rewritten_text=text)


def rule(room, credit, *students, **fields):
    ids = [student.explanation.attempt_id for student in students]
    return room.teacher.post("decide_credit", credit=credit, attempt=ids, **fields)


def change(room, **settings):
    assert room.teacher.api("patch", "api_assignment", room.assignment.pk, **settings).status_code == 200


def test_junk_keeps_only_the_marks_for_its_answer(classroom):
    right, wrong = classroom.right, classroom.wrong
    work = [(right, ""), (right, STEM), (wrong, "asdf"), (wrong, "idk"), (right, "F=ma so a=F/m"), (wrong, "质量更大")]
    assert [percent(finished(classroom, *each)) for each in work] == [50, 50, 0, 0, 100, 50]
    assert percent(classroom.answered(right, "asdf")) == 0
    assert percent(classroom.answered(right, "Inertia")) == 25


def test_the_student_is_told_before_sending_with_no_script(classroom):
    student = classroom.enrol()
    assertContains(student.page(), "Taking part needs a real attempt")
    assertContains(student.act("draft", text="asdf"), "You can send it, but it earns nothing")
    assert "earns nothing" in student.post("peer_draft", classroom.activity.pk, text="asdf").json()["nudge"]
    assert "earns nothing" in student.get("api_peer_state", classroom.activity.pk).json()["credit_warning"]
    assertNotContains(student.act("draft", text="asdf, or rather momentum"), "You can send it")
    assertContains(student.answer(classroom.right, "asdf, or"), "Rewrite it for the credit")
    assertContains(student.get("assignment", classroom.assignment.pk), "Not explained")


def test_a_rewrite_earns_it_unless_it_was_shown(classroom):
    classroom.seed()
    student = finished(classroom, classroom.right, "")
    for copied in (WRONG_TEXTS[0], f"I think {RIGHT_TEXTS[0]}", EXPERT, STEM, "idk"):
        assertContains(rewrite(student, copied), "does not earn the credit yet")
        assert percent(student) == 50
    assertContains(rewrite(student, OWN_WORDS), "Your rewrite counts")
    assert (percent(student), student.explanation.text, student.explanation.rewritten_text) == (100, "", OWN_WORDS)
    assertContains(rewrite(student, "From an older tab"), "From an older tab")
    assert student.explanation.rewritten_text == OWN_WORDS


def test_a_verdict_on_a_rewrite_tells_nothing_of_a_held_key(classroom):
    change(classroom, reveal="not-yet")
    student = finished(classroom, classroom.right, "")
    state = student.api("post", "api_peer_rewrite", classroom.activity.pk, rewritten_text=EXPERT).json()
    assert state["credit"] == {"credit": "rewritten", "is_earned": True, "why": "", "may_rewrite": False}


@pytest.mark.parametrize(("text", "expected"), [(OWN_WORDS, 100), (RIGHT_TEXTS[0], 50)])
def test_the_rewrite_that_comes_with_a_vote_is_judged_too(classroom, text, expected):
    change(classroom, allows_rewriting=True)
    classroom.seed()
    student = classroom.answered(classroom.right, "idk")
    student.act("vote", pick="own", rewritten_text=text)
    assert percent(student) == expected


def test_closing_ends_rewriting_and_more_time_reopens_it(classroom):
    student = finished(classroom, classroom.right, "asdf")
    change(classroom, due_at=timezone.now() - timedelta(days=1))
    assertNotContains(student.page(), "Rewrite it for the credit")
    assertContains(rewrite(student, OWN_WORDS), OWN_WORDS)
    assert percent(student) == 50
    classroom.assignment.extensions.create(member=student.member, due_at=timezone.now() + timedelta(days=1))
    rewrite(student, OWN_WORDS)
    assert percent(student) == 100


def test_no_later_change_takes_credit_away(classroom):
    explained = finished(classroom, classroom.right, OWN_WORDS)
    judged = finished(classroom, classroom.right, "asdf")
    change(classroom, requires_explanation=False)
    assertNotContains(classroom.enrol().page(), "Taking part needs")
    untold = finished(classroom, classroom.right, "asdf")
    assert percent(judged) == 100
    change(classroom, requires_explanation=True)
    QuestionVersion.objects.update(stem=OWN_WORDS)
    assert [percent(each) for each in (explained, judged, untold)] == [100, 50, 100]
    assert AuditEntry.objects.filter(subject="requires_explanation").count() == 2


def test_a_live_question_needs_no_explanation(classroom):
    Activity.objects.update(kind="live")
    classroom.teacher.api("put", "api_live_phase", classroom.activity.pk, phase="answer")
    assert percent(classroom.answered(classroom.right, "")) == 50


def test_teachers_rule_in_bulk_and_it_is_audited(classroom):
    first, second, third = (finished(classroom, classroom.right, text) for text in ("asdf", "", "banana"))
    assert [row[0].member for row in classroom.teacher.get("credit").context["rows"]] == [second.member, first.member]
    assertContains(rule(classroom, "granted", first, second, reason="A first week"), "granted for 2 answers")
    rule(classroom, "withheld", second, third)
    assert [percent(each) for each in (first, second, third)] == [100, 50, 50]
    assert list(second.member.audit_entries.values_list("kind", "before", "after", "reason", "actor")) == [
        ("withheld", True, False, "", classroom.teacher.member.pk),
        ("granted", False, True, "A first week", classroom.teacher.member.pk),
    ]
    assertContains(classroom.teacher.get("attempt", third.explanation.attempt_id), "Withheld by a teacher")
    listed = classroom.teacher.get("api_credit", credit="withheld").json()["results"]
    assert [row["text"] for row in listed] == ["banana", ""]
    rows = csv.DictReader(io.StringIO(classroom.teacher.get("api_export_answers", type="csv").getvalue().decode()))
    assert {row["Explanation"]: (row["Credit for explaining"], float(row["Points"])) for row in rows}["asdf"] == (
        "Granted by a teacher",
        1,
    )


def test_withholding_leaves_one_rewrite_and_the_teacher_the_last_word(classroom):
    student = finished(classroom, classroom.right, "banana")
    rule(classroom, "withheld", student)
    rewrite(student, "Banana!")
    assert percent(student) == 50
    rewrite(student, "apple")
    assert percent(student) == 100
    rule(classroom, "withheld", student)
    assertContains(rewrite(student, OWN_WORDS), "Please speak to them")
    assert percent(student) == 50


def test_an_older_list_cannot_withhold_from_a_rewrite_that_it_never_showed(classroom):
    student = finished(classroom, classroom.right, "asdf")
    (row,) = classroom.teacher.get("api_credit").json()["results"]
    rewrite(student, OWN_WORDS)
    assertContains(rule(classroom, "withheld", student, basis=row["basis"]), "nothing was changed")
    assert Classroom().teacher.api("post", "api_credit", attempts=[row["attempt"]], grants=False).status_code == 409
    assert percent(student) == 100


@pytest.mark.parametrize("is_older", [True, False])
def test_a_copy_takes_the_default_unless_a_teacher_chose(classroom, is_older):
    original = classroom.assignment
    original.requires_explanation, original.predates_explanation_rule = False, is_older
    copies = copy_content(Copies(classroom.course, Classroom().course), [save_assignment(original)])
    assert copies.assignments[original.pk].requires_explanation == is_older


def test_it_costs_a_student_no_query(classroom):
    def queries(text):
        student, answer = classroom.enrol(), {"version": 1, "choice": classroom.right, "text": text}
        student.page()
        with CaptureQueriesContext(connection) as captured:
            student.act("answer", **answer)
            student.act("finish")
            student.get("assignment", classroom.assignment.pk)
        return len(captured)

    queries("asdf")
    with_the_rule = [queries("asdf"), queries(OWN_WORDS)]
    change(classroom, requires_explanation=False)
    assert with_the_rule == [queries("asdf"), queries(OWN_WORDS)]


def test_only_what_needs_a_decision_is_waiting(classroom):
    for text in ("asdf", "idk", f"Great question! {OWN_WORDS}", "Forces match, you idiot"):
        classroom.answered(classroom.right, text)
    classroom.work()
    sizes = {name: size for name, _title, size in classroom.teacher.get("moderation").context["queues"]}
    assert (sizes["waiting"], sizes["withheld"]) == (1, 4)
    assert classroom.teacher.get("api_moderation", show="waiting").json()["count"] == 1
