"""A course's readings: importing, revising and assigning them, and linking questions to them."""
