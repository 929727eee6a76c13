"""One question: writing and editing it, its versions, its key and its images."""
