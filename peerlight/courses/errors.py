class Refusal(Exception):
    """A rule does not allow this now. Its message is for the person who asked; pages show it and the API sends it."""
