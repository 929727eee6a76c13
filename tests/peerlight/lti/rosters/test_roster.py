import threading

import pytest

from peerlight.courses.models import Member
from peerlight.courses.models.courses import counted
from peerlight.jobs.queueing import retrain
from peerlight.lti.calls import services, transport
from tests.peerlight.lti.lms import INSTRUCTOR, LEARNER, NRPS, ROLES


def entry(sub, *roles, **fields):
    return {"user_id": sub, "roles": list(roles or ["Learner"]), "name": f"Person {sub}"} | fields


def students():
    return sorted(Member.objects.filter(counted()).values_list("lms__subject", flat=True))


def test_reports_list_who_has_not_started_and_drop_who_has_left(school, lms):
    activity, custom = school.place_question()
    leaver = school.open(sub="gone", custom=custom)
    leaver.answer(activity)
    lms.roster = [entry("t1", "Instructor"), entry(7), entry("s2", LEARNER), entry("s3", status="Inactive")]
    lms.roster += [entry("parent", "Mentor"), {"roles": ["Learner"]}, "nonsense"]
    school.work("lti_course")
    assert students() == ["7", "s2"]
    assert [call["query"] for call in lms.calls("members")] == ["", "from=2,AbC", "from=4,AbC", "from=6,AbC"]
    page = school.teacher().get("progress", activity.assignment_id).text
    assert ("Person s2" in page, "Person gone" in page) == (True, False)
    assert (leaver.get("course").status_code, leaver.member.attempts.count()) == (403, 1)
    assert school.open(sub="s2").course.members.count() == 4
    lms.roster.append(entry("gone"))
    retrain()
    school.work("lti_course")
    assert students() == ["7", "gone", "s2"]


def test_the_roster_does_not_demote_a_non_editing_teacher(school, lms):
    assistant = school.open(sub="t2", roles=[INSTRUCTOR, f"{ROLES}membership/Instructor#TeachingAssistant"])
    lms.roster = [entry("t2", "Learner"), entry("s1")]
    school.work("lti_course")
    assert students() == ["s1"]
    assert assistant.get("questions").status_code == 200


@pytest.mark.parametrize(
    ("trouble", "reason"),
    [
        ("refusal", "above the limit"),
        ("empty", "lists nobody"),
        ("html", "not JSON"),
        ("endless", "more than 2 pages"),
        ("huge", "too long"),
        ("elsewhere", "another site"),
        ("redirect", "answered 302"),
    ],
)
def test_a_roster_that_is_not_whole_changes_nothing(school, lms, make_lms, monkeypatch, trouble, reason):
    teacher, elsewhere = school.teacher(), make_lms()
    school.open()
    lms.roster = [entry(f"n{number}") for number in range(6)]
    answers = {"refusal": (403, "Enrolments above the limit"), "empty": (200, {"members": []}), "html": (200, "<p>")}
    answers |= {"redirect": (302, "", {"Location": f"{elsewhere.url}/members"}), "huge": (200, " " * 6000)}
    lms.faults["members"] = [answers[trouble]] if trouble in answers else []
    lms.next_page_origin = elsewhere.url if trouble == "elsewhere" else None
    monkeypatch.setattr(services, "MAX_PAGES", 2)
    monkeypatch.setattr(transport, "MAX_BYTES", 5000)
    school.work("lti_course")
    assert (students(), elsewhere.requests) == (["s1"], [])
    assert reason in teacher.get("lti_course").text


def test_everything_works_without_a_roster(school, lms):
    without = {f"{NRPS}claim/namesroleservice": None}
    activity, custom = school.place_question(**without)
    school.open(custom=custom, column=5, **without).answer(activity)
    school.work("lti_course", "lti_grades")
    assert (lms.gradebook, lms.calls("members")) == ({("5", "s1"): 100}, [])


def test_an_lms_that_hangs_costs_the_night_one_timeout(school, lms, monkeypatch):
    tabs = [school.teacher(course=course) for course in "234"]
    school.work("lti_course")
    released, lms.requests = threading.Event(), []
    lms.faults["members"] = [lambda: (released.wait(), (200, ""))[1]] * 2
    monkeypatch.setattr(transport, "TIMEOUT_SECONDS", 0.2)
    retrain(may_skip=True)
    school.work("lti_course")
    assert len(lms.calls("members")) == 1
    assert all("did not answer" in tab.get("lti_course").text for tab in tabs)
    tabs[0].post("lti_course")
    school.work("lti_course")
    released.set()
    assert len(lms.calls("members")) == 2
