"""Assignments: their settings and activities, students' attempts, and what is due and done."""
