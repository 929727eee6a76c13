"""OpenStax's CNXML: a module is a section, and a collection orders the modules of a book."""
