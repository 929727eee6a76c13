"""The site's entailment model. What it has read is kept by question, since a pair can hold two students' words."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from peerlight.conf import options
from peerlight.courses.models import Question
from peerlight.courses.writes.locks import share_course
from peerlight.ml.entailment import Entailment
from tmpi_curation.kinds import EXPLANATIONS_LANE
from tmpi_curation.model_loading import obtain
from tmpi_curation.models import Inference


@dataclass(frozen=True)
class QuestionCache:
    question: Question
    # The explanations that may be read, as they were loaded.
    texts: Mapping[int, str]

    def get_many(self, encoder: str, digests: Sequence[str]) -> dict[str, bytes]:
        rows = Inference.objects.filter(question=self.question, model=encoder, digest__in=digests)
        return {digest: bytes(vector) for digest, vector in rows.values_list("digest", "vector")}

    def put_many(self, encoder: str, vectors: Mapping[str, bytes]) -> None:
        with share_course(self.question.course_id, EXPLANATIONS_LANE):
            if still_stand(self.question, self.texts):
                rows = (
                    Inference(question=self.question, model=encoder, digest=digest, vector=vector)
                    for digest, vector in vectors.items()
                )
                Inference.objects.bulk_create(rows, ignore_conflicts=True)


def still_stand(question: Question, texts: Mapping[int, str]) -> bool:
    """None was erased or redacted while a model ran. Ask under the course's lock."""
    return texts.items() <= dict(question.explanations.values_list("pk", "text")).items()


def loaded_entailment(question: Question, texts: Mapping[int, str], *, wait: bool) -> Entailment | None:
    """None where it is turned off. Raises NotLoaded."""
    if not options.ENTAILMENT_MODEL:
        return None
    obtain(options.ENTAILMENT_MODEL, Entailment(options.ENTAILMENT_MODEL).load, wait=wait)
    return Entailment(options.ENTAILMENT_MODEL, QuestionCache(question, texts))
