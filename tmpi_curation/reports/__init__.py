"""Stored scores and counts, arranged for teachers. The pages and the API both read these."""
