"""A form sent after its sign-in has expired gives back what was typed."""

import pytest
from django.test import Client
from pytest_django.asserts import assertContains, assertNotContains

OWN_PAGE = {"Accept": "text/html", "Origin": "http://testserver"}
FORM = {"instructions": "Read <b>first</b>", "password": "not for showing"}


@pytest.mark.parametrize("prefix", ["", f"/lti/visit/{'0' * 32}"])
def test_writing_comes_back_when_a_sign_in_or_a_visit_has_ended(classroom, prefix):
    page = Client().post(prefix + classroom.url("new_assignment"), FORM, headers=OWN_PAGE)
    assertContains(page, "Read &lt;b&gt;first&lt;/b&gt;", status_code=403)
    assertNotContains(page, FORM["password"], status_code=403)


@pytest.mark.parametrize("headers", [{"Origin": "https://other.example"}, {"Accept": "*/*"}])
def test_another_sites_form_or_a_script_is_only_sent_to_sign_in(classroom, headers):
    assert Client().post(classroom.url("new_assignment"), FORM, headers=OWN_PAGE | headers).status_code == 302
