"""Readings go along when their assignments, or their whole course, are copied. Highlights stay behind."""

from highlights.models import AssignedReading, QuestionLink, Reading
from highlights.readings.library import keep_reference_text, link_questions
from peerlight.courses.copying.content import Copies, duplicate
from peerlight.courses.questions.images import copy_images


def copy_readings(copies: Copies) -> None:
    """A question copied on its own leaves its reading behind, since sharing one is not sharing the other."""
    assigned = list(AssignedReading.objects.filter(activity__in=copies.activities))
    links = list(QuestionLink.objects.filter(question__in=copies.questions).defer("match"))
    wanted = {each.reading_id for each in assigned}
    if copies.is_whole_course:
        wanted.update(copies.source.readings.filter(is_archived=False).values_list("pk", flat=True))
    elif copies.source == copies.target:
        wanted.update(link.reading_id for link in links)
    for original in copies.source.readings.filter(pk__in=wanted).iterator():
        reading = original if copies.source == copies.target else _copy(original, copies)
        for each in assigned:
            if each.reading_id == original.pk:
                AssignedReading.objects.get_or_create(
                    activity=copies.activities[each.activity_id], defaults={"reading": reading}
                )
        link_questions(
            reading, [copies.questions[link.question_id] for link in links if link.reading_id == original.pk]
        )


def _copy(original: Reading, copies: Copies) -> Reading:
    """Two assignments copied one after the other share one copy of a reading."""
    alike = copies.target.readings.filter(title=original.title, html=original.html, is_archived=False)
    if same := next((reading for reading in alike if reading.pages == original.pages), None):
        return same
    copy_images(f"{original.html} {original.source}", copies.source.pk, copies.target.pk)
    reading = duplicate(original, course=copies.target, version=1)
    keep_reference_text(reading)
    return reading
