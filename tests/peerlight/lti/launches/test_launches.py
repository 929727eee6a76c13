import time
from datetime import timedelta

import jwt
import pytest
from django.contrib.auth.models import User
from django.test import Client
from django.urls import reverse
from hypothesis import given
from hypothesis import strategies as st

from peerlight.courses.models import Course, Member
from peerlight.courses.models.courses import counted
from peerlight.lti.launches import pages
from peerlight.lti.messages.claims import Fields, Launch
from peerlight.lti.messages.roles import role_from
from peerlight.lti.models import Failure, Platform
from tests.classroom import make_user, signed_in
from tests.peerlight.lti.lms import AGS, DL, INSTRUCTOR, LEARNER, LTI, ROLES, rsa_key
from tests.peerlight.lti.school import School, Tab, hidden_value, last_failure, query_of

LAUNCH = "/lti/launch/"
FRAMED = {"Sec-Fetch-Dest": "iframe"}
OWN_PAGE = {"Sec-Fetch-Site": "same-origin"}
TA = f"{ROLES}membership/Instructor#TeachingAssistant"


def assert_refused(response, reason):
    assert response.status_code == 400
    assert reason in last_failure()
    assert f"number {Failure.objects.latest('pk').pk}" in response.text
    assert "X-Frame-Options" not in response


def test_a_launch_makes_the_course_and_the_member_and_no_account(school):
    tab = school.open()
    assert (tab.course.title, tab.member.name, tab.member.role) == ("Physics 2", "Person s1", "student")
    assert tab.client.get(tab.start).status_code == 200
    assert school.open().member == tab.member
    assert not User.objects.exists()


@pytest.mark.parametrize("method", ["get", "post"])
def test_login_takes_get_and_post_and_passes_the_hints_on(school, method):
    sent = {"iss": school.lms.url, "login_hint": "a b&c", "lti_message_hint": '{"cmid":3}'}
    asked = query_of(getattr(Client(enforce_csrf_checks=True), method)(school.login_path, sent))
    assert (asked["login_hint"], asked["lti_message_hint"], asked["client_id"]) == ("a b&c", '{"cmid":3}', "tool-1")
    assert (asked["redirect_uri"], asked["response_mode"]) == (f"http://testserver{LAUNCH}", "form_post")


def test_a_login_for_another_issuer_or_client_is_refused(school, client):
    good = {"iss": school.lms.url, "login_hint": "7"}
    assert_refused(client.get(school.login_path, good | {"iss": "https://other.example"}), "other.example")
    assert_refused(client.get(school.login_path, good | {"client_id": "tool-2"}), "tool-2")
    assert_refused(client.get(school.login_path, good | {"login_hint": ""}), "hint")
    assert_refused(client.get("/lti/login/unknown/", good), "no finished registration")
    Platform.objects.update(is_enabled=False)
    assert_refused(client.get(school.login_path, good), "turned off")


def test_bad_tokens_are_refused_and_the_admin_learns_why(school):
    now = int(time.time())
    cases = [
        ({"exp": now - 90}, "out of date"),
        ({"iat": now + 300}, "out of date"),
        ({"exp": None}, '"exp"'),
        ({"iat": None}, '"iat"'),
        ({"nonce": None}, '"nonce"'),
        ({"nonce": "another"}, "nonce differs"),
        ({"aud": "tool-2"}, "Audience"),
        ({"aud": ["tool-2", "tool-3"]}, "Audience"),
        ({"aud": ["tool-1", "tool-2"], "azp": "tool-2"}, "azp"),
        ({"iss": school.lms.url[:-1]}, "issuer"),
        ({f"{LTI}deployment_id": "2"}, "deployment “2”"),
        ({f"{LTI}deployment_id": None}, "no deployment"),
        ({f"{LTI}version": "1.1"}, "not an LTI 1.3"),
        ({f"{LTI}message_type": "LtiStartProctoring"}, "not an LTI 1.3"),
        ({f"{LTI}context": None}, "no course"),
        ({f"{LTI}resource_link": "1"}, "no resource link"),
        ({"sub": None}, "anonymous"),
        ({"sub": "s" * 256}, "too long"),
        ({"name": "n" * 100_000}, "too long"),
        ({"deep": True, f"{DL}deep_linking_settings": {"deep_link_return_url": "javascript:1"}}, "return address"),
    ]
    for claims, reason in cases:
        assert_refused(school.launch(**claims), reason)
    assert not Course.objects.exists()
    assert "deployment “2”" in signed_in(make_user(is_superuser=True)).get(school.platform.get_absolute_url()).text


