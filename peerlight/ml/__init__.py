"""Numerical code that both features use. No Django."""
