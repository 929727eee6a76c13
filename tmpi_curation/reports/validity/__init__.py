"""Whether a course's ranking predicts its votes."""
