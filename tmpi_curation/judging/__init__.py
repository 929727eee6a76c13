"""Soundness on a site: what a question's explanations are judged against, and the job that stores the result."""
