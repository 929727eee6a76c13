"""Backing a whole site up into one file, and restoring it."""
