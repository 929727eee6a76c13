"""What to go over in class for one assignment, on a page and by mail."""
