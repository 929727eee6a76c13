"""Where a link in the LMS leads, and making such links."""

import secrets
from dataclasses import asdict, dataclass

from django.db import transaction
from django.http import HttpRequest
from django.utils.translation import gettext as _

from peerlight.courses.availability.visibility import visible_activities
from peerlight.courses.errors import Refusal
from peerlight.courses.models import Member
from peerlight.jobs.queueing import enqueue
from peerlight.lti.grades.columns import describe_column, may_add_columns, use_column
from peerlight.lti.grades.kinds import ADD_COLUMN
from peerlight.lti.links.copies import copy_placement
from peerlight.lti.messages import keys
from peerlight.lti.messages import vocabulary as words
from peerlight.lti.messages.claims import Launch
from peerlight.lti.models import LmsCourse, Placement

# A key of the visit's data.
CHOOSING = "peerlight_lti_choosing"


FRAME_HEIGHT = 700


@dataclass(frozen=True)
class Choosing:
    """What a visit remembers while its teacher chooses what a link leads to."""

    title: str
    offers_column: bool
    # For a link that exists already.
    link_id: str = ""
    column_url: str = ""
    # For deep linking.
    return_url: str = ""
    deployment_id: str = ""
    echo: object = None
    accepts_frames: bool = False

    @classmethod
    def begin(cls, launch: Launch, lms_course: LmsCourse) -> dict[str, object]:
        """As data for the visit."""
        asked = launch.deep_linking
        if launch.is_deep_linking:
            choosing = cls(
                asked.text("title")[:200],
                offers_column=asked.raw.get("accept_lineitem") is not False,
                return_url=asked.text("deep_link_return_url"),
                deployment_id=launch.deployment_id,
                echo=asked.raw.get("data"),
                accepts_frames="iframe" in asked.texts("accept_presentation_document_targets"),
            )
        else:
            offers_column = not launch.column_url and may_add_columns(lms_course)
            choosing = cls(launch.link_title, offers_column, launch.link_id, launch.column_url)
        return {CHOOSING: asdict(choosing)}

    @classmethod
    def of(cls, request: HttpRequest) -> "Choosing | None":
        return cls(**request.session[CHOOSING]) if CHOOSING in request.session else None


def follow(lms_course: LmsCourse, launch: Launch) -> Placement | None:
    """None for a link that leads nowhere yet."""
    if launch.token == words.COURSE_PAGE:
        return Placement(lms_course=lms_course)
    own = lms_course.placements.select_related("assignment").exclude(assignment__is_archived=True)
    placement = own.filter(token=launch.token).first() or own.filter(links__resource_link_id=launch.link_id).first()
    if placement is None and not lms_course.placements.filter(token=launch.token).exists():
        placement = _follow_into_copy(lms_course, launch)
    if placement and placement.assignment and launch.column_url:
        use_column(lms_course, placement.assignment, launch.column_url)
    return placement


def _follow_into_copy(lms_course: LmsCourse, launch: Launch) -> Placement | None:
    others = Placement.objects.filter(lms_course__platform=lms_course.platform_id).exclude(assignment__is_archived=True)
    named = {"token": launch.token} if launch.token else {"links__resource_link_id__in": launch.link_history}
    if not (originals := list(others.filter(**named).select_related("lms_course", "assignment"))):
        return None
    placement = copy_placement(lms_course, originals, launch)
    if placement is None:
        raise Refusal(_("This activity comes from another course, and has not been copied into this one yet."))
    if not launch.token:
        lms_course.links.update_or_create(resource_link_id=launch.link_id, defaults={"placement": placement})
    return placement


def landing_page(member: Member, placement: Placement) -> str:
    """A student goes straight to the one question or reading of an assignment that has nothing else to say."""
    assignment = placement.assignment
    if assignment is None:
        return member.course.get_absolute_url()
    if not member.is_staff:
        if not assignment.is_published:
            raise Refusal(_("Your teacher has not opened this activity yet."))
        activities = list(visible_activities(member).filter(assignment=assignment)[:2])
        if len(activities) == 1 and not assignment.instructions:
            return activities[0].get_absolute_url()
    return assignment.get_absolute_url()


@transaction.atomic
def point_link(choosing: Choosing, placement: Placement, *, with_column: bool) -> None:
    lms_course = placement.lms_course
    lms_course.links.update_or_create(resource_link_id=choosing.link_id, defaults={"placement": placement})
    if placement.assignment and choosing.column_url:
        use_column(lms_course, placement.assignment, choosing.column_url)
    elif placement.assignment and with_column:
        enqueue(ADD_COLUMN, placement.pk)


def deep_link_response(choosing: Choosing, placement: Placement, launch_url: str, *, with_column: bool) -> str:
    platform, assignment = placement.lms_course.platform, placement.assignment
    item: dict[str, object] = {
        "type": "ltiResourceLink",
        "title": str(assignment or "Peerlight"),
        "url": launch_url,
        "custom": {words.LINK_PARAMETER: placement.token, **words.ASKED_VARIABLES},
    }
    if choosing.accepts_frames:
        item["iframe"] = {"height": FRAME_HEIGHT}
    if assignment and with_column:
        item["lineItem"] = describe_column(placement)
    if assignment and assignment.due_at:
        item["submission"] = {"endDateTime": assignment.due_at.isoformat()}
    claims: dict[str, object] = {
        "iss": platform.client_id,
        "aud": platform.issuer,
        "nonce": secrets.token_urlsafe(),
        f"{words.CLAIM}message_type": "LtiDeepLinkingResponse",
        f"{words.CLAIM}version": words.VERSION,
        f"{words.CLAIM}deployment_id": choosing.deployment_id,
        f"{words.DEEP_LINK_CLAIM}content_items": [item],
    }
    if choosing.echo is not None:
        claims[f"{words.DEEP_LINK_CLAIM}data"] = choosing.echo
    return keys.sign(claims)
