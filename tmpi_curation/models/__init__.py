from tmpi_curation.models.rankings import CourseRanking, Pool, Reliability, Standing
from tmpi_curation.models.records import Explanation, ImportedPair, Review, Shown

__all__ = ["CourseRanking", "Explanation", "ImportedPair", "Pool", "Reliability", "Review", "Shown", "Standing"]
