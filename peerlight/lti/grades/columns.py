"""Finding or making the gradebook column of a placed assignment."""

import httpx
from django.db import transaction

from peerlight.courses.models import Assignment
from peerlight.formats.errors import InputError
from peerlight.jobs.models import Job
from peerlight.jobs.queueing import enqueue
from peerlight.lti.calls import services, transport
from peerlight.lti.errors import ServiceError
from peerlight.lti.grades.kinds import SEND_GRADES
from peerlight.lti.messages.claims import Fields
from peerlight.lti.messages.vocabulary import COLUMNS_SCOPE, READ_COLUMNS_SCOPE
from peerlight.lti.models import LmsCourse, Placement

COLUMN_TYPE = "application/vnd.ims.lis.v2.lineitem+json"
COLUMNS_TYPE = "application/vnd.ims.lis.v2.lineitemcontainer+json"
FULL_MARKS = 100


def describe_column(placement: Placement) -> dict[str, object]:
    return {"label": str(placement), "scoreMaximum": FULL_MARKS, "resourceId": placement.token}


def may_add_columns(lms_course: LmsCourse) -> bool:
    return bool(lms_course.columns_url) and COLUMNS_SCOPE in lms_course.grade_scopes


@transaction.atomic
def use_column(lms_course: LmsCourse, assignment: Assignment, url: str) -> None:
    column, is_new = lms_course.columns.get_or_create(url=url, defaults={"assignment": assignment})
    if column.assignment_id != assignment.pk:
        # The teacher has pointed the LMS's link at something else.
        column.delete()
        use_column(lms_course, assignment, url)
    elif is_new:
        enqueue(SEND_GRADES, assignment.pk)


def find_columns(placement: Placement) -> bool:
    """A launch names its link's column. This is for students who reached the assignment by another way."""
    lms_course = placement.lms_course
    scope = next((each for each in (COLUMNS_SCOPE, READ_COLUMNS_SCOPE) if each in lms_course.grade_scopes), None)
    if not (scope and placement.assignment and transport.is_secure(lms_course.columns_url)):
        return False
    url = str(httpx.URL(lms_course.columns_url).copy_add_param("resource_id", placement.token))
    pages = services.pages(lms_course.platform, scope, url, COLUMNS_TYPE)
    items = [Fields(item) for page in pages if isinstance(page, list) for item in page]
    urls = [item.text("id") for item in items if item.text("resourceId") == placement.token]
    for found in filter(transport.is_secure, urls):
        use_column(lms_course, placement.assignment, found)
    return bool(urls)


def add_column(job: Job) -> None:
    placement = Placement.objects.filter(pk=job.scope, assignment__lms_columns=None).first()
    if not (placement and placement.assignment):
        return
    lms_course = placement.lms_course
    try:
        if not find_columns(placement):
            body = describe_column(placement)
            made = services.call(lms_course.platform, COLUMNS_SCOPE, "POST", lms_course.columns_url, COLUMN_TYPE, body)
            if transport.is_secure(url := Fields(made.json()).text("id")):
                use_column(lms_course, placement.assignment, url)
    except ServiceError as error:
        if error.is_outage:
            raise
        raise InputError(str(error)) from error
