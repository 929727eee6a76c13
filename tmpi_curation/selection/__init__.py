"""What a student reviews: the votes so far, the shortlist made from them, and the draw."""
