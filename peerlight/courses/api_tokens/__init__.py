"""Tokens with which a script acts as its owner in the API."""
