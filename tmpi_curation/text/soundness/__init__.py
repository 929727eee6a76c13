"""Whether an explanation says what the expert's says, as opposed to how well it persuades."""
