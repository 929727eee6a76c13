"""PDF: its pages as pictures, and its text, which is inferred from the sizes and gaps of placed glyphs.

Glyphs become lines, lines and regions (equations, tables, figures) become blocks, and blocks become sections. Every
word keeps its box throughout, so that the text can be laid over the page.
"""
