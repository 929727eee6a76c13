"""Readings, highlights and the comprehension predicted from them."""
