"""Which explanations a student is shown: the shortlist, the draw, and setting the misleading aside."""
