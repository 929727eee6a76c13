from pathlib import Path

import pytest
from django.core.management import call_command
from django.urls import reverse

from peerlight.courses.models import Activity, Role
from peerlight.courses.models.courses import counted
from tests.classroom import signed_in
from tmpi_curation.models import Pool


@pytest.mark.django_db(transaction=True)
def test_tallies_that_were_stored_by_question_give_way_to_each_askings_own(tmp_path, settings):
    settings.MEDIA_ROOT = tmp_path
    call_command("restore", Path(__file__).parent / "084979e" / "backup.zip", replace=True)
    activities = Activity.objects.filter(question__in=Pool.objects.values("question"), attempts__is_complete=True)
    assert activities
    for activity in activities.distinct():
        course = activity.assignment.course
        client = signed_in(course.members.filter(role=Role.TEACHER, user__isnull=False).first().user)
        url = reverse("peerlight:api_question_report", args=[course.pk, activity.question_id])
        askings = [each for each in client.get(url).json()["askings"] if each["activity"] == activity.pk]
        finished = activity.attempts.filter(counted("member"), is_complete=True)
        assert sum(each["finished"] for each in askings) == finished.count()
