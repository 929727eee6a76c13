"""How many students chose what, before and after the review. Every page's tally comes from here."""
