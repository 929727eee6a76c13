"""Every model by name."""

from highlights.model.answers import Answers
from highlights.model.inference import fit
from highlights.model.per_section import VARIANTS, section_terms
from highlights.model.pooled import fit_pooled
from highlights.model.rasch import rasch_terms
from highlights.model.terms import Prediction, log_odds, prediction

DEFAULT, BASELINE = "pooled", "no-highlights"
MODELS = (DEFAULT, BASELINE, "rasch", *VARIANTS)
WITH_HIGHLIGHTS = {DEFAULT, *(name for name, variant in VARIANTS.items() if variant.highlights)}


def predict(answers: Answers, model: str = DEFAULT) -> Prediction:
    """Fit the named model on the rows whose outcome is known, and predict every row."""
    if model in (DEFAULT, BASELINE):
        return fit_pooled(answers, highlights=model == DEFAULT).predict(answers)
    terms = rasch_terms(answers) if model == "rasch" else section_terms(answers, VARIANTS[model])
    return prediction(log_odds(terms, fit(terms, answers.correct), len(answers)))
