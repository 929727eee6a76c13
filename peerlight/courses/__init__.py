"""Courses, people, questions, assignments and grades. The two features meet here."""
