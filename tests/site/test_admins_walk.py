"""An admin's first day, through the pages and the commands. tests/tmpi_curation/scoring covers the training itself."""

from io import StringIO

import pytest
from django.core.management import call_command
from django.test import Client
from django.urls import reverse

from peerlight.courses.models import Invitation
from peerlight.courses.people.membership import invite
from peerlight.jobs.store import active_model, store_model
from peerlight.lti.models import Platform
from tests.peerlight.lti.conftest import lms, make_lms, reuse_keys  # noqa: F401
from tests.peerlight.lti.school import School
from tmpi_curation.scoring.versions import KIND


@pytest.mark.django_db(transaction=True)
def test_from_the_first_account_to_a_restored_site_that_the_lms_still_trusts(lms, settings, tmp_path):  # noqa: F811
    settings.MEDIA_ROOT, admin = tmp_path / "files", Client()
    sign_up = reverse("sign_up", args=[invite(None, Invitation.ADMIN).token])
    assert "Your teachers see it" not in admin.get(sign_up).text
    account = {"first_name": "Admin", "username": "admin@example.org"}
    home = admin.post(sign_up, account | dict.fromkeys(["password1", "password2"], "a long phrase"), follow=True)
    assert "Site admin" in home.text

    waiting = admin.post(reverse("peerlight:lti_platforms"), {"name": "College"}, follow=True)
    offer = {"openid_configuration": f"{lms.url}/configuration", "registration_token": "let-me-in"}
    Client().get(waiting.context["invitation_url"], offer)
    school = School(lms, Platform.objects.get())
    page = school.platform.get_absolute_url()
    assert "To try it" in admin.get(page).text
    activity, link = school.place_question()
    assert "1 course uses it" in admin.get(page).text

    models = reverse("peerlight:discipline_models", args=["other"])
    figures = {"best": {"pearson": 0.5}}
    earlier, later = (store_model(KIND, "other", b"", name="linear", figures=figures, promote=True) for _ in range(2))
    assert "when the jobs ahead of it are done" in admin.post(models, follow=True).text
    assert "Retrain text model" in admin.get(reverse("peerlight:jobs")).text
    admin.post(models, {"use": earlier.pk})

    call_command("backup", tmp_path / "site.zip", stdout=StringIO())
    admin.post(models, {"use": later.pk})
    admin.post(reverse("peerlight:lti_platforms"), {"rotate": "at-once"})
    call_command("restore", tmp_path / "site.zip", replace=True)

    assert active_model(KIND, "other") == earlier
    school.open(custom=link, column=5).answer(activity)
    school.work()
    assert lms.gradebook == {("5", "s1"): 100}
