"""A request that is sent again has its effect once. tests/races sends them at the same instant."""

import re
from datetime import timedelta
from pathlib import Path

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.urls import get_resolver, reverse
from django.utils import timezone

from highlights.models import Reading
from highlights.readings.importing import save_pasted
from peerlight.courses.models import ApiToken, Assignment, Course, Invitation, QuestionImport, Receipt, Role, Section
from peerlight.courses.writes import receipts

ROOT = Path(__file__).parents[4]
# Every other URL goes through the guard.
UNGUARDED = {
    "only reads": {"healthz", "readyz", "metrics", "api_schema", "api_docs", "home", "live_beacon", "lti_jwks"}
    | {"join_live"},
    "sets a value": {"login", "logout", "change_password", "new_password", "new_password_by_teacher"}
    | {"set_language", "due", "stop_reminders", "change_email", "confirm_email"},
    "has one account or one mail for an address": {"sign_up", "reset_password"},
    "is called by an LMS, with a nonce or a ticket": {"lti_login", "lti_launch", "lti_window", "lti_register"},
}


def patterns(resolver):
    for each in resolver.url_patterns:
        if not hasattr(each, "url_patterns"):
            yield each
        elif each.app_name != "admin":
            yield from patterns(each)


def test_no_url_escapes_the_guard():
    escaping = {each.name for each in patterns(get_resolver()) if not hasattr(each.callback, "peerlight_once_only")}
    assert escaping == set().union(*UNGUARDED.values())


def test_every_form_that_posts_to_the_site_carries_the_token_by_which_a_repeat_is_known():
    folders = [ROOT / name for name in ("peerlight", "tmpi_curation", "highlights", "templates")]
    without = {
        path.name
        for folder in folders
        for path in folder.rglob("*.html")
        for form in re.findall(r"<form[^\n]*method=\"post\".*?</form>", path.read_text(), re.S)
        if "{% csrf_token %}" not in form
    }
    # These post to an LMS, or have a signed token as their proof.
    assert without == {"from_storage.html", "return.html", "stop_reminders.html"}


class Page:
    """One showing of a page with a form."""

    def __init__(self, client, url):
        self.client, self.url = client, url
        self.token = re.search('name="csrfmiddlewaretoken" value="(.*?)"', client.get(url).text)[1]

    def send(self, action=None, **fields):
        fields["csrfmiddlewaretoken"] = self.token
        return self.client.post(action or self.url, fields, headers={"Referer": f"http://testserver{self.url}"})


def page_of(classroom, name, *args):
    return Page(classroom.teacher.client, classroom.url(name, *args))


def test_a_copy_for_next_term_is_made_once_and_each_repeat_leads_to_it(classroom):
    page = page_of(classroom, "rollover")
    replies = [page.send(title="Spring") for _ in range(3)]
    assert {reply["Location"] for reply in replies} == {Course.objects.get(title="Spring").get_absolute_url()}
    assert "sent twice, and done once" in page.client.get(replies[0]["Location"]).text
    assert page.send(title="Summer")["Location"] == Course.objects.get(title="Summer").get_absolute_url()


def test_readings_are_assigned_once(classroom):
    reading = Reading(course=classroom.course, title="Ice")
    save_pasted(reading, "Ice floats.")
    page = page_of(classroom, "assign_readings")
    for _ in range(2):
        assert page.send(readings=[reading.pk], kind="quiz", title="Read").status_code == 302
    assert Assignment.objects.get(title="Read").activities.count() == 1


def test_going_back_to_a_form_and_sending_it_again_is_a_repeat_until_one_insists(classroom):
    fields = {"title": "Optics", "discipline": classroom.course.discipline, "time_zone": "UTC"}
    made = []
    for _ in range(3):
        reply = Page(classroom.teacher.client, reverse("peerlight:new_course")).send(**fields)
        made.append((reply["Location"], Course.objects.filter(title="Optics").count()))
    assert made[0] == made[1]
    assert (made[1][1], made[2][1]) == (1, 2)


def test_a_button_that_comes_back_to_its_page_works_each_time(classroom):
    for _ in range(2):
        page = page_of(classroom, "people")
        for _click in range(2):
            page.send(classroom.url("invite"), role=Role.ASSISTANT)
    assert Invitation.objects.filter(role=Role.ASSISTANT).count() == 2


def test_a_form_that_was_refused_can_be_sent_again(classroom):
    section = Section.objects.create(course=classroom.course, name="Lab")
    page = page_of(classroom, "sections")
    page.send(name="Lab")
    section.delete()
    page.send(name="Lab")
    assert Section.objects.count() == 1


def test_files_are_told_apart_by_their_contents(classroom):
    page = page_of(classroom, "import_questions")
    for unit in ("Joule", "Joule", "Erg"):
        page.send(file=SimpleUploadedFile("bank.gift", f"Energy? {{={unit} ~Watt}}".encode()))
    assert [each.found for each in QuestionImport.objects.all()] == [1, 1]


def test_a_reload_shows_the_same_token_which_the_database_does_not_hold(classroom):
    page = Page(classroom.teacher.client, reverse("peerlight:tokens"))
    first = page.send(name="Script", days=30)
    secret = first.context["secret"]
    assert secret in page.send(name="Script", days=30).text
    assert ApiToken.objects.count() == 1
    assert secret.encode() not in bytes(Receipt.objects.get().reply)


@pytest.fixture
def create(classroom):
    def call(key=None, by=classroom.teacher, **fields):
        headers = {"Idempotency-Key": key} if key else {}
        return by.client.post(classroom.url("api_assignments"), fields, "application/json", headers=headers)

    return call


def test_an_idempotency_key_belongs_to_one_caller_and_one_request(classroom, create):
    first, again = create("a", title="Two"), create("a", title="Two")
    assert (again.status_code, again.json(), again["Idempotent-Replayed"]) == (201, first.json(), "true")
    assert create("a", title="Three").status_code == 422
    others = [create("a", classroom.enrol(Role.TEACHER), title="Two"), create(title="Two"), create(title="Two")]
    assert len({reply.json()["id"] for reply in (first, *others)}) == 4


def test_a_call_that_failed_does_not_use_up_its_key(create):
    assert [create("a", title=title).status_code for title in ("", "Two")] == [400, 201]


def test_an_upload_can_have_a_key(classroom):
    def upload():
        fields = {"file": SimpleUploadedFile("bank.gift", b"Energy? {=Joule ~Watt}")}
        return classroom.teacher.client.post(
            classroom.url("api_question_imports"), fields, headers={"Idempotency-Key": "a"}
        ).json()

    assert upload() == upload()
    assert QuestionImport.objects.get().found == 1


def test_a_request_at_work_is_waited_for_and_one_that_died_is_not(create, monkeypatch):
    monkeypatch.setattr(receipts, "PATIENCE_SECONDS", 2 * receipts.POLL_SECONDS)
    create("a", title="Two")
    Receipt.objects.update(reply=None)
    assert create("a", title="Two").status_code == 409
    Receipt.objects.update(created_at=timezone.now() - receipts.PRESUMED_DEAD)
    assert create("a", title="Two").status_code == 201


def test_receipts_go_after_a_day(create):
    create("old", title="Two")
    Receipt.objects.update(created_at=timezone.now() - timedelta(hours=25))
    create("new", title="Three")
    receipts.forget_old(None)
    assert create("new", title="Three").has_header("Idempotent-Replayed")
    assert Receipt.objects.count() == 1
