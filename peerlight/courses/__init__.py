"""Courses, people, questions, assignments, grades and access. The two features meet here."""
