"""Plain questions, now and later, and the passages offered before and after a question."""
