"""Maths: found in running text, turned from TeX into MathML Core, and written on one line."""
