"""Web pages, Markdown and plain text. `pages` has the entry points."""
