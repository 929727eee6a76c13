"""Finding, sharing, importing and exporting questions."""
