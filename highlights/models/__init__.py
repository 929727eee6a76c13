"""The tables of readings, highlights and predictions."""

from highlights.models.highlights import Highlight, HighlightAlias
from highlights.models.predictions import Analysis, Forecast, QuestionLink
from highlights.models.readings import AssignedReading, EarlierText, Opening, Reading, Upload
from highlights.models.revisions import EarlierPlace, ReadingRevision

__all__ = [
    "Analysis",
    "AssignedReading",
    "EarlierPlace",
    "EarlierText",
    "Forecast",
    "Highlight",
    "HighlightAlias",
    "Opening",
    "QuestionLink",
    "Reading",
    "ReadingRevision",
    "Upload",
]
