"""The site as `./run` starts it, used over HTTP."""

import re
import signal
import subprocess
import sys
from contextlib import ExitStack, contextmanager

import httpx
import pytest

from settings.operations.static_version import static_version
from tests import servers
from tests.classroom import RIGHT_TEXTS, STEM, WRONG_TEXTS


class Visitor(httpx.Client):
    def __init__(self, address):
        # No socket outlives its request, so a visitor needs no closing.
        limits = httpx.Limits(max_keepalive_connections=0)
        super().__init__(base_url=address, follow_redirects=True, timeout=60, trust_env=False, limits=limits)

    def submit(self, path, **fields):
        self.get(path)
        return self.post(path, data=fields, headers={"X-CSRFToken": self.cookies["csrftoken"]}).raise_for_status()

    def call(self, path, **body):
        return self.post(path, json=body, headers={"X-CSRFToken": self.cookies["csrftoken"]}).raise_for_status().json()

    def sign_up(self, token, name):
        fields = {"first_name": "Test Person", "username": f"{name}@example.org"}
        self.submit(f"/accounts/sign-up/{token}/", **fields, password1="a long phrase", password2="a long phrase")
        return self


INVITE_ADMIN = """
from django.core.management import call_command
from peerlight.courses.people.membership import invite
call_command("migrate", verbosity=0)
print(f"sign-up/{invite(None, Invitation.ADMIN).token}/")
"""


@contextmanager
def all_in_one(data, **variables):
    """With no wait once the link is printed, since a quick admin makes none."""
    port, environment = servers.free_port(), servers.site_environment(data, **variables)
    command = [sys.executable, servers.ROOT / "manage.py", "serve", f"--port={port}"]
    with subprocess.Popen(command, env=environment, stdout=subprocess.PIPE, text=True) as site:
        try:
            yield f"http://127.0.0.1:{port}", next(line for line in site.stdout if "sign-up" in line)
        finally:
            site.terminate()


@contextmanager
def apart_with_celery(data, **variables):
    """As the files in deploy/ run it."""
    if not servers.has_postgres_and_redis():
        pytest.skip("PostgreSQL or Redis is not installed.")
    with servers.postgres() as database, servers.redis() as broker, ExitStack() as stack:
        environment = servers.site_environment(data, DATABASE_URL=database.url, REDIS_URL=broker.url, **variables)
        printed = servers.manage(environment, "shell", "-c", INVITE_ADMIN)
        for part in ("beat", "fast", "errands", "nightly"):
            command = [sys.executable, servers.ROOT / "manage.py", "serve", f"--only={part}"]
            stack.enter_context(servers.Server("", command, lambda: True, signal.SIGKILL, env=environment))
        yield stack.enter_context(servers.site_server(environment, "serve", "--only=web")).url, printed


@pytest.mark.parametrize("site", [all_in_one, apart_with_celery])
def test_from_the_first_start_to_a_vote_that_changes_the_ranking(site, tmp_path):
    with site(tmp_path, WEB_CONCURRENCY="1", PEERLIGHT_NIGHTLY_HOUR="0") as (address, printed):
        admin = Visitor(address).sign_up(re.search(r"sign-up/([\w-]+)/", printed)[1], "admin")
        assert admin.get("/healthz").text == admin.get("/readyz").text == "ok\n"
        assert "/vote/" in admin.get("/api/schema/").text
        styles = admin.get(f"/static/{static_version()}/peerlight/base.css")
        assert "--accent" in styles.text and "immutable" in styles.headers["Cache-Control"]
        admin.submit("/courses/new/", title="Mechanics", discipline="physics", time_zone="UTC")
        weights = {"completion_weight": 100, "first_answer_weight": 0, "final_answer_weight": 0}
        admin.submit(
            "/courses/1/assignments/new/",
            title="Week 1",
            is_published="on",
            grace_minutes=0,
            explanations_shown=6,
            **weights,
        )
        choices = {
            "choice-TOTAL_FORMS": 2,
            "choice-INITIAL_FORMS": 0,
            "choice-0-text": "Neither",
            "choice-1-text": "The truck",
        }
        admin.submit("/courses/1/assignments/1/write/", stem=STEM, **choices, **{"choice-0-is_correct": "on"})
        token = re.search(r"join/([\w-]+)/", admin.get("/courses/1/people/").text)[1]

        def answer(name, choice, text):
            student = Visitor(address).sign_up(token, name)
            return student, student.call(
                "/api/courses/1/peer/1/answer/", version=1, choice=choice, text=text, is_shared=choice == 1
            )

        def ranking():
            rows = admin.get("/api/courses/1/reports/questions/1/explanations/").json()["results"]
            return [row["text"] for row in rows if row["choice"] == 1 and row["score"] is not None]

        for number, text in enumerate(RIGHT_TEXTS[:2]):
            answer(f"early{number}", 1, text)
        servers.wait_for(lambda: len(ranking()) == 2, "the first refit")
        leader, underdog = ranking()
        for number, text in enumerate(WRONG_TEXTS):
            voter, state = answer(f"voter{number}", 2, text)
            voter.call(
                "/api/courses/1/peer/1/vote/",
                position=next(i["position"] for i in state["review"] if i["text"] == underdog),
            )
        servers.wait_for(lambda: ranking() == [underdog, leader], "the votes to change the ranking")
        servers.wait_for(lambda: "nightly work" in admin.get("/site/jobs/?state=done").text, "the night's start")
        assert "No jobs here" in admin.get("/site/jobs/?state=failed").text
