"""The model that ships with the package, so that a new site ranks well on its first day."""

from pathlib import Path

from tmpi_curation.text import registry
from tmpi_curation.text.model import Resources, TextModel

STARTER_FILE = Path(__file__).with_name("starter.zip")


def load_starter(resources: Resources | None = None) -> TextModel:
    """This and the model's `predict` raise EncoderUnavailable."""
    return registry.from_bytes(STARTER_FILE.read_bytes(), resources)
