"""The site admin's pages for courses and jobs."""
