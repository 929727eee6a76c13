"""Our default model: a frozen encoder, features centred within the question, and a light head."""
