"""Sequences in which the state machine found a fault."""


def test_the_lms_gets_a_grade_that_changed_while_its_student_was_away(term):
    (homework,), student = term.course.assignments, term.course.students[0]
    term.unenrol_or_bring_back(student)
    term.rekey(term.course.questions[0], 1)
    term.check()
    assert term.site.outbox()[homework.id, student.id] == 25
    term.unenrol_or_bring_back(student)
    term.check()
    assert term.site.outbox()[homework.id, student.id] == 50
