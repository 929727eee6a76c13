"""Word documents. `reading` has the entry points."""
