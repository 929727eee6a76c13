"""Comprehension models in the site: key sentences, forecasts, and who may need help."""
