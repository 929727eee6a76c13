"""Where this part attaches to a course."""
