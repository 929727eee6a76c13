from peerlight.courses.models import Activity, Course


def unplanned_lectures(course: Course) -> set[int]:
    """An assignment that only records what was asked on the spot would give next term work that it can never finish."""
    activities = Activity.objects.filter(assignment__course=course, is_removed=False)
    unplanned = activities.filter(live_round__is_unplanned=True)
    lectures = unplanned.exclude(assignment__in=activities.exclude(pk__in=unplanned).values("assignment"))
    return set(lectures.values_list("assignment", flat=True))
