import secrets
from zoneinfo import ZoneInfo

from django.conf import settings
from django.core.validators import MaxValueValidator
from django.db import models
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from peerlight.jobs.models import current_language

MAX_HOURS = 24 * 365


class Course(models.Model):
    class Discipline(models.TextChoices):
        BIOLOGY = "biology", _("Biology")
        CHEMISTRY = "chemistry", _("Chemistry")
        COMPUTING = "computing", _("Computing")
        ENGINEERING = "engineering", _("Engineering")
        HEALTH = "health", _("Health")
        HUMANITIES = "humanities", _("Humanities")
        MATHEMATICS = "mathematics", _("Mathematics")
        PHYSICS = "physics", _("Physics")
        SOCIAL_SCIENCE = "social-science", _("Social science")
        OTHER = "other", _("Other")

    title = models.CharField(_("title"), max_length=200)
    discipline = models.CharField(_("discipline"), max_length=30, choices=Discipline, default=Discipline.OTHER)
    time_zone = models.CharField(_("time zone"), max_length=64, default=timezone.get_default_timezone_name)
    # That in which it was made. Its reminders and briefings have no request to take one from.
    language = models.CharField(max_length=35, default=current_language, editable=False)
    drop_lowest = models.PositiveSmallIntegerField(
        _("lowest assignment grades to drop"),
        default=0,
        validators=[MaxValueValidator(100)],
        help_text=_("Each student's course grade leaves out this many."),
    )
    reminder_hours = models.PositiveSmallIntegerField(
        _("hours before the deadline to send a reminder"),
        default=0,
        validators=[MaxValueValidator(24 * 14)],
        help_text=_("Students who have not finished get one email, unless they opt out. 0 sends none."),
    )
    is_over = models.BooleanField(
        _("this course is over"),
        default=False,
        help_text=_("It moves to everyone's past courses, and nothing in it is listed as due. All work is kept."),
    )
    is_simulated = models.BooleanField(default=False, help_text=_("Its students and their work are made up."))
    # Kept here, where every request has it, so that a course with no study pays no query to find that out.
    runs_study = models.BooleanField(default=False, db_default=False, editable=False)
    created_at = models.DateTimeField(default=timezone.now, editable=False)

    def __str__(self) -> str:
        return self.title

    def get_absolute_url(self) -> str:
        return reverse("peerlight:course", args=[self.pk])

    @property
    def zone(self) -> ZoneInfo:
        return ZoneInfo(self.time_zone)


class Section(models.Model):
    """A group within a course, such as a tutorial, by which lists and reports can be filtered."""

    course = models.ForeignKey(Course, models.CASCADE, related_name="sections")
    name = models.CharField(_("name"), max_length=100)

    class Meta:
        ordering = ["name"]
        constraints = [models.UniqueConstraint(fields=["course", "name"], name="peerlight_section_names")]

    def __str__(self) -> str:
        return self.name


class Role(models.TextChoices):
    STUDENT = "student", _("Student")
    ASSISTANT = "assistant", _("Assistant")
    TEACHER = "teacher", _("Teacher")


def counted(path: str = "") -> models.Q:
    """Who belongs in pools, tallies and reports, as a filter on the member at the end of `path`."""
    prefix = f"{path}__" if path else ""
    return models.Q(**{f"{prefix}role": Role.STUDENT, f"{prefix}is_active": True, f"{prefix}is_test": False})


class Member(models.Model):
    """A person in a course. Work points here and not at the account, so it outlives the account."""

    course = models.ForeignKey(Course, models.CASCADE, related_name="members")
    user = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.SET_NULL, null=True, blank=True, related_name="peerlight_members"
    )
    name = models.CharField(_("name"), max_length=200)
    role = models.CharField(_("role"), max_length=10, choices=Role, default=Role.STUDENT)
    section = models.ForeignKey(
        Section, models.SET_NULL, null=True, blank=True, related_name="members", verbose_name=_("section")
    )
    # These two come from the teacher's roster, never from what a student types.
    email = models.EmailField(_("email"), blank=True)
    student_number = models.CharField(_("student ID"), max_length=50, blank=True)
    extra_hours = models.PositiveSmallIntegerField(
        _("extra hours on every deadline"), default=0, validators=[MaxValueValidator(MAX_HOURS)]
    )
    wants_reminders = models.BooleanField(default=True)
    has_taught = models.BooleanField(default=False, editable=False, help_text=_("They were once a teacher here."))
    is_active = models.BooleanField(default=True, help_text=_("Off for someone who has left. Their work is kept."))
    is_test = models.BooleanField(default=False, help_text=_("An LMS's test student, left out of pools and reports."))
    allows_reuse = models.BooleanField(default=False, help_text=_("Their shared explanations may serve later terms."))
    allows_research = models.BooleanField(default=False, help_text=_("Their work may go into de-identified exports."))
    merged_into = models.ForeignKey(
        "self", models.SET_NULL, null=True, blank=True, editable=False, related_name="merged_places"
    )
    joined_at = models.DateTimeField(default=timezone.now, editable=False)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["course", "user"], name="peerlight_one_membership")]

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("peerlight:member", args=[self.course_id, self.pk])

    @property
    def is_staff(self) -> bool:
        return self.role != Role.STUDENT

    @property
    def is_teacher(self) -> bool:
        return self.role == Role.TEACHER


def new_token() -> str:
    return secrets.token_urlsafe(18)


class Invitation(models.Model):
    """A link that gives a role in a course or, with no course, the right to start courses or to run the site."""

    ADMIN = "admin"

    token = models.CharField(max_length=40, unique=True, default=new_token, editable=False)
    course = models.ForeignKey(Course, models.CASCADE, null=True, blank=True, related_name="invitations")
    role = models.CharField(max_length=10, choices=[*Role.choices, (ADMIN, _("Site admin"))])
    expires_at = models.DateTimeField(null=True, blank=True)
    # A personal link: holding it proves that this place on the roster is one's own.
    member = models.OneToOneField(Member, models.CASCADE, null=True, editable=False, related_name="personal_link")
    is_to_be_mailed = models.BooleanField(default=False, editable=False)

    def __str__(self) -> str:
        return f"{self.get_role_display()}, {self.course or 'site'}"

    def get_absolute_url(self) -> str:
        return reverse("peerlight:join", args=[self.token])

    @property
    def is_single_use(self) -> bool:
        return self.role != Role.STUDENT or self.member_id is not None


class ReferenceText(models.Model):
    """Plain text on the course's subject, such as its textbook. Explanations are compared with it."""

    course = models.ForeignKey(Course, models.CASCADE, related_name="reference_texts")
    source = models.CharField(max_length=100, help_text=_("Names what supplied it, so that a revision replaces it."))
    text = models.TextField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["course", "source"], name="peerlight_one_text_per_source")]

    def __str__(self) -> str:
        return self.source
