"""Sequences that the state machine found, kept as plain tests."""


def test_the_lms_gets_a_grade_that_changed_while_its_student_was_away(term):
    (homework,), student = term.course.assignments, term.course.students[0]
    term.unenrol_or_bring_back(student)
    term.rekey(term.course.questions[0], 1)
    term.check()
    assert term.site.outbox()[homework.id, student.id] == 25
    term.unenrol_or_bring_back(student)
    term.check()
    assert term.site.outbox()[homework.id, student.id] == 50


def test_a_refused_answer_becomes_the_draft_and_a_rival_text_stays(term):
    asking, student = term.course.askings[1], term.course.students[0]
    term.draft(asking, student, "types")
    shown = term.state(asking, student)
    term.fix_typo(asking.question, 0)
    term.answer(asking, student, 0, shown)
    assert student not in asking.answers
    term.check_everything()
    term.close(asking.assignment, student)
    term.answer_too_late(asking, student)
    term.check_everything()
