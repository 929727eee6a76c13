"""Peer instruction: answers, reviews, rankings and their reports."""
