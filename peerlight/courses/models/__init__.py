from peerlight.courses.models.assignments import Activity, Assignment, Attempt, Extension
from peerlight.courses.models.courses import Course, Invitation, Member, ReferenceText, Role, Section
from peerlight.courses.models.questions import Choice, Question, QuestionVersion

__all__ = [
    "Activity",
    "Assignment",
    "Attempt",
    "Choice",
    "Course",
    "Extension",
    "Invitation",
    "Member",
    "Question",
    "QuestionVersion",
    "ReferenceText",
    "Role",
    "Section",
]
