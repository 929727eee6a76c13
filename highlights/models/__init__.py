from highlights.models.highlights import Highlight
from highlights.models.predictions import Analysis, Forecast, QuestionLink
from highlights.models.readings import AssignedReading, EarlierText, Reading, Upload

__all__ = ["Analysis", "AssignedReading", "EarlierText", "Forecast", "Highlight", "QuestionLink", "Reading", "Upload"]
