"""An LMS that is registered with the site, and people who launch from it through the real pages."""

import re
from urllib.parse import parse_qsl, urlsplit

from django.test import Client
from django.urls import reverse

from peerlight.courses.models import Question
from peerlight.courses.questions.saving import ChoiceDraft, QuestionDraft, save_question
from peerlight.jobs.running import run_waiting_jobs
from peerlight.lti.messages import keys
from peerlight.lti.models import Failure, Platform, Visit
from tests.classroom import RIGHT_TEXTS, STEM
from tests.peerlight.lti.lms import INSTRUCTOR


def query_of(response):
    return dict(parse_qsl(urlsplit(response["Location"]).query))


def last_failure():
    return Failure.objects.latest("pk").detail


def hidden_value(response, name):
    return re.search(f'name="{name}" value="([^"]*)"', response.text)[1]


def add_question(course, stem=STEM):
    choices = [ChoiceDraft("The truck"), ChoiceDraft("Neither", is_correct=True)]
    return save_question(Question(course=course), QuestionDraft(stem, choices))


class Tab:
    """What a launch opened."""

    def __init__(self, client, launched):
        assert launched.status_code == 302, launched.text
        self.client, self.start = client, launched["Location"]
        self.prefix = re.match(r".*/visit/\w+", self.start)[0]
        self.member = Visit.objects.latest("pk").person.member
        self.course = self.member.course

    def url(self, name, *args):
        return self.prefix + reverse(f"peerlight:{name}", args=[self.course.pk, *args])

    def get(self, name, *args, **query):
        return self.client.get(self.url(name, *args), query)

    def post(self, name, *args, **data):
        return self.client.post(self.url(name, *args), data, follow=True)

    def answer(self, activity, *, right=True, finish=True):
        choice = list(activity.asked.version.options)[right]
        self.post("peer_question", activity.pk, action="answer", version=1, choice=choice, text=RIGHT_TEXTS[0])
        if finish:
            self.finish(activity)

    def finish(self, activity):
        self.post("peer_question", activity.pk, action="finish")


class School:
    def __init__(self, lms, platform=None, **fields):
        addresses = {"auth_url": f"{lms.url}/auth", "token_url": f"{lms.url}/token", "jwks_url": f"{lms.url}/keys"}
        fields = {"name": "College", "issuer": lms.url, "client_id": lms.client_id, "deployments": ["1"]} | fields
        self.lms, self.platform = lms, platform or Platform.objects.create(**addresses, **fields)
        self.login_path = reverse("peerlight:lti_login", args=[self.platform.slug])
        published = keys.key_set()
        lms.tool_keys = lambda: published

    def login(self, client, **fields):
        return query_of(client.post(self.login_path, {"iss": self.lms.url, "login_hint": "7"} | fields))

    def signed(self, client, **claims):
        asked = self.login(client)
        whole = self.lms.claims(**{"aud": self.platform.client_id} | claims)
        return {"state": asked["state"], "id_token": self.lms.id_token(asked["nonce"], whole)}

    def launch(self, client=None, **claims):
        client = client or Client()
        return client.post(reverse("peerlight:lti_launch"), self.signed(client, **claims))

    def open(self, client=None, custom=None, **claims):
        """The course's page, unless `custom` names something else."""
        client = client or Client()
        return Tab(
            client, self.launch(client, custom={"peerlight_link": "course"} if custom is None else custom, **claims)
        )

    def teacher(self, sub="t1", **claims):
        return self.open(sub=sub, roles=[INSTRUCTOR], **claims)

    def place(self, tab, what):
        """The content item that the LMS receives."""
        return self.lms.take_items(hidden_value(tab.post("lti_choose", place=what, column="on"), "JWT"))

    def place_question(self, **claims):
        """The new activity, and the custom parameters of its link."""
        teacher = self.teacher(deep=True, **claims)
        question = add_question(teacher.course)
        item = self.place(teacher, f"question:{question.pk}")
        return question.activities.get(), item["custom"]

    def work(self, *kinds):
        run_waiting_jobs(kinds or ["lti_grades", "lti_column"])
