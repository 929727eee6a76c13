"""A whole course's figures: the quality of its questions, its progress, and each student."""
