"""The reports count each student once, and compare the same students."""

from pytest_django.asserts import assertContains

from highlights.models import Reading
from highlights.predictions.history import History
from highlights.quizzes.later import schedule_later_quiz
from highlights.readings.importing import save_pasted
from peerlight.courses.assignments.arranging import add_questions
from peerlight.courses.models import Assignment, Member, QuestionVersion
from peerlight.courses.privacy.personal import personal_data
from peerlight.courses.questions.editing import EarlierAnswers, Intent
from peerlight.courses.questions.saving import ChoiceDraft, QuestionDraft, save_question


def test_opening_a_reading_counts_without_an_assignment(classroom):
    reading = Reading(course=classroom.course, title="Ice", is_open=True)
    save_pasted(reading, "Ice floats.")
    by_page, by_api, leaver, _ = (classroom.enrol() for _ in range(4))
    for person in (by_page, by_page, leaver, classroom.teacher):
        person.get("reading", reading.pk)
    by_api.get("api_reading", reading.pk)
    Member.objects.filter(pk=leaver.member.pk).update(is_active=False)
    assertContains(classroom.teacher.get("reading_report", reading.pk), "<dd>2 of 3</dd>")
    assert classroom.teacher.get("api_reading_report", reading.pk).json()["readers"] == 2
    assertContains(classroom.teacher.get("student_history", by_page.member.pk), "In progress")
    assert [each["reading"] for each in personal_data(by_page.member)["readings_opened"]] == ["Ice"]


def test_a_later_quiz_is_compared_on_the_students_who_answered_both_times(lesson):
    again = schedule_later_quiz(lesson.assignment, 1).live_activities()[0]
    Assignment.objects.update(opens_at=None)
    for first, later in [(True, True), (False, False), (False, None), (None, True)]:
        student = lesson.room.enrol()
        for quiz, is_right in ((lesson.quizzes[0], first), (again, later)):
            if is_right is not None:
                lesson.answer(student, quiz, correctly=is_right)
    row = lesson.room.teacher.get("api_reading_report", lesson.reading.pk).json()["questions"][0]
    assert (row["first"], row["later"]) == ({"right": 1, "answered": 3}, {"right": 2, "answered": 3})
    assert row["retention"] == {"students": 2, "first": 1, "later": 1}
    page = lesson.room.teacher.get("reading_report", lesson.reading.pk)
    assertContains(page, "Of the 2 who answered both times: 1 right at first, 1 later")


def test_of_two_askings_the_answer_given_first_counts_and_each_report_keeps_to_its_own(lesson):
    student, quiz = lesson.room.enrol(), lesson.quizzes[0]
    (again,) = add_questions(lesson.room.assignment, [quiz.asked], "quiz")
    student.get("quiz", quiz.pk)
    lesson.answer(student, again, correctly=False)
    lesson.answer(student, quiz, correctly=True)
    history, pk = History(lesson.room.course.pk), student.member.pk
    assert [each.correct for each in history.answered()] == [False]
    assert history.outcomes[0][quiz.question_id] == {pk: False}
    assert history.totals([pk], without_reading=0) == {pk: (0, 1)}
    for asking, counts in ((quiz, [0, 1]), (again, [1, 0])):
        assert [row["students"] for row in lesson.room.teacher.get("api_quiz_report", asking.pk).json()] == counts


def test_answers_that_all_got_credit_say_nothing_about_comprehension(lesson):
    student = lesson.room.enrol()
    lesson.answer(student, lesson.quizzes[0], correctly=False)
    QuestionVersion.objects.filter(question=lesson.quizzes[0].asked).update(marking="all")
    assert list(History(lesson.room.course.pk).answered()) == []


def test_a_quiz_report_keeps_answers_under_the_choices_that_were_offered(lesson):
    teacher, quiz = lesson.room.teacher, lesson.quizzes[0]
    for is_right in [True] * 5 + [False] * 3:
        lesson.answer(lesson.room.enrol(), quiz, correctly=is_right)
    draft = QuestionDraft("Why does wood float?", [ChoiceDraft("It is light", is_correct=True), ChoiceDraft("Sap")])
    quiz.question = save_question(quiz.asked, draft, Intent(EarlierAnswers.NEW_MEANING))

    def students(**query):
        return [row["students"] for row in teacher.get("api_quiz_report", quiz.pk, **query).json()]

    assert (students(), students(version=2)) == ([3, 5], [0, 0])
    lesson.answer(lesson.room.enrol(), quiz, correctly=True)
    assert (students(), students(version=1)) == ([1, 0], [3, 5])
    assert teacher.get("api_quiz_report", quiz.pk, version=3).status_code == 404
    for text in ("<dd>1</dd>", "<dd>100%</dd>", "the answers to version 1", "<dd>8</dd>", "<dd>63%</dd>"):
        assertContains(teacher.get("quiz_report", quiz.pk), text)
