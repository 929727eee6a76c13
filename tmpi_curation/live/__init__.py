"""A question run in class, with the teacher moving everyone through its steps."""
