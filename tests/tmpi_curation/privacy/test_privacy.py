import io
import zipfile
from collections import Counter
from datetime import datetime
from zoneinfo import ZoneInfo

import pytest
from django.contrib.auth.models import User
from django.core.management import call_command
from django.urls import reverse

from benchmarks.courses import build_course
from peerlight.courses.grading.grades import grade_assignment
from peerlight.courses.models import Assignment, Course, Member
from peerlight.formats.vote_sets import VoteSet
from tests.classroom import RIGHT_TEXTS, WRONG_TEXTS, make_user, signed_in
from tmpi_curation.models import Explanation
from tmpi_curation.vote_sets.exporting import vote_set


@pytest.fixture
def trio(classroom):
    """The third was won over by the first, who stuck to their own."""
    right, wrong = classroom.seed()
    voter = classroom.answered(classroom.wrong, WRONG_TEXTS[1])
    voter.vote_for(right)
    right.page()
    right.vote_for(right)
    classroom.work()
    return right, wrong, voter


def everything_stored():
    dump = io.StringIO()
    call_command("dumpdata", stdout=dump)
    return dump.getvalue()


def test_erasure_leaves_no_trace_and_no_other_grade_changed(classroom, trio):
    right, _, voter = trio
    before = grade_assignment(classroom.assignment)[voter.member.pk]
    traces = ["equal and opposite", f'"{right.member.name}"', right.member.user.username]
    assert all(trace in everything_stored() for trace in traces)
    signed_in(make_user(is_superuser=True)).post(
        reverse("peerlight:erase_student", args=[right.member.pk]), {"with_account": "on"}
    )
    classroom.work()
    assert not any(trace in everything_stored() for trace in traces)
    assert not User.objects.filter(pk=right.member.user_id).exists()
    assert grade_assignment(classroom.assignment)[voter.member.pk] == before
    assert "it paid off" in voter.page().text
    assert classroom.teacher.api("get", "api_question_report", classroom.question.pk).json()["finished"] == 1


def test_a_student_downloads_their_own_work_and_nobody_elses(trio):
    download = trio[2].get("download_my_data")
    assert download.json()["attempts"][0]["final_answer"] == "Neither"
    assert download.json()["explanations"][0]["text"] == WRONG_TEXTS[1]
    assert "equal and opposite" not in download.text


def test_the_research_export_holds_only_those_who_agreed_and_reads_as_a_vote_set(classroom, trio, tmp_path):
    right, _, voter = trio
    for student in (right, voter):
        student.post("my_data", allows_research="on")
    zipfile.ZipFile(io.BytesIO(classroom.teacher.get("research_export").getvalue())).extractall(tmp_path)
    votes = VoteSet(tmp_path / "votes")
    texts = {text.id: text.text for text in votes.texts}
    assert set(texts.values()) == {RIGHT_TEXTS[0], WRONG_TEXTS[1]}
    assert [(texts[r.chosen], len(r.shown), r.transition) for r in votes.reviews] == [(RIGHT_TEXTS[0], 1, "wr")]
    assert not any(
        "Learner" in path.read_text() or "example.org" in path.read_text() for path in tmp_path.rglob("*.csv")
    )


def test_a_research_export_stays_whole_when_the_class_changes_while_it_is_sent(classroom, trio):
    wrong = trio[1]
    Explanation.objects.filter(author=wrong.member).update(verdict=Explanation.Verdict.PENDING)
    texts, reviews, _ = vote_set(classroom.course, {each.member.pk: f"p{n}" for n, each in enumerate(trio)}).values()
    given = {row[1] for row in texts}
    Explanation.objects.update(verdict=Explanation.Verdict.PASSED)
    named = {text for row in list(reviews)[1:] for text in row[2:5]}
    assert named and named <= given


def test_next_term_keeps_the_clock_and_only_explanations_whose_authors_still_agree(classroom, trio):
    right, toronto = trio[0], ZoneInfo("America/Toronto")
    Course.objects.update(time_zone=toronto.key)
    Assignment.objects.update(due_at=datetime(2030, 9, 10, 23, tzinfo=toronto))
    right.post("my_data", allows_reuse="on")
    classroom.teacher.post("rollover", title="Winter", starts_on="2031-01-14", carries_explanations="on")
    winter = Course.objects.get(title="Winter")
    assert winter.assignments.get().due_at == datetime(2031, 1, 14, 23, tzinfo=toronto)
    carried = Explanation.objects.get(question__course=winter)
    assert (carried.text, carried.choice.is_correct, carried.choice.question) == (
        RIGHT_TEXTS[0],
        True,
        winter.questions.get(),
    )
    get, where = classroom.teacher.client.get, [winter.pk, carried.question_id]
    for query in ({}, {"export": "explanations.csv"}):
        listing = get(reverse("peerlight:explanations", args=where), query).getvalue().decode()
        assert "equal and opposite" in listing and right.member.name not in listing
    assert get(reverse("peerlight:api_explanations", args=where)).json()["results"][0]["author"] is None

    right.post("my_data")
    assert Explanation.objects.get(question__course=winter).text == ""


@pytest.mark.parametrize("agreeing", [slice(None), slice(None, None, 6)], ids=["all", "few"])
def test_next_term_gets_five_explanations_of_a_popular_choice_however_many_agree(db, agreeing):
    built = build_course(120, 1)
    agreed = [student.pk for student in built.students[agreeing]]
    Member.objects.filter(pk__in=agreed).update(allows_reuse=True)
    wanted = {"title": "Winter", "starts_on": "2031-01-14", "carries_explanations": "on"}
    signed_in(built.teacher.user).post(reverse("peerlight:rollover", args=[built.course.pk]), wanted)
    carried = Explanation.objects.filter(question__course__title="Winter")
    assert max(Counter(row.choice_id for row in carried).values()) == 5
    assert {row.author_id for row in carried} <= set(agreed)


def test_a_student_can_stop_sharing_everything(trio):
    trio[0].api("put", "api_consent", allows_reuse=False, allows_research=False, stops_sharing=True)
    assert [student.explanation.is_shared for student in trio] == [False, True, True]
