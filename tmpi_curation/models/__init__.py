from tmpi_curation.models.rankings import AskingCount, CourseRanking, Pool, Reliability, Standing
from tmpi_curation.models.records import Explanation, ImportedPair, Review, Shown
from tmpi_curation.models.texts import CourseTraits, HintProfile, ModelState, Retraining, TextScore, TrainingSettings

__all__ = [
    "AskingCount",
    "CourseRanking",
    "CourseTraits",
    "Explanation",
    "HintProfile",
    "ImportedPair",
    "ModelState",
    "Pool",
    "Reliability",
    "Retraining",
    "Review",
    "Shown",
    "Standing",
    "TextScore",
    "TrainingSettings",
]
