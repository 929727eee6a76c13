"""Exercises in a reading. `typed` marks up those that are only typed, and `questions` lifts them out."""

from peerlight.formats.documents.exercises.questions import as_markdown, take_questions

__all__ = ["as_markdown", "take_questions"]
