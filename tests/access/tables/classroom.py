"""Moderation and live mode."""

from peerlight.courses.assignments.arranging import add_questions
from peerlight.courses.models import Assignment
from tests.access.rows import ANYONE, MEMBERS, STAFF, STUDENTS, TEACHERS, Row
from tests.classroom import RIGHT_TEXTS
from tmpi_curation.live.beacon import beacon_url


def rows(room):
    explanation, activity = (room.answered(room.right, RIGHT_TEXTS[3]).explanation.pk,), room.activity.pk
    ruling = {"attempts": [room.answered(room.right, "asdf").explanation.attempt_id], "grants": True}
    (live,) = add_questions(Assignment.objects.create(course=room.course, title="Lecture"), [room.question], "live")
    table = {
        "moderation": Row(STAFF),
        "comment": Row(STAFF, explanation),
        "flag": Row(STUDENTS, (activity, 1), statuses=(302,)),
        "credit": Row(STAFF),
        "decide_credit": Row(TEACHERS, (), "post", (302,)),
        "api_credit": Row(TEACHERS, (), "post", data=ruling),
        "peer_rewrite": Row(STUDENTS, (activity,), statuses=(302,)),
        "api_peer_rewrite": Row(STUDENTS, (activity,), "post", (409,), {"rewritten_text": "Forces come in pairs."}),
        "api_ranking_settings": Row(TEACHERS),
        "api_moderation": Row(STAFF),
        "api_comments": Row(STAFF, explanation, "post", (201,), {"text": "Well put."}),
        "api_flag": Row(STUDENTS, (activity,), "post", (409,), {"position": 1, "reason": "offensive"}),
        "live_beacon": Row(ANYONE, (beacon_url(room.course.pk).rpartition("/")[2],)),
        "join_live": Row(ANYONE, (room.course.invitations.get(role="student").token,), statuses=(200, 302)),
        "live": Row(MEMBERS, statuses=(200, 302)),
        "live_projector": Row(STAFF),
        "ask_live": Row(STAFF, (room.question.pk,), "post", (302,)),
        "live_console": Row(STAFF, (live.pk,)),
        "api_live": Row(MEMBERS),
        "api_live_phase": Row(STAFF, (live.pk,), "put", data={"phase": "answer"}),
    }
    return {f"peerlight:{name}": row for name, row in table.items()}
