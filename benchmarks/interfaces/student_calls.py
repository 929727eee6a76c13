"""What students send, and the pages of theirs that need more than the scene's arguments."""

from dataclasses import replace
from functools import partial
from uuid import uuid4

from benchmarks.interfaces import files
from benchmarks.interfaces.browser import Call
from benchmarks.interfaces.scene import Scene
from peerlight.courses.reminders.sending import stop_url
from tmpi_curation.live.beacon import beacon_url

student, newcomer = partial(Call, who="student"), partial(Call, who="newcomer")


def calls(scene: Scene) -> list[Call]:
    consent = {"allows_reuse": False, "allows_research": True, "stops_sharing": True}
    reminders: dict[str, object] = {"token": stop_url(scene.student).split("/")[-2]}
    return [
        *_peer_instruction(scene),
        *_reading(scene),
        student("live", status=302),
        student("join_live", status=302),
        student("peer_question", label="live", ids={"activity_id": scene.live.pk}),
        Call("live_beacon", who="anonymous", ids={"token": beacon_url(scene.course.pk).rpartition("/")[2]}),
        student("continue_assignment", status=302),
        student("preview_text", "post", {"text": "As $a = F/m$."}, status=200, changes_nothing=True),
        student("my_data", "post", consent),
        student("api_consent", "put", consent),
        student("due", "post"),
        student("stop_reminders", ids=reminders),
        student("stop_reminders", "post", ids=reminders, status=200),
        student("set_language", "post", {"language": "fr"}, changes_nothing=True),
        Call("join", who="stranger"),
        *(Call(name, "post", who="stranger") for name in ("join", "join_live")),
    ]


def _peer_instruction(scene: Scene) -> list[Call]:
    choice = next(iter(scene.question.version.options))
    written = {"version": 1, "choice": choice, "text": files.explanation(), "is_shared": True}
    opening = newcomer("peer_question", label="opening")
    answer = newcomer("peer_question", "post", written | {"action": "answer"}, label="answer", after=(opening,))
    review = newcomer("peer_question", label="drawing a review", after=(answer,))
    answered, reviewing = (answer,), (answer, review)
    vote = newcomer("peer_question", "post", {"action": "vote", "pick": 1}, label="vote", after=reviewing)
    flag = {"position": 1, "reason": "off-task"}
    junk = newcomer("peer_question", "post", written | {"action": "answer", "text": "asdf"}, after=(opening,))
    rewritten = {"rewritten_text": files.explanation()}
    return [
        replace(junk, label="answer with junk"),
        newcomer("peer_rewrite", after=(junk,)),
        newcomer("peer_rewrite", "post", rewritten, after=(junk, replace(review, after=()))),
        newcomer("api_peer_rewrite", "post", rewritten, after=(junk,)),
        opening,
        answer,
        review,
        replace(review, label="reviewing again", after=reviewing),
        vote,
        student("peer_question", "post", {"action": "unshare"}, label="unshare"),
        newcomer("peer_draft", "post", written, status=200, after=(opening,)),
        newcomer("flag", after=reviewing),
        newcomer("flag", "post", flag, after=reviewing),
        newcomer("api_peer_state", label="drawing a review", after=answered),
        newcomer("api_peer_draft", "put", written, after=(opening,)),
        newcomer("api_peer_answer", "post", written, after=(opening,)),
        newcomer("api_peer_vote", "post", {"position": 1}, after=reviewing),
        newcomer("api_peer_finish", "post", after=(*reviewing, vote), changes_nothing=True),
        newcomer("api_flag", "post", flag, after=reviewing),
        student("api_peer_sharing", "put", {"is_shared": False}),
    ]


def _reading(scene: Scene) -> list[Call]:
    read: dict[str, object] = {"activity_id": scene.read.pk}
    quiz: dict[str, object] = {"activity_id": scene.quiz.pk}
    miss = {"version": 1, "choice": list(scene.quiz.asked.version.options)[-1]}
    answer = newcomer("quiz", "post", miss, ids=quiz)
    marking = {"version": 1, "start": 0, "end": 40}
    mark = newcomer("api_highlight", "put", marking, ids={"key": uuid4()})
    return [
        *(student(name, ids=read) for name in ("assigned_reading", "api_assigned_reading")),
        *(student(name, ids=quiz) for name in ("quiz", "api_quiz")),
        newcomer("assigned_reading", "post", ids=read),
        newcomer("api_assigned_reading", "post", ids=read),
        newcomer("look_again", ids=quiz, after=(mark,)),
        newcomer("quiz", data={"ready": 1}, ids=quiz),
        answer,
        newcomer("quiz", label="after a miss", ids=quiz, after=(answer,)),
        newcomer("api_quiz", "post", miss, ids=quiz),
        mark,
        student("api_highlight", "delete"),
        student("my_highlights", "post", {"reading": scene.reading.pk, "key": uuid4()}),
        newcomer("api_look_again", ids=quiz, after=(mark,)),
    ]
