"""Decides which explanations peers may see. `rules` is light enough for a web process; `screen` adds the encoder."""
