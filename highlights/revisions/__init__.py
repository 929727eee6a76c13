"""Correcting a passage of a reading, and going back to an earlier revision."""
