from django.utils.translation import gettext_lazy as _

from highlights import kinds
from highlights.annotations import privacy
from highlights.annotations.merging import merge_members
from highlights.annotations.panels import outbox
from highlights.predictions import following
from highlights.predictions.answer_sets import answer_set
from highlights.quizzes.panels import after_question, before_answer, later_quiz
from highlights.readings.copying import copy_readings
from highlights.readings.openings import openings_of
from highlights.readings.panels import question_section
from highlights.reports.panels import briefing_question, report_actions, student_history
from peerlight.courses import events, slots
from peerlight.courses.copying.content import content_copied
from peerlight.courses.plugins import Feature, Tab
from peerlight.courses.web.access import EVERYONE

FEATURE = Feature(
    activity_kinds=[kinds.QUIZ, kinds.LATER_QUIZ, kinds.READING],
    job_kinds=[
        kinds.IMPORT_READING,
        kinds.STUDY_READING,
        kinds.PREDICT_STUDENT,
        kinds.PREDICT_COURSE,
        kinds.REFIT_COMPREHENSION,
    ],
    tabs=[Tab(_("Readings"), "peerlight:readings", 30, EVERYONE)],
    panels=[
        slots.COURSE_BAR.calls(outbox),
        slots.BEFORE_ANSWER.calls(before_answer),
        slots.AFTER_QUESTION.calls(after_question),
        slots.BELOW_QUESTION.calls(question_section),
        slots.BELOW_ASSIGNMENT.calls(later_quiz),
        slots.BRIEFING_QUESTION.calls(briefing_question),
        slots.REPORT_ACTIONS.calls(report_actions),
        slots.STUDENT_HISTORY.calls(student_history),
    ],
    receivers=[
        events.first_answer_recorded.calls(following.follow_answer),
        events.question_saved.calls(following.follow_question),
        events.grades_changed.calls(following.follow_assignment),
        events.members_changed.calls(following.follow_roster),
        events.members_merged.calls(merge_members),
        events.member_erased.calls(privacy.erase),
        content_copied.calls(copy_readings),
    ],
    personal_data={"highlights": privacy.highlights_of, "readings_opened": openings_of},
    research_tables=[answer_set],
)
