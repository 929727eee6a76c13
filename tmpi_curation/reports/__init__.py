"""The briefing and every other report for teachers, and the jobs that keep them fresh."""
