"""What the nightly refit of a course reads, so that a night can tell that nothing has changed."""

from collections.abc import Iterable

from highlights.models import Analysis, Highlight, QuestionLink, Reading
from peerlight.conf import options
from peerlight.courses.models import Attempt, Choice, Member, QuestionVersion


def of_course(scope: str) -> list[Iterable[object]]:
    course_id = int(scope)
    links = QuestionLink.objects.filter(reading__course=course_id)
    linked = links.values("question")
    failures = Analysis.objects.filter(course=course_id).exclude(encoder_failed_at=None)
    return [
        Member.objects.filter(course=course_id).values_list("pk", "role", "is_active", "is_test"),
        Reading.objects.filter(course=course_id).values_list("pk", "version"),
        links.values_list("question", "reading", "question__latest", "question__bloom"),
        Choice.objects.filter(question__in=linked).values_list("pk", "is_correct"),
        QuestionVersion.objects.filter(question__in=linked).values_list("pk", "marking"),
        Attempt.objects.filter(question__in=linked).values_list("pk", "first_choice"),
        Highlight.objects.filter(reading__course=course_id).values_list("pk", "removed_at"),
        # Each night on which the encoder failed is a reason to try again on the next.
        failures.values_list("encoder_failed_at") if options.ENCODER else [],
    ]
