"""The demo: an introductory physics course, and a simulated class that has worked through most of it."""
