"""A student's own words: downloading, unsharing and erasing them, and following a merge."""
