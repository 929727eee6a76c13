"""Who is in a course: joining, roles, sections, class lists and merging."""
