from collections import Counter
from hashlib import sha1
from importlib import import_module

import pytest
from django.apps import apps
from django.db import connection

from peerlight.courses.models import Attempt, Choice, Course, Member
from tests.classroom import RIGHT_TEXTS, WRONG_TEXTS
from tmpi_curation.models import CourseRanking, Explanation, Pool, Soundness
from tmpi_curation.models.reports import QuestionFigures, Reasoning
from tmpi_curation.refitting.jobs import rank_question
from tmpi_curation.reports.watching import rebuild_reports
from tmpi_curation.selection.drawing import draw_for


def write(room, choice, count):
    """Students who have answered, and have yet to review."""
    rows = []
    for number in range(count):
        member = Member.objects.create(course=room.course, name=f"Writer {choice} {number}")
        asked = {"activity": room.activity, "question": room.question, "version": room.question.version}
        attempt = Attempt.objects.create(member=member, first_choice_id=choice, **asked)
        text = sha1(b"%d" % member.pk).hexdigest()
        fields = {"attempt": attempt, "author": member, "text": text, "verdict": "passed"}
        rows.append(Explanation.objects.create(question=room.question, choice_id=choice, **fields))
    return rows


def refitted(room):
    rank_question(type(room.question).objects.get(pk=room.question.pk))
    return Pool.objects.get().shortlist


def drawn(room, policy=None):
    own = Explanation(choice_id=room.wrong, text="mine")
    return draw_for(own, room.question, room.question.version, 6, policy).items


def test_a_review_has_two_for_each_answer_and_the_sound_ones_for_the_key(classroom):
    right = write(classroom, classroom.right, 6)
    write(classroom, classroom.wrong, 6), write(classroom, classroom.other, 3)
    Soundness.objects.bulk_create(Soundness(explanation=row, value=float(row in right[:2])) for row in right)
    assert refitted(classroom)["favoured"] == [classroom.right]
    pages = [drawn(classroom) for _ in range(15)]
    assert all(sorted(Counter(item.explanation.choice_id for item in page).values()) == [2, 2, 2] for page in pages)
    times = Counter(
        item.explanation.pk for page in pages for item in page if item.explanation.choice_id == classroom.right
    )
    assert {pk for pk, _ in times.most_common(2)} == {row.pk for row in right[:2]}


def test_the_reports_lines_of_reasoning_reach_the_shortlist(classroom):
    first, second, alone = write(classroom, classroom.wrong, 3)
    refitted(classroom)
    rebuild_reports(classroom.course)
    Reasoning.objects.update(members=[[first.pk], [second.pk]])
    lines = {entry["id"]: entry["line"] for entry in refitted(classroom)["entries"]}
    assert lines == {first.pk: 0, second.pk: 1, alone.pk: None}


def test_first_answers_that_swamp_the_key_end_its_favour_until_it_is_corrected(classroom):
    write(classroom, classroom.right, 1)
    [best, *_] = write(classroom, classroom.wrong, 12)
    # However the review turned out.
    Attempt.objects.update(final_choice=classroom.right)
    Explanation.objects.filter(pk=best.pk).update(is_set_aside=True)
    assert refitted(classroom)["favoured"] == [classroom.wrong, classroom.right]
    assert not Explanation.objects.filter(is_set_aside=True).exists()
    Choice.objects.update(is_correct=False)
    Choice.objects.filter(pk=classroom.wrong).update(is_correct=True)
    assert refitted(classroom)["favoured"] == [classroom.wrong]


@pytest.mark.parametrize("is_of_this_key", [True, False])
def test_so_does_a_rival_that_stronger_students_prefer(classroom, is_of_this_key):
    write(classroom, classroom.right, 2), write(classroom, classroom.wrong, 2)
    key = [classroom.right if is_of_this_key else classroom.other]
    question = classroom.question
    QuestionFigures.objects.create(
        question=question, version=question.version, first_meetings=[], key=key, rival=classroom.wrong
    )
    assert (classroom.wrong in refitted(classroom)["favoured"]) == is_of_this_key


def test_an_opinion_question_goes_by_convincingness(classroom):
    write(classroom, classroom.right, 4), write(classroom, classroom.wrong, 4)
    Choice.objects.update(is_correct=False)
    assert refitted(classroom)["policy"] == "adaptive"
    assert {item.reason for item in drawn(classroom)} <= {"convincing", "untried"}


def test_the_briefing_quotes_the_best_case_for_a_wrong_answer_though_it_misled_nobody(classroom):
    classroom.answered(classroom.right, RIGHT_TEXTS[0]), classroom.answered(classroom.right, RIGHT_TEXTS[1])
    writers = [classroom.answered(classroom.wrong, text) for text in WRONG_TEXTS[:2]]
    classroom.work()
    voter = classroom.answered(classroom.wrong, WRONG_TEXTS[2])
    voter.vote_for(writers[1])
    for writer in writers:
        writer.page()
        writer.vote_for(writer)
    classroom.work()
    rebuild_reports(classroom.course)
    [topic] = classroom.teacher.api("get", "api_briefing", classroom.assignment.pk).json()["questions"]
    assert (topic["movers"]["best_wrong"]["text"], topic["movers"]["to_wrong"]) == (WRONG_TEXTS[1], [])
    assert "The best case for a wrong answer" in classroom.teacher.get("briefing", classroom.assignment.pk).text
    Explanation.objects.filter(pk=writers[1].explanation.pk).update(decision="hidden")
    assert "The best case for a wrong answer" not in classroom.teacher.get("briefing", classroom.assignment.pk).text


def test_the_upgrade_moves_courses_on_the_old_default_and_no_others(db):
    for policy in ("adaptive", "random"):
        CourseRanking.objects.create(course=Course.objects.create(title=policy), policy=policy)
    migration = import_module("tmpi_curation.migrations.0009_teaching_by_default")
    migration.move_to_the_new_default(apps, connection.schema_editor())
    assert dict(CourseRanking.objects.values_list("course__title", "policy")) == {
        "adaptive": "teaching",
        "random": "random",
    }


def test_a_study_can_choose_the_most_convincing_by_the_api(classroom):
    classroom.seed()
    assert classroom.teacher.api("get", "api_ranking_settings").json()["policy"] == "teaching"
    assert classroom.teacher.api("patch", "api_ranking_settings", policy="mydalite").status_code == 400
    chosen = classroom.teacher.api("patch", "api_ranking_settings", policy="adaptive").json()
    assert (chosen["policy"], chosen["method"]) == ("adaptive", "choice")
    classroom.work()
    assert Pool.objects.get().shortlist["policy"] == "adaptive"
