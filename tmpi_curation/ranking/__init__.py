"""Ranking explanations from votes, and choosing which to show. Nothing here knows of Django."""
