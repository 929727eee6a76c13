"""The course itself: starting one, its front page, its settings and time zone."""
