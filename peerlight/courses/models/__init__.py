from peerlight.courses.models.assignments import Activity, Assignment, Attempt, Extension
from peerlight.courses.models.courses import Course, Invitation, Member, ReferenceText, Role, Section
from peerlight.courses.models.questions import Choice, Question, QuestionImport, QuestionTag, QuestionVersion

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
    "QuestionImport",
    "QuestionTag",
    "QuestionVersion",
    "ReferenceText",
    "Role",
    "Section",
]
