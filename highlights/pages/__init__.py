"""The pages of a reading that came from a PDF: their stored pictures, and the words laid over them."""
