"""Comprehension predicted from highlights (Kim, Scott, Basu Mallick and Mozer, 2021). Arrays only, no Django.

    match.match_scores         sentence and question vectors -> the match scores that a `Question` holds
    answers.tabulate           `Question`s and `Attempt`s -> the `Answers` table that every model reads
    pooled.fit_pooled          the default model: `predict`, `ability`, `with_students`, `to_bytes`, `from_bytes`
    catalogue.predict          fit any model by name and predict every row
    evaluation.evaluate        cross-validation and the verdict, as JSON-able data
    advice                     which sentences to point a student or a teacher at
    simulation                 simulated readers

docs/comprehension.md has a worked example.
"""
