"""Which explanations peers may see. The checks themselves are in `text.screening`."""
