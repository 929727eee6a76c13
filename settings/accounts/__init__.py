"""The standalone site's accounts: signing in, passwords and email addresses."""
