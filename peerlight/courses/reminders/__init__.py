"""Email to students before a deadline."""
