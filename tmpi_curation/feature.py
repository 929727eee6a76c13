from django.utils.translation import gettext_lazy as _

from peerlight.courses import events, slots
from peerlight.courses.copying.content import assignments_left_behind, content_copied
from peerlight.courses.plugins import Feature, Tab
from peerlight.courses.web.access import EVERYONE, STAFF
from tmpi_curation import kinds
from tmpi_curation.answering.exports import answer_columns
from tmpi_curation.answering.panels import attempt_detail
from tmpi_curation.comparison import exports as comparison_exports
from tmpi_curation.comparison import panels as comparison_panels
from tmpi_curation.comparison.marks import refuse_marks_after_arms
from tmpi_curation.credit.exports import credit_column
from tmpi_curation.credit.panels import credit_detail, credit_link, credit_notice
from tmpi_curation.judging import following as judging
from tmpi_curation.live.copying import unplanned_lectures
from tmpi_curation.live.panels import editing_while_live, live_now
from tmpi_curation.live.wording import keep_wording
from tmpi_curation.moderation.panels import comments, unread_comments
from tmpi_curation.privacy import personal
from tmpi_curation.privacy.merging import merge_members
from tmpi_curation.reports import freshness
from tmpi_curation.reports import kinds as report_kinds
from tmpi_curation.reports.course.students import habits_for_download
from tmpi_curation.reports.panels import briefing_link, question_actions
from tmpi_curation.scoring import following as scoring
from tmpi_curation.scoring.panels import convincing_link, hints, reference_text
from tmpi_curation.selection import following as selection
from tmpi_curation.selection import samples
from tmpi_curation.selection.forms import RankingSettingsForm
from tmpi_curation.vote_sets import exporting

FEATURE = Feature(
    activity_kinds=[kinds.PEER_QUESTION, kinds.LIVE_QUESTION],
    job_kinds=[
        kinds.REFIT_QUESTION,
        kinds.JUDGE_QUESTION,
        kinds.REFIT_COURSE,
        kinds.RETRAIN_TEXTS,
        kinds.CATCH_UP,
        report_kinds.WATCH_REPORTS,
        report_kinds.COUNT_COURSE,
        report_kinds.GROUP_REASONING,
        report_kinds.MAIL_BRIEFING,
        report_kinds.REBUILD_REPORTS,
    ],
    tabs=[
        Tab(_("Live"), "peerlight:live", 35, EVERYONE),
        Tab(_("Reports"), "peerlight:reports", 40, STAFF),
        Tab(_("Moderation"), "peerlight:moderation", 50, STAFF),
    ],
    site_tabs=[Tab(_("Text models"), "peerlight:text_models", 30)],
    panels=[
        slots.STUDENT_COURSE.calls(unread_comments),
        slots.STUDENT_COURSE.calls(live_now),
        slots.PEER_STEP.calls(credit_notice),
        slots.PEER_STEP.calls(comparison_panels.notice),
        slots.PEER_STEP.calls(comments),
        slots.OWN_EXPLANATION.calls(hints),
        slots.COURSE_SETTINGS.calls(reference_text),
        slots.COURSE_SETTINGS.calls(comparison_panels.in_settings),
        slots.REPORT_ACTIONS.calls(convincing_link),
        slots.ASSIGNMENT_ACTIONS.calls(briefing_link),
        slots.ASSIGNMENT_ACTIONS.calls(credit_link),
        slots.QUESTION_ACTIONS.calls(question_actions),
        slots.EDIT_QUESTION.calls(editing_while_live),
        slots.ATTEMPT_DETAIL.calls(attempt_detail),
        slots.ATTEMPT_DETAIL.calls(credit_detail),
    ],
    receivers=[
        events.question_saved.calls(selection.follow_question),
        events.question_saved.calls(scoring.drop_hints),
        events.question_saved.calls(judging.drop_outdated),
        events.question_saved.calls(freshness.follow_question),
        events.question_saved.calls(keep_wording),
        events.choices_sought.calls(selection.choices_argued_for),
        events.samples_added.calls(selection.pool_samples),
        events.sample_screen_sought.calls(samples.screen_for),
        events.samples_imported.calls(samples.screen_imported),
        events.grades_changed.calls(freshness.follow_assignment),
        events.marks_offered.calls(refuse_marks_after_arms),
        events.members_changed.calls(selection.follow_roster),
        events.members_changed.calls(freshness.follow_roster),
        events.consent_changed.calls(personal.follow_consent),
        events.members_merged.calls(merge_members),
        events.member_erased.calls(personal.erase),
        assignments_left_behind.calls(unplanned_lectures),
        content_copied.calls(selection.follow_copy),
        content_copied.calls(scoring.copy_reference_texts),
    ],
    settings_forms=[RankingSettingsForm.for_course],
    personal_data={
        "explanations": personal.explanations,
        "text_scores": personal.text_scores,
        "soundness": judging.soundness_for_download,
        "comparison_arms": comparison_exports.own_arms,
        "habits": habits_for_download,
        "comments": personal.comments,
        "reports_made": personal.reports_made,
    },
    research_tables=[exporting.vote_set, comparison_exports.research_tables],
    answer_columns=[answer_columns, credit_column],
)
