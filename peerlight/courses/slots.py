"""The places on pages where features show panels. Search for a slot's name to find its pages and its panels.

A template says `{% peerlight_panels "BELOW_QUESTION" question %}`. Like a view, a panel takes the request and the
member who is looking, and then the slot's subject. It returns safe HTML, or "" when it has nothing to show.
"""

from django.http import HttpRequest
from django.template.context_processors import csrf
from django.template.loader import render_to_string

from peerlight.courses.models import Activity, Assignment, Attempt, Member, Question
from peerlight.courses.plugins import Hook

CourseSlot = Hook[[HttpRequest, Member], str]
AssignmentSlot = Hook[[HttpRequest, Member, Assignment], str]
QuestionSlot = Hook[[HttpRequest, Member, Question], str]
ActivitySlot = Hook[[HttpRequest, Member, Activity], str]
AttemptSlot = Hook[[HttpRequest, Member, Attempt], str]
PersonSlot = Hook[[HttpRequest, Member, Member], str]

# On every page of a course.
COURSE_BAR = CourseSlot()

# On students' pages.
STUDENT_COURSE = CourseSlot()
BEFORE_ANSWER = ActivitySlot()
PEER_STEP = AttemptSlot()
AFTER_QUESTION = AttemptSlot()
OWN_EXPLANATION = AttemptSlot()

# On the staff's pages.
COURSE_SETTINGS = CourseSlot()
REPORT_ACTIONS = CourseSlot()
ASSIGNMENT_ACTIONS = AssignmentSlot()
BELOW_ASSIGNMENT = AssignmentSlot()
QUESTION_ACTIONS = QuestionSlot()
BELOW_QUESTION = QuestionSlot()
EDIT_QUESTION = QuestionSlot()
BRIEFING_QUESTION = QuestionSlot()
ATTEMPT_DETAIL = AttemptSlot()
PERSON_ACTIONS = PersonSlot()
STUDENT_HISTORY = PersonSlot()


def render_panel(request: HttpRequest, template: str, /, **values: object) -> str:
    """Without the site's context processors, which have already run for the page."""
    return render_to_string(template, {"request": request, **csrf(request), **values})
