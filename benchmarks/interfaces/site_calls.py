"""Accounts, the admin's pages, and arriving from an LMS."""

from functools import partial
from typing import Any
from urllib.parse import parse_qsl, urlsplit

from django.contrib.auth.tokens import default_token_generator
from django.utils.http import urlsafe_base64_encode

from benchmarks.interfaces.browser import Call
from benchmarks.interfaces.scene import Scene
from benchmarks.interfaces.school import PASSWORD
from benchmarks.interfaces.stopwatch import Kind
from benchmarks.interfaces.teacher_calls import post
from peerlight.lti.models import Platform
from peerlight.lti.registration import registering
from settings.accounts.passwords import TeacherTokens
from tests.peerlight.lti.lms import INSTRUCTOR

anonymous, admin = partial(Call, who="anonymous"), partial(post, who="admin")


def calls(scene: Scene) -> list[Call]:
    return [
        *_accounts(scene),
        *_lms(scene),
        Call("find_student", data={"q": "student 00"}, who="admin", label="search"),
        admin("erase_student"),
        Call("api_erase_student", "delete", who="admin"),
        admin("all_courses"),
        admin("jobs"),
        admin("text_models", {"load": ""}),
        admin("discipline_models"),
        # These are for integrators, though a student may read them.
        *(Call(name, who="student", kind=Kind.TEACHER) for name in ("api_schema", "api_docs", "readyz")),
    ]


def _accounts(scene: Scene) -> list[Call]:
    user, teacher, fresh = scene.users["student"], scene.users["teacher"], "another-simulated-password"
    hashing = partial(post, who="anonymous", kind=Kind.PASSWORD)
    changed = {"new_password1": fresh, "new_password2": fresh}
    arrival = {"first_name": "Simulated", "username": "new@example.invalid", "password1": fresh, "password2": fresh}
    user.refresh_from_db()
    whose = {"uidb64": urlsafe_base64_encode(str(user.pk).encode()), "teacher_id": teacher.pk}
    mailed = whose | {"token": default_token_generator.make_token(user)}
    given = {"ids": whose | {"token": TeacherTokens(teacher).make_token(user)}}
    given["settings"] = {"PEERLIGHT_SENDS_MAIL": False}
    return [
        *map(anonymous, ("login", "sign_up", "reset_password")),
        hashing("login", {"username": user.username, "password": PASSWORD}),
        post("logout", who="student"),
        hashing("sign_up", arrival),
        hashing("change_password", changed | {"old_password": PASSWORD}, who="student"),
        post("reset_password", {"email": user.email}, who="anonymous", status=200),
        hashing("new_password", changed, ids=mailed, form_with="new_password1"),
        hashing("new_password_by_teacher", changed, form_with="new_password1", **given),
    ]


def _lms(scene: Scene) -> list[Call]:
    lms, placement = scene.lms, scene.assignment.lms_placements.earliest("pk")
    login = post("lti_login", {"iss": lms.url, "login_hint": "7"}, who="anonymous")

    def launch(label: str, member: Any, **claims: Any) -> Call:
        def signed(redirect: Any) -> dict[str, str]:
            asked = _query(redirect["Location"])
            known = {"sub": member.lms.subject, "name": member.name, "course": str(scene.course.pk)}
            return {"state": asked["state"], "id_token": lms.id_token(asked["nonce"], lms.claims(**known, **claims))}

        return post("lti_launch", signed, who="anonymous", label=label, after=(login,))

    arriving = launch("a student", scene.student, custom={"peerlight_link": placement.token})
    visiting, choosing = (login, arriving), (login, launch("a teacher", scene.teacher, roles=[INSTRUCTOR], deep=True))
    ticket = anonymous("lti_ticket", data=lambda launched: {"to": launched["Location"]}, after=visiting)
    invited, _ = Platform.objects.get_or_create(name="Another simulated LMS")
    registering.invite(invited)
    offer = {"openid_configuration": f"{lms.url}/configuration", "registration_token": "let-me-in"}
    return [
        login,
        arriving,
        anonymous("peer_question", label="in an LMS", after=visiting),
        ticket,
        anonymous("lti_window", data=lambda got: _query(got.json()["url"]), after=(*visiting, ticket), status=302),
        anonymous("lti_choose", after=choosing, kind=Kind.TEACHER),
        anonymous("lti_choose", "post", {"place": "course"}, after=choosing, status=200, kind=Kind.TEACHER),
        anonymous("lti_register", data=offer, ids={"invitation": invited.invitation}, kind=Kind.TEACHER),
        post("lti_course"),
        post("lti_grades", {"everything": ""}),
        admin("lti_platforms", {"name": "A third simulated LMS"}),
        admin("lti_platform", {"allow_deployment": "2"}),
    ]


def _query(url: str) -> dict[str, str]:
    return dict(parse_qsl(urlsplit(url).query))
