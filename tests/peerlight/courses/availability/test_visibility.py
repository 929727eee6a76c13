from datetime import timedelta
from itertools import product

from django.http import Http404
from django.utils import timezone

from peerlight.courses.availability.visibility import get_activity, visible_activities
from peerlight.courses.models import Activity, Course, Extension, Member


def loads(member, activity):
    try:
        return get_activity(member, activity.pk) == activity
    except Http404:
        return False


def test_one_activity_loads_exactly_where_it_would_be_listed(classroom):
    now, day = timezone.now(), timedelta(days=1)
    courses, either = [classroom.course, Course.objects.create(title="Another")], (True, False)
    activities = []
    for course, is_published, is_archived, opens_at in product(courses, either, either, (None, now - day, now + day)):
        assignment = course.assignments.create(is_published=is_published, is_archived=is_archived, opens_at=opens_at)
        for kind, is_removed in product(("peer", "uninstalled"), either):
            activities.append(assignment.activities.create(kind=kind, position=0, is_removed=is_removed))
    for member, count in ((classroom.enrol().member, 2), (classroom.teacher.member, 6)):
        listed = set(visible_activities(member).exclude(pk=classroom.activity.pk))
        assert {each for each in activities if loads(member, each)} == listed
        assert len(listed) == count


def test_an_activity_has_its_readers_extension_and_nobody_elses(classroom):
    lucky, other, due_at = classroom.enrol().member, classroom.enrol().member, timezone.now()
    Extension.objects.create(assignment=classroom.activity.assignment, member=lucky, due_at=due_at)
    admin = Member(course=classroom.course, role="teacher")
    for member, expected in ((lucky, due_at), (other, None), (admin, None)):
        assert get_activity(member, classroom.activity.pk).extended_to == expected
        assert visible_activities(member).get().extended_to == expected


def test_an_activitys_place_leaves_out_those_removed(classroom):
    assignment, start = classroom.activity.assignment, classroom.activity.position
    _removed, last, second = (
        Activity.objects.create(assignment=assignment, kind="peer", position=start + step, is_removed=step == 1)
        for step in (1, 3, 2)
    )
    assert (second.place, last.place) == ((2, 3), (3, 3))
