"""The site's sentence encoder, with its vectors kept in the database where every worker finds them."""

from collections.abc import Mapping, Sequence

from django.utils.translation import gettext

from peerlight.conf import options
from peerlight.jobs.models import Embedding
from peerlight.ml.encoder import Encoder, EncoderUnavailable

BATCH = 500


class DatabaseCache:
    def get_many(self, encoder: str, digests: Sequence[str]) -> dict[str, bytes]:
        rows = Embedding.objects.filter(encoder=encoder).values_list("digest", "vector")
        batches = (rows.filter(digest__in=digests[start : start + BATCH]) for start in range(0, len(digests), BATCH))
        return {digest: bytes(vector) for batch in batches for digest, vector in batch}

    def put_many(self, encoder: str, vectors: Mapping[str, bytes]) -> None:
        rows = [Embedding(encoder=encoder, digest=digest, vector=vector) for digest, vector in vectors.items()]
        Embedding.objects.bulk_create(rows, BATCH, ignore_conflicts=True)


def site_encoder() -> Encoder:
    """Raises EncoderUnavailable where an empty PEERLIGHT_ENCODER has turned the text models off."""
    if not options.ENCODER:
        raise EncoderUnavailable(gettext("The text models are off, because PEERLIGHT_ENCODER is empty."))
    return Encoder(options.ENCODER, DatabaseCache())
