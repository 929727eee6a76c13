"""Consent, and taking data out: a student's own, for research, and for good."""
