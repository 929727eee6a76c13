import re
from datetime import timedelta

from django.db import connection
from django.templatetags.static import static
from django.test import Client
from django.test.utils import CaptureQueriesContext

from peerlight.courses.events import grades_changed
from peerlight.courses.models import Attempt
from peerlight.courses.privacy.personal import erase_member
from peerlight.lti.models import LmsMember, Platform
from tests.classroom import make_user, signed_in
from tests.peerlight.lti.school import Tab, hidden_value

OWN_PAGE = {"Sec-Fetch-Site": "same-origin"}


def test_pages_can_be_framed_and_keep_their_links_within_the_visit(school):
    tab = school.teacher()
    page = tab.get("course")
    assert "X-Frame-Options" not in page
    assert "site-header" not in page.text
    assert not page.cookies
    links = re.findall(r'<a [^>]*href="([^"]+)"', page.text)
    assert len(links) > 4
    assert all(link.startswith(tab.prefix) for link in links)
    assert f'href="{static("peerlight/base.css")}"' in page.text


def test_forms_and_their_messages_work_with_no_cookie_but_ours(school):
    tab = school.open(
        Client(enforce_csrf_checks=True), roles=["http://purl.imsglobal.org/vocab/lis/v2/membership#Instructor"]
    )
    assert tab.post("invite", role="student").status_code == 403
    page = tab.post(
        "invite", role="student", csrfmiddlewaretoken=hidden_value(tab.get("people"), "csrfmiddlewaretoken")
    )
    assert "Here is the new link." in page.text
    assert "Here is the new link." not in tab.get("people").text
    assert all(name.startswith("peerlight_lti") for name in tab.client.cookies)
    # An address to pass on does not hold the visit's key.
    assert 'value="http://testserver/join/' in page.text


def test_two_embeds_may_log_in_before_either_launches(school, client):
    both = [school.signed(client, course=course, custom={"peerlight_link": "course"}) for course in "23"]
    tabs = [Tab(client, client.post("/lti/launch/", fields)) for fields in reversed(both)]
    assert ["Physics 3" in tab.get("course").text for tab in tabs] == [True, False]
    assert ["Physics 2" in tab.get("course").text for tab in tabs] == [False, True]


def test_a_visit_ends_for_a_copied_link_a_shared_computer_time_and_a_disabled_lms(school, clock):
    first = school.open()
    assert Client().get(first.start, headers=OWN_PAGE).status_code == 403
    assert school.open(sub="s2").client.get(first.start).status_code == 403
    second = school.open(first.client, sub="s2")
    assert (first.get("course").status_code, second.get("course").status_code) == (403, 200)
    Platform.objects.update(is_enabled=False)
    assert second.get("course").status_code == 403
    Platform.objects.update(is_enabled=True)
    clock.now += timedelta(hours=13)
    assert "open this again from your course" in second.get("course").text


def test_a_visit_reaches_its_own_course_only_and_leaves_a_signed_in_admin_alone(school):
    browser = signed_in(make_user(is_superuser=True))
    elsewhere, tab = school.teacher("s1", course="3"), school.open(browser)
    assert tab.get("questions").status_code == 404
    assert browser.get(f"{tab.prefix}/courses/{elsewhere.course.pk}/").status_code == 404
    assert browser.get(f"{tab.prefix}/api/courses/{elsewhere.course.pk}/assignments/").status_code == 404
    assert browser.get(f"{tab.prefix}/admin/")["Location"] == "http://testserver/admin/"
    assert browser.get(f"{tab.prefix}/")["Location"] == tab.url("course")
    assert browser.get("/site/").status_code == 200
    assert tab.get("api_assignments").status_code == 200
    assert "in your LMS" in elsewhere.post("rollover", title="Next term").text
    assert not type(tab.course).objects.filter(title="Next term").exists()


def test_every_page_of_a_course_opens_for_people_who_have_no_account(school, classroom):
    from tests.access.test_access import routes, table_for

    table, known = table_for(classroom), dict(routes())
    lms_course = school.platform.courses.model.objects.filter(pk=classroom.course.pk)
    lms_course.update(platform=school.platform, context_id="2")
    faults = []
    for role, tab in {"teacher": school.teacher(), "student": school.open()}.items():
        assert tab.course == classroom.course
        for name, row in table.items():
            if role in row.allowed and "<int:course_id>" in known[name] and row.method == "get":
                status = tab.get(name.removeprefix("peerlight:"), *row.args, **row.data or {}).status_code
                if status not in row.statuses and not name.endswith("rollover"):
                    faults.append((role, name, status))
    assert faults == []


def test_a_ticket_carries_a_visit_into_a_new_window(school):
    tab = school.teacher()
    assert tab.get("lti_ticket", to="/site/").status_code == 404
    url = tab.get("lti_ticket", to=tab.url("people")).json()["url"]
    assert Client().get(url).status_code == Client().get(url + "x", headers=OWN_PAGE).status_code == 403
    assert "Person t1" in Client().get(url, headers=OWN_PAGE, follow=True).text


def test_a_students_request_pays_one_query_for_the_outbox_and_none_without_an_lms(
    school, classroom, django_assert_num_queries
):
    activity, custom = school.place_question()
    for assignment, queries in [(classroom.assignment, 0), (activity.assignment, 1)]:
        with django_assert_num_queries(queries):
            grades_changed.send(assignment, [1])
    costs = []
    for student, answered in [(classroom.enrol(), classroom.activity), (school.open(custom=custom), activity)]:
        form = {"action": "answer", "version": 1, "choice": next(iter(answered.asked.version.options)), "text": "Mass."}
        with CaptureQueriesContext(connection) as queries:
            student.get("peer_question", answered.pk)
            student.post("peer_question", answered.pk, **form)
        costs.append(len(queries))
    assert Attempt.objects.exclude(answered_at=None).count() == 2
    assert costs[1] < costs[0]
    assert not school.lms.calls("scores")


def test_erasing_a_student_forgets_who_they_are_in_the_lms(school):
    activity, custom = school.place_question()
    tab = school.open(custom=custom, column=5)
    tab.answer(activity)
    school.work()
    assert b'"s1"' in tab.get("download_my_data").getvalue()
    erase_member(tab.member)
    assert not LmsMember.objects.filter(subject="s1").exists()
    assert tab.get("course").status_code == 403
