"""Links in an LMS: choosing what they lead to, and following them into a copied course."""
