"""The briefing before a lecture, and the reports behind it."""
