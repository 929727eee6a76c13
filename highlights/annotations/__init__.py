"""The reader, and a student's own highlights and notes."""
