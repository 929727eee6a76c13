"""What a teacher learns about a reading or a quiz."""
