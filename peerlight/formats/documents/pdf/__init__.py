"""PDF. A PDF holds placed glyphs, so paragraphs, headings and tables are inferred from sizes and gaps."""
