from django.db import transaction

from peerlight.jobs.queueing import enqueue
from tmpi_curation.kinds import REFIT_QUESTION
from tmpi_curation.models import Explanation


@transaction.atomic
def decide(explanation: Explanation, decision: str) -> None:
    """An empty decision hands it back to screening. Hiding acts at once, since every review checks what it shows."""
    explanation.decision = decision
    explanation.save(update_fields=["decision"])
    enqueue(REFIT_QUESTION, explanation.question_id)
