"""Grades: points and late penalties, overrides and extensions, the gradebook, exports and the audit trail."""
