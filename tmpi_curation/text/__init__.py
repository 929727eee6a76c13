"""Judging an explanation from its text. Nothing here knows of Django."""
