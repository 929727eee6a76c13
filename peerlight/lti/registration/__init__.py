"""Registering Peerlight with an LMS."""
