"""The credit for taking part, where it needs an attempt at explaining."""
