import csv

from django.urls import reverse
from pytest_django.asserts import assertContains

from settings.demo.accounts import open_accounts
from settings.demo.course import make_demo_course
from tests.classroom import signed_in


def test_the_demo_has_reports_and_its_accounts_work_only_while_it_runs(db, client, settings):
    users, password = open_accounts()
    course = make_demo_course(users["teacher"], users["student"], class_size=12)
    assert make_demo_course(users["teacher"], users["student"]) == course
    kinds = [activity.kind for activity in course.assignments.get(title="Energy").live_activities()]
    assert list(dict.fromkeys(kinds)) == ["reading", "quiz", "peer"]
    credentials = {"username": users["teacher"].username, "password": password}
    assertContains(client.post(reverse("login"), credentials), "do not match")

    settings.PEERLIGHT_DEMO = True
    client.post(reverse("login"), credentials)
    report = client.get(reverse("peerlight:question_report", args=[course.pk, course.questions.earliest("pk").pk]))
    for text in ("Simulated class", "Chosen by", "<path"):
        assertContains(report, text)
    reading = client.get(reverse("peerlight:reading_report", args=[course.pk, course.readings.first().pk]))
    for text in ('class="heat-', "In the later quiz", "Simulated student"):
        assertContains(reading, text)
    settings.PEERLIGHT_DEMO = False
    assert client.get(course.get_absolute_url()).status_code == 302


def test_the_week_of_edits_gives_the_grades_worked_out_by_hand(db, settings):
    """Each question gives 50 for every step or 25 for the first alone, and 50 more for a right final answer."""
    settings.PEERLIGHT_DEMO = True
    users, _password = open_accounts()
    course = make_demo_course(users["teacher"], users["student"], class_size=6)
    teacher = signed_in(users["teacher"])
    download = teacher.get(reverse("peerlight:export_gradebook", args=[course.pk])).getvalue().decode("utf-8-sig")
    assert {row["Name"]: row["Units"] for row in csv.DictReader(download.splitlines())} == {
        "Demo student": "Excused",
        "Simulated student 01": "100.0",  # after the deadline, with an extension; chose Bar, the new right choice
        "Simulated student 02": "91.67",  # 100 + 100 + 75: right, but stopped at the last review
        "Simulated student 03": "25.0",  # 50 + 25 + 0: wrong, then wrong and stopped, then nothing
        "Simulated student 04": "100.0",  # "Joul" was a typo, and Watt is the corrected key
        "Simulated student 05": "83.33",  # 100 + 50 + 100: Joule was the key only by mistake
        "Simulated student 06": "66.67",  # 50 + 100 + 50: chose Volt, which Bar has replaced
    }
    changes = teacher.get(reverse("peerlight:api_audit_trail", args=[course.pk])).json()["results"]
    assert {"key", "extension", "excused"} <= {each["kind"] for each in changes if each["actor_name"] == "Demo teacher"}
