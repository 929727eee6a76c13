"""Text models in the site: screening and scoring jobs, retraining, and their pages."""
