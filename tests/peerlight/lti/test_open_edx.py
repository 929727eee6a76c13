"""Against Open edX's own platform code, which shares nothing with ours."""

from urllib.parse import parse_qsl

import pytest
from cryptography.hazmat.primitives import serialization
from django.test import Client
from lti_consumer.data import Lti1p3LaunchData
from lti_consumer.lti_1p3.consumer import LtiAdvantageConsumer

from peerlight.jobs.running import run_waiting_jobs
from tests.peerlight.lti.lms import rsa_key
from tests.peerlight.lti.school import School, Tab, add_question, hidden_value, query_of

LAUNCH = "http://testserver/lti/launch/"


@pytest.fixture
def launch(db, lms, settings):
    settings.PLATFORM_NAME = "Open edX"
    school = School(lms)
    pem = rsa_key("edx").private_bytes(
        serialization.Encoding.PEM, serialization.PrivateFormat.PKCS8, serialization.NoEncryption()
    )
    lms.faults["tool-keys"] = [(200, Client().get("/lti/jwks/").json())] * 9

    def launch(user, role, message_type="LtiResourceLinkRequest", custom=None):
        login_url, keys_url = f"http://testserver{school.login_path}", f"{lms.url}/tool-keys"
        edx = LtiAdvantageConsumer(
            lms.url, login_url, LAUNCH, "tool-1", "1", pem.decode(), "edx", [LAUNCH], tool_keyset_url=keys_url
        )
        edx.set_user_data(user, role)
        edx.set_context_claim("course-v1:School+PHY+2027", context_title="Mechanics")
        edx.set_resource_link_claim("block-v1:School+PHY+2027+type@lti_consumer+block@1")
        edx.set_custom_parameters(custom or {})
        edx.enable_deep_linking(LAUNCH, f"{lms.url}/return")
        edx.enable_ags(f"{lms.url}/2/lineitems", f"{lms.url}/2/lineitems/5?type_id=1")
        lms.serve_keys = lambda *request: (200, edx.get_public_keyset())
        client = Client()
        login = edx.prepare_preflight_url(Lti1p3LaunchData(user, role, "1", "1", message_type=message_type))
        return edx, Tab(client, client.post(LAUNCH, edx.generate_launch_request(query_of(client.get(login)))))

    return launch


def test_deep_linking_a_launch_and_an_access_token(launch, lms):
    edx, teacher = launch("t1", "instructor", "LtiDeepLinkingRequest")
    question = add_question(teacher.course)
    answer = teacher.post("lti_choose", place=f"question:{question.pk}", column="on")
    (item,) = edx.check_and_decode_deep_linking_token(hidden_value(answer, "JWT"))
    assert (item["url"], item["lineItem"]["scoreMaximum"]) == (LAUNCH, 100)

    edx, student = launch("s1", "student", custom=item["custom"])
    assert question.version.stem in student.client.get(student.start).text
    student.answer(question.activities.get())

    def issue_token(method, path, query, headers, body):
        granted = edx.access_token(dict(parse_qsl(body)))
        lms.tokens[f"Bearer {granted['access_token']}"] = granted["scope"]
        return 200, granted

    lms.serve_token = issue_token
    run_waiting_jobs(["lti_grades"])
    assert lms.gradebook == {("5", "s1"): 100}

    roles = {role: launch(role, role, custom=item["custom"])[1].member.role for role in ("staff", "Community TA")}
    assert roles == {"staff": "teacher", "Community TA": "student"}
