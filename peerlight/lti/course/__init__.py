"""The staff's page on how a course stands with its LMS."""