@pytest.mark.parametrize(
    ("algorithm", "key", "reason"),
    [("none", None, "RS256"), ("HS256", "k" * 32, "RS256"), ("RS256", "stranger", "Signature verification failed")],
)
def test_a_token_that_the_platform_did_not_sign_is_refused(school, client, algorithm, key, reason):
    fields = school.signed(client)
    claims = jwt.decode(fields["id_token"], options={"verify_signature": False})
    forged = jwt.encode(claims, rsa_key(key) if algorithm == "RS256" else key, algorithm, {"kid": "first"})
    assert_refused(client.post(LAUNCH, fields | {"id_token": forged}), reason)


def test_skew_and_a_list_of_audiences_are_accepted(school):
    now = int(time.time())
    school.open(iat=now + 45)
    school.open(exp=now - 20)
    school.open(aud=["tool-2", "tool-1"], azp="tool-1")
    assert not Failure.objects.exists()


def test_a_launch_works_once_and_only_for_a_while(school, client, clock):
    fields = school.signed(client, custom={"peerlight_link": "course"})
    cookies = {name: cookie.value for name, cookie in client.cookies.items()}
    assert client.post(LAUNCH, fields).status_code == 302
    client.cookies.load(cookies)
    assert_refused(client.post(LAUNCH, fields), "sent twice")
    assert_refused(client.post(LAUNCH, fields | {"state": school.login(client)["state"]}), "nonce differs")
    late = school.signed(client)
    clock.now += timedelta(minutes=11)
    assert_refused(client.post(LAUNCH, late), "too late")


def test_a_launch_is_bound_to_the_browser_that_began_it(school, client):
    fields = school.signed(client, custom={"peerlight_link": "course"})
    (cookie,) = client.cookies.values()
    assert all(part in cookie.output() for part in ("SameSite=None; Partitioned", "Secure", "HttpOnly"))
    assert_refused(Client().post(LAUNCH, fields), "proof")
    assert_refused(Client().post(LAUNCH, fields | {"proof": cookie.value}, headers=OWN_PAGE), "proof")
    assert client.post(LAUNCH, fields).status_code == 302


def test_a_frame_without_cookies_is_offered_a_window_before_the_hint_is_spent(school):
    sent = {"iss": school.lms.url, "login_hint": "7", "lti_message_hint": "once"}
    keeps = Client(headers=FRAMED)
    probe = keeps.post(school.login_path, sent)["Location"]
    assert query_of(keeps.get(probe))["lti_message_hint"] == "once"
    page = Client(headers=FRAMED).get(probe)
    assert 'target="_blank"' in page.text
    assert hidden_value(page, "lti_message_hint") == "once"
    assert school.lms.url + "/auth" not in page.text


def test_platform_storage_binds_a_launch_where_no_cookie_is_kept(school):
    sent = {"iss": school.lms.url, "login_hint": "7", "lti_storage_target": "_parent", "probed": 1}
    handshake = Client(headers=FRAMED).get(school.login_path, sent).context["handshake"]
    claims = school.lms.claims(custom={"peerlight_link": "course"})
    fields = {"state": handshake.state, "id_token": school.lms.id_token(handshake.nonce, claims)}
    assert handshake.proof not in Client().post(LAUNCH, fields).text
    assert_refused(Client().post(LAUNCH, fields | {"proof": "guess"}, headers=OWN_PAGE), "proof")
    fields["proof"] = handshake.proof
    assert_refused(Client().post(LAUNCH, fields, headers={"Sec-Fetch-Site": "cross-site"}), "proof")
    start = Tab(None, Client().post(LAUNCH, fields, headers=OWN_PAGE)).start
    statuses = [Client().get(start, headers={"Sec-Fetch-Site": site}).status_code for site in ("same-origin", "none")]
    assert statuses == [200, 403]


def test_platform_keys_are_cached_and_fetched_again_at_a_limited_rate(school, lms, clock):
    school.open()
    school.open()
    lms.kid = "second"
    for _ in range(3):
        assert_refused(school.launch(), "not in the LMS's public keyset")
    assert len(lms.calls("keys")) == 1
    lms.published = ["second"]
    clock.now += timedelta(seconds=11)
    school.open()
    lms.faults["keys"] = [(503, "Down")]
    clock.now += timedelta(hours=7)
    school.open()
    assert [call["headers"]["User-Agent"] for call in lms.calls("keys")] == ["Peerlight (LTI 1.3)"] * 3


