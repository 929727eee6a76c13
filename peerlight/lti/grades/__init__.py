"""Gradebook columns, and the outbox that sends grades to them."""
