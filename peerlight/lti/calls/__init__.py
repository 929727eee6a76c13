"""Our requests to an LMS, and their access tokens."""
