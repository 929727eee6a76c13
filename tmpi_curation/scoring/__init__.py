"""Text models in the site: scores, hints, retraining, and their pages."""
