"""A teacher's randomised comparison of two selection policies: who is in it, and what it found."""
