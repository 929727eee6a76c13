"""Background runs with their progress and history, and the models that they store."""
