"""One question's report: transitions, lines of reasoning and explanations."""
