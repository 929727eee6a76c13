"""The jobs that screen, score and rank: one question within seconds, and a whole course each night."""
