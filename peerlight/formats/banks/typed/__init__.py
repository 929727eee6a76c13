"""Formats that people type, in a text editor or in Word."""
