from datetime import timedelta

import jwt
import pytest
from django.test import Client

from peerlight.lti.calls.transport import is_secure
from peerlight.lti.messages import keys
from peerlight.lti.models import Platform, SigningKey
from tests.classroom import make_user, signed_in
from tests.peerlight.lti.lms import LTI
from tests.peerlight.lti.school import School, last_failure

TOOL = "https://purl.imsglobal.org/spec/lti-tool-configuration"


@pytest.fixture
def admin(db):
    return signed_in(make_user(is_superuser=True, is_staff=True))


@pytest.fixture
def register(admin, lms):
    link = admin.post("/site/lms/", {"name": "College"}, follow=True).context["invitation_url"]
    query = {"openid_configuration": f"{lms.url}/configuration", "registration_token": "let-me-in"}
    return lambda **changes: Client().get(link, query | changes)


def test_one_pasted_link_registers_an_lms_once(register, lms):
    lms.registration_answer = {TOOL: {"deployment_id": "1"}}
    page = register()
    assert 'data-step="close"' in page.text
    assert ("X-Frame-Options" in page, page["Cross-Origin-Opener-Policy"]) == (False, "unsafe-none")
    school = School(lms, Platform.objects.get())
    assert lms.registered["initiate_login_uri"] == f"http://testserver{school.login_path}"
    assert lms.registered["jwks_uri"] == "http://testserver/lti/jwks/"
    assert school.launch(**{f"{LTI}deployment_id": "2"}).status_code == 400
    school.open()
    assert register().status_code == 404
    assert len(lms.calls("configuration")) == 1


def test_canvas_gets_its_placements_and_names_its_deployment_at_the_first_launch(register, lms, admin):
    lms.offer = {"https://purl.imsglobal.org/spec/lti-platform-configuration": {"product_family_code": "canvas"}}
    lms.offer["authorization_server"] = "canvas.example"
    register()
    assert "assignment_selection" in lms.registered[TOOL]["messages"][0]["placements"]
    school, second = School(lms, Platform.objects.get()), {f"{LTI}deployment_id": "2"}
    assert school.platform.token_audience == "canvas.example"
    school.open()
    assert school.launch(**second).status_code == 400
    assert 'name="allow_deployment" value="2"' in admin.get("/site/lms/").text
    admin.post(school.platform.get_absolute_url(), {"allow_deployment": "2"})
    school.open(**second)


def test_nothing_is_fetched_without_a_live_invitation(register, lms, clock):
    assert Client().get("/lti/register/guess/", {"openid_configuration": f"{lms.url}/configuration"}).status_code == 404
    clock.now += timedelta(days=8)
    assert register().status_code == 404
    assert lms.requests == []


def test_a_failed_registration_says_why_and_can_be_tried_again(register, lms, settings):
    assert register(registration_token="wrong").status_code == 400
    assert "401" in last_failure()
    lms.offer = {"jwks_uri": "keys"}
    register()
    assert "jwks_uri" in last_failure()
    lms.offer, lms.requests, settings.PEERLIGHT_URL = {}, [], "https://peerlight.example"
    register()
    assert ("not an https address" in last_failure(), lms.requests) == (True, [])
    settings.PEERLIGHT_URL = ""
    assert register().status_code == 200


def test_which_addresses_count_as_secure():
    assert all(map(is_secure, ["https://lms.example/a?b", "http://localhost:8000/"]))
    assert not any(map(is_secure, ["http://lms.example/", "javascript:1", "https://", "", "https://a:b/", "//a"]))


def test_registering_by_hand(admin, lms, settings):
    settings.PEERLIGHT_URL = "http://peerlight.example"
    page = admin.post("/site/lms/", {"name": "College"}, follow=True)
    platform = Platform.objects.get()
    assert f'value="http://peerlight.example/lti/login/{platform.slug}/"' in page.text
    form = {"name": "College", "issuer": f" {lms.url} ", "client_id": "tool-1", "deployments": "3\r\n 1 \r\n"}
    form |= {"auth_url": f"{lms.url}/auth", "token_url": f"{lms.url}/token", "jwks_url": "keys", "is_enabled": "on"}
    assert "starts with https" in admin.post(platform.get_absolute_url(), form).text
    admin.post(platform.get_absolute_url(), form | {"jwks_url": f"{lms.url}/keys"})
    School(lms, Platform.objects.get()).open()
    assert Client().get(f"/lti/register/{platform.invitation}/").status_code == 404


def signer_and_published(client):
    token, published = keys.sign({}), client.get("/lti/jwks/").json()
    kid = jwt.get_unverified_header(token)["kid"]
    jwt.decode(token, jwt.PyJWKSet.from_dict(published)[kid], ["RS256"], leeway=-20)
    assert all(set(key) == {"kty", "n", "e", "kid", "alg", "use"} for key in published["keys"])
    return kid, {key["kid"] for key in published["keys"]}


def test_keys_rotate_with_overlap(admin, client, clock):
    old, _published = signer_and_published(client)
    admin.post("/site/lms/", {"rotate": "gently"})
    new = SigningKey.objects.latest("pk").kid
    assert signer_and_published(client) == (old, {old, new})
    clock.now += timedelta(days=2)
    assert signer_and_published(client) == (new, {old, new})
    clock.now += timedelta(days=7)
    assert signer_and_published(client) == (new, {new})
    admin.post("/site/lms/", {"rotate": "at-once"})
    assert new not in signer_and_published(client)[1]


def test_the_database_alone_cannot_sign(admin, client, settings):
    old, _published = signer_and_published(client)
    key = SigningKey.objects.get()
    page = admin.get(f"/admin/peerlight_lti/signingkey/{key.pk}/change/")
    assert (old in page.text, key.sealed[:40] in page.text) == (True, False)
    settings.SECRET_KEY = "another secret"
    assert signer_and_published(client)[0] != old
