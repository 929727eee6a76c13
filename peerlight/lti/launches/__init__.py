"""Arriving from an LMS: the login, the signed launch and the visit that follows."""
