"""Copying content into another course, such as next term's."""
