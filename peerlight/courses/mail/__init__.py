"""Queueing email and delivering it."""
