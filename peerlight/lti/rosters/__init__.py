"""People as an LMS describes them, in a launch or in its roster."""
