"""Peer instruction's tables."""

from tmpi_curation.models.comparisons import Comparison
from tmpi_curation.models.live import LiveRound
from tmpi_curation.models.moderation import Comment, Flag
from tmpi_curation.models.rankings import AskingCount, CourseRanking, Pool, Reliability, Standing
from tmpi_curation.models.records import Explanation, ImportedPair, Review, Shown
from tmpi_curation.models.reports import (
    BriefingMailing,
    BriefingSubscription,
    CourseFigures,
    CourseReports,
    Habit,
    QuestionFigures,
    Reasoning,
    StudentFigures,
)
from tmpi_curation.models.texts import (
    CourseTraits,
    HintProfile,
    Inference,
    ModelState,
    Retraining,
    Soundness,
    TextScore,
    TrainingSettings,
)

__all__ = [
    "AskingCount",
    "BriefingMailing",
    "BriefingSubscription",
    "Comment",
    "Comparison",
    "CourseFigures",
    "CourseRanking",
    "CourseReports",
    "CourseTraits",
    "Explanation",
    "Flag",
    "Habit",
    "HintProfile",
    "ImportedPair",
    "Inference",
    "LiveRound",
    "ModelState",
    "Pool",
    "QuestionFigures",
    "Reasoning",
    "Reliability",
    "Retraining",
    "Review",
    "Shown",
    "Soundness",
    "Standing",
    "StudentFigures",
    "TextScore",
    "TrainingSettings",
]