@pytest.mark.parametrize(
    ("roles", "expected"),
    [
        ([LEARNER, f"{ROLES}institution/person#Instructor", f"{ROLES}system/person#Administrator"], "student"),
        ([LEARNER, TA], "student"),
        ([INSTRUCTOR, TA], "assistant"),
        ([INSTRUCTOR], "teacher"),
        ([f"{ROLES}membership#Administrator"], "teacher"),
        ([f"{ROLES}institution/person#Instructor", f"{ROLES}membership#Mentor"], None),
        (["Instructor", f"{INSTRUCTOR}X", f"https://lms.example/?{INSTRUCTOR}"], None),
    ],
)
def test_only_whole_course_roles_count(roles, expected):
    assert role_from(roles) == expected


def test_every_launch_sets_the_role_afresh(school):
    teacher = school.teacher("p")
    assert teacher.get("questions").status_code == 200
    student = school.open(teacher.client, sub="p", roles=[LEARNER, f"{ROLES}institution/person#Instructor"])
    assert student.get("questions").status_code == teacher.get("questions").status_code == 404
    assert_refused(school.launch(sub="p", roles=[f"{ROLES}membership#Mentor"]), "not a student")
    assert student.get("course").status_code == 403
    assert school.open(sub="p").member.is_active


def test_canvas_test_student_is_not_counted(school):
    school.open(sub="test", roles=[LEARNER, "http://purl.imsglobal.org/vocab/lti/system/person#TestUser"])
    real = school.open()
    assert list(Member.objects.filter(counted())) == [real.member]


def test_people_need_no_name_and_are_never_merged_by_email(school):
    admin = make_user(is_superuser=True, email="same@example.org")
    tabs = [school.open(sub=sub, name=None, email=admin.email) for sub in (admin.username, str(admin.pk))]
    assert len({tab.member.name for tab in tabs}) == 2
    assert [tab.member.user for tab in tabs] == [None, None]
    assert tabs[0].client.get(reverse("peerlight:all_courses")).status_code == 302


def test_registrations_that_share_an_issuer_and_small_ids_stay_apart(school, lms, client):
    other = School(lms, client_id="tool-2", deployments=["1", "9"])
    ours, theirs = school.open(), other.open()
    assert ours.course != theirs.course
    assert other.open(**{f"{LTI}deployment_id": "9"}).member == theirs.member
    assert_refused(school.launch(aud="tool-2"), "Audience")


def test_the_list_of_failures_is_bounded(db, client, monkeypatch):
    monkeypatch.setattr(pages, "FAILURES_KEPT", 3)
    for _ in range(5):
        client.post(LAUNCH, {"oauth_consumer_key": "an LTI 1.1 launch", "state": "\0"})
    assert Failure.objects.count() == 3


NAMES = [f"{LTI}{name}" for name in ("context", "custom", "roles", "resource_link")] + [f"{AGS}claim/endpoint"]
KEYS = st.sampled_from([*NAMES, "id", "sub", "name", "title", "scope", "peerlight_link", "peerlight_course_history"])
JSON = st.recursive(
    st.none() | st.integers() | st.text() | st.just("a\0\ud800"),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(KEYS, inner, max_size=4),
    max_leaves=10,
)


@given(st.dictionaries(KEYS, JSON))
def test_any_claims_read_as_storable_text(claims):
    launch = Launch(Fields(claims))
    texts = [launch.person.subject, launch.person.name, launch.context_id, launch.token, *launch.course_history]
    assert b"\0" not in "".join(texts).encode()


@pytest.mark.parametrize(
    ("sent", "kept"), [("America/Toronto", "America/Toronto"), ("$Person.address.timezone", "UTC"), ("99", "UTC")]
)
def test_a_new_course_takes_the_time_zone_of_its_first_launch(school, sent, kept):
    assert school.teacher(custom={"peerlight_time_zone": sent}).course.time_zone == kept
    assert school.teacher(custom={"peerlight_time_zone": "Asia/Tokyo"}).course.time_zone == kept


@pytest.mark.parametrize("numbers", [{}, {"n": "AA", "e": "AQAB"}, {"n": "é", "e": "!"}])
def test_a_malformed_key_in_the_lms_keyset_is_explained(school, numbers):
    school.lms.faults["keys"] = [(200, {"keys": [{"kty": "RSA", "kid": "first", **numbers}]})]
    assert school.launch().status_code == 400
    assert "key" in last_failure()
