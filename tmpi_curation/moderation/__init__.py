"""Reports from students, and teachers' decisions on explanations."""
