"""Runs inside the host project, with whichever apps test_host.py names."""

import re
from datetime import timedelta
from uuid import uuid4

import pytest
from campus.apps import GRADEBOOK, celery
from campus.models import Scholar
from django.apps import apps
from django.core import checks
from django.test import Client
from django.urls import reverse
from django.utils import timezone

from peerlight import api
from peerlight.courses.assignments.arranging import add_questions
from peerlight.courses.mail.delivery import DELIVER_MAIL
from peerlight.courses.models import OutgoingMail, Question
from peerlight.courses.plugins import features
from peerlight.courses.questions.saving import ChoiceDraft, QuestionDraft, save_question
from peerlight.jobs.queueing import enqueue
from peerlight.jobs.running import run_waiting_jobs

FRAMED = {"Sec-Fetch-Dest": "iframe"}
STEM = "Which falls faster in a vacuum?"


def needs(app):
    return pytest.mark.skipif(not apps.is_installed(app), reason=f"This run leaves out {app}.")


class Site:
    def __init__(self):
        users = [Scholar.objects.create(badge=badge) for badge in ("teacher", "student", "stranger")]
        self.course = api.sync_course(None, title="Mechanics")
        api.sync_enrolments(self.course, teachers=users[:1], students=users[1:2])
        self.assignment = self.course.assignments.create(title="Week 1")
        self.teacher, self.student, self.stranger = clients = [Client() for _ in users]
        for client, user in zip(clients, users, strict=True):
            client.force_login(user)

    def ask(self, kind):
        draft = QuestionDraft(STEM, [ChoiceDraft("The heavy one"), ChoiceDraft("Neither", is_correct=True)])
        return add_questions(self.assignment, [save_question(Question(course=self.course), draft)], kind)[0]

    def embedded(self, activity, text):
        """The student's frame, once each role has been given the right ones."""
        frames = [
            re.findall(r'<iframe src="([^"]+)"', client.get(f"/week/{activity.pk}/").text)
            for client in (self.teacher, self.student, self.stranger, Client())
        ]
        assert list(map(len, frames)) == [2, 1, 0, 0]
        assert self.teacher.get(frames[0][1], headers=FRAMED, follow=True).status_code == 200
        (url,) = frames[1]
        page = self.student.get(url, headers=FRAMED, follow=True)
        assert url.startswith("/learn/together/")
        assert (page["X-Frame-Options"], text in page.text, "Campus menu" in page.text) == ("SAMEORIGIN", True, False)
        return url


def work_through_celery():
    """As the host's worker would, for the job that announces grades."""
    from peerlight.jobs.models import Job

    celery.loader.import_default_modules()
    with celery.connection() as connection, connection.SimpleQueue("peerlight-errands") as queue:
        while queue.qsize():
            message = queue.get_nowait()
            if Job.objects.filter(pk=message.payload[0][0], kind="announce_grades").exists():
                celery.tasks[message.headers["task"]](*message.payload[0])
            message.ack()


@pytest.fixture
def site(db):
    GRADEBOOK.clear()
    return Site()


def test_the_checks_pass_and_every_tab_opens_inside_the_hosts_template(site):
    assert checks.run_checks() == []
    for tab in (tab for feature in features() for tab in feature.tabs):
        client = site.teacher if "teacher" in tab.roles else site.student
        page = client.get(reverse(tab.url_name, args=[site.course.pk]), follow=True)
        assert all(part in page.text for part in ("Campus menu", 'class="course-bar"', "/assets/peerlight/base.css"))
    assert "Mechanics" in site.student.get("/learn/together/").text
    page = site.teacher.post(reverse("peerlight:invite", args=[site.course.pk]), {"role": "student"}, follow=True)
    assert page.text.count("Here is the new link.") == 1


@pytest.mark.filterwarnings("ignore:The EMAIL_\\w+ setting is deprecated")  # from Django 6.1, and the host's to heed
def test_mail_goes_by_the_hosts_email_settings(site, settings, tmp_path):
    settings.PEERLIGHT_SENDS_MAIL = True
    settings.EMAIL_BACKEND, settings.EMAIL_FILE_PATH = "django.core.mail.backends.filebased.EmailBackend", tmp_path
    assert checks.run_checks() == []
    user, tomorrow = Scholar.objects.first(), timezone.now() + timedelta(days=1)
    OutgoingMail.objects.create(user=user, to="a@example.org", subject="Due soon", useless_after=tomorrow)
    enqueue(DELIVER_MAIL)
    run_waiting_jobs([DELIVER_MAIL.name])
    assert ["Subject: Due soon" in each.read_text() for each in tmp_path.iterdir()] == [True]


@needs("tmpi_curation")
def test_a_peer_question_is_embedded_and_its_grade_announced(site, django_capture_on_commit_callbacks):
    activity = site.ask("peer")
    url = site.embedded(activity, STEM)
    form = {"version": 1, "choice": min(activity.asked.key), "text": "Gravity gives both the same acceleration."}
    with django_capture_on_commit_callbacks(execute=True):
        site.student.post(url, form | {"action": "answer"})
        site.student.post(url, {"action": "finish"})
    assert GRADEBOOK == {}
    work_through_celery()
    assert GRADEBOOK == {("Week 1", "student"): 100}


@needs("highlights")
def test_a_reading_is_embedded_and_a_quiz_grade_announced(site, django_capture_on_commit_callbacks):
    from highlights.models import Reading
    from highlights.readings.assigning import assign_readings
    from highlights.readings.importing import save_pasted

    quiz, reading = site.ask("quiz"), Reading(course=site.course, title="Falling")
    save_pasted(reading, "Drop a ball and it falls. A feather is slower.")
    assign_readings(site.assignment, [reading], "quiz")
    site.embedded(site.assignment.activities.get(kind="reading"), "A feather is slower.")
    url = reverse("peerlight:api_highlight", args=[site.course.pk, reading.pk, uuid4()])
    assert (
        site.student.put(url, {"version": reading.version, "start": 0, "end": 11}, "application/json").status_code
        == 200
    )
    with django_capture_on_commit_callbacks(execute=True):
        site.student.post(site.embedded(quiz, STEM), {"version": 1, "choice": min(quiz.asked.key)})
    work_through_celery()
    assert GRADEBOOK == {("Week 1", "student"): 50}


@needs("peerlight.lti")
def test_a_launch_works_under_the_prefix_and_makes_no_user(db):
    from peerlight.lti.models import Platform
    from tests.peerlight.lti.lms import INSTRUCTOR, Lms

    lms, client = Lms(), Client(enforce_csrf_checks=True)
    try:
        urls = {"auth_url": f"{lms.url}/auth", "jwks_url": f"{lms.url}/keys"}
        platform = Platform.objects.create(issuer=lms.url, client_id=lms.client_id, deployments=["1"], **urls)
        client.get(f"/learn/together/lti/login/{platform.slug}/", {"iss": lms.url, "login_hint": "1"})
        login = platform.handshake_set.get()
        fields = {"state": login.state, "id_token": lms.id_token(login.nonce, lms.claims(roles=[INSTRUCTOR]))}
        page = client.post("/learn/together/lti/launch/", fields, follow=True)
    finally:
        lms.stop()
    url, token = page.redirect_chain[0][0], re.search('csrfmiddlewaretoken" value="(\\w+)', page.text)[1]
    assert url.startswith("/learn/together/lti/visit/")
    assert 'href="/assets/peerlight/base.css"' in page.text
    assert "now come here" in client.post(url, {"place": "course", "csrfmiddlewaretoken": token}, follow=True).text
    assert not Scholar.objects.exists()
