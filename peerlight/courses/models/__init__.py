from peerlight.courses.models.assignments import Activity, Assignment, Attempt, Extension
from peerlight.courses.models.courses import Course, Invitation, Member, ReferenceText, Role, Section
from peerlight.courses.models.grades import Adjustment, AuditEntry, Reminder
from peerlight.courses.models.mail import OutgoingMail
from peerlight.courses.models.questions import Choice, Question, QuestionImport, QuestionTag, QuestionVersion
from peerlight.courses.models.receipts import Receipt
from peerlight.courses.models.tokens import ApiToken

__all__ = [
    "Activity",
    "Adjustment",
    "ApiToken",
    "Assignment",
    "Attempt",
    "AuditEntry",
    "Choice",
    "Course",
    "Extension",
    "Invitation",
    "Member",
    "OutgoingMail",
    "Question",
    "QuestionImport",
    "QuestionTag",
    "QuestionVersion",
    "Receipt",
    "ReferenceText",
    "Reminder",
    "Role",
    "Section",
]
