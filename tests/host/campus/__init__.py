"""A course site of someone else's, with its own users, base template, Celery app and URLs."""
