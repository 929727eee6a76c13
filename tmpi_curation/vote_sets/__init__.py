"""Vote sets, the research format: loading one into a course, and writing a course as one."""
