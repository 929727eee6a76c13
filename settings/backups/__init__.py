"""A whole site in one zip file: its rows, in a form that suits either database, and its files."""
