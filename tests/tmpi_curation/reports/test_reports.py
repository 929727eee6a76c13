import pytest
from hypothesis import given
from hypothesis import strategies as st
from pytest_django.asserts import assertContains

from peerlight.courses.questions.editing import Intent
from peerlight.courses.questions.saving import ChoiceDraft, QuestionDraft, save_question
from tests.classroom import EXPERT, RIGHT_TEXTS, STEM, WRONG_TEXTS
from tmpi_curation.counting.tallies import AnswerGroup
from tmpi_curation.models import CourseRanking, Pool, Reliability
from tmpi_curation.ranking.methods import METHODS
from tmpi_curation.reports.question.sankey import FLOW_HEIGHT, count_transitions, lay_out


def report(classroom):
    return classroom.teacher.api("get", "api_question_report", classroom.question.pk).json()


@pytest.fixture
def six_students(classroom):
    """One for each of the six transitions."""
    right, wrong = classroom.seed()
    students = [classroom.answered(classroom.right, text) for text in RIGHT_TEXTS[1:]]
    students += [
        classroom.answered(classroom.wrong, text) for text in (*WRONG_TEXTS[1:], "A heavy truck always wins a crash.")
    ]
    for student, pick in zip(students, [students[0], right, wrong, right, wrong, students[5]], strict=True):
        student.vote_for(pick)
    return students


def test_the_report_counts_the_six_transitions_before_and_after_a_refit(classroom, six_students):
    for _ in range(2):
        figures = report(classroom)
        assert [row["students"] for row in figures["transitions"]] == [1] * 6
        assert [(row["first"], row["second"]) for row in figures["choices"]] == [(3, 3), (3, 3), (0, 0)]
        classroom.work()
    page = classroom.teacher.get("question_report", classroom.question.pk)
    assertContains(page, "Chosen by 2 of the 6 who saw it", count=2)
    assertContains(page, "<path", count=6)
    assertContains(classroom.teacher.get("explanations", classroom.question.pk), "10–70% of readers", count=2)


def test_a_dropped_student_leaves_the_counts_and_can_come_back(classroom, six_students):
    for action, finished in [("remove", 5), ("restore", 6)]:
        classroom.teacher.post("change_member", six_students[1].member.pk, action=action)
        classroom.work()
        assert report(classroom)["finished"] == finished
        assert report(classroom)["best"][1]["explanations"][0]["times_shown"] == finished


@pytest.mark.parametrize("method", METHODS)
def test_a_course_can_choose_its_method(classroom, six_students, method):
    settings = {"title": "Mechanics", "discipline": "physics", "time_zone": "UTC", "method": method, "policy": "random"}
    classroom.teacher.post("course_settings", **settings)
    classroom.work()
    pool = Pool.objects.get()
    assert (pool.method, pool.shortlist["policy"]) == (method, "random")
    assert CourseRanking.objects.get().effects["own"] > 0
    assert Reliability.objects.count() == 6


def test_an_explanation_that_misleads_is_set_aside_until_a_teacher_decides(classroom):
    _, wrong = classroom.seed()
    for student in [classroom.answered(classroom.right, RIGHT_TEXTS[1], shared=False) for _ in range(8)]:
        student.vote_for(wrong)
    classroom.work()
    assertContains(
        classroom.teacher.get("question_report", classroom.question.pk), "It moved 8 of 8 off the right answer"
    )

    def is_offered():
        return (
            classroom.answered(classroom.right, RIGHT_TEXTS[2], shared=False)
            .shown()
            .filter(explanation=wrong.explanation)
            .exists()
        )

    assert not is_offered()
    classroom.teacher.api("put", "api_decision", wrong.explanation.pk, decision="approved")
    classroom.work()
    assert is_offered()


def test_a_pinned_explanation_is_shown_as_such(classroom):
    right, _ = classroom.seed()
    classroom.teacher.post("decide", right.explanation.pk, decision="pinned")
    classroom.work()
    assert (
        classroom.answered(classroom.wrong, WRONG_TEXTS[1]).shown().get(explanation=right.explanation).reason
        == "pinned"
    )


def test_a_fresh_start_sets_earlier_answers_and_explanations_aside(classroom, six_students):
    choices = [ChoiceDraft("The truck", is_correct=True), ChoiceDraft("Neither")]
    question = save_question(
        classroom.question, QuestionDraft("Which one accelerates less?", choices), Intent("new_meaning")
    )
    classroom.work()
    assert not classroom.answered(next(iter(question.version.options)), WRONG_TEXTS[0]).shown()
    assert [(each["version"], each["finished"]) for each in report(classroom)["askings"]] == [(1, 6), (2, 0)]
    earlier = six_students[0].page()
    for text in (STEM, EXPERT, "Right."):
        assertContains(earlier, text)


groups = st.builds(AnswerGroup, st.integers(1, 3), st.integers(1, 3), st.just(False), st.integers(1, 500))


@given(st.lists(groups, min_size=1), st.none() | st.sets(st.integers(1, 3)))
def test_the_diagram_loses_nobody_and_overlaps_nothing(groups, key):
    transitions = count_transitions(groups, key)
    sankey = lay_out(transitions)
    assert sum(source.students for source in sankey.sources) == sum(group.students for group in groups)
    assert sum(band.height for band in sankey.bands) == pytest.approx(FLOW_HEIGHT)
    for end in ("left", "right"):
        edge = 0
        for band in sorted(sankey.bands, key=lambda band: getattr(band, end)):
            assert getattr(band, end) >= edge - 1e-6
            edge = getattr(band, end) + band.height
        assert edge <= sankey.height
