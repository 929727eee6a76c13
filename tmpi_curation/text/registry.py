"""Text models by name, and their stored form. A model's libraries are imported only when it is asked for."""

import io
import json
import pkgutil
import zipfile

from peerlight.formats.errors import InputError
from tmpi_curation.text.model import Resources, StaleModel, TextModel

DEFAULT_MODEL = "default"
MODELS = {
    "default": "tmpi_curation.text.default.model:DefaultModel",
    "length": "tmpi_curation.text.length:Length",
    "linear": "tmpi_curation.text.paper.models:Linear",
    "dtree": "tmpi_curation.text.paper.models:DTree",
    "rf": "tmpi_curation.text.paper.models:RF",
    "bert": "tmpi_curation.text.bert.models:Bert",
    "bert_q": "tmpi_curation.text.bert.models:BertQ",
    "bert_a": "tmpi_curation.text.bert.models:BertA",
}
STORED_MODELS = MODELS | {"starter": "tmpi_curation.text.starter.model:Starter"}
MANIFEST = "manifest.json"
FORMAT = 1


def create(name: str = DEFAULT_MODEL, resources: Resources | None = None) -> TextModel:
    if name not in MODELS:
        raise InputError(f"There is no text model {name!r}. Choose one of {', '.join(MODELS)}.")
    return pkgutil.resolve_name(MODELS[name])(resources)


def to_bytes(model: TextModel) -> bytes:
    """A zip file. The same model always gives the same bytes."""
    files = {MANIFEST: json.dumps({"format": FORMAT, "model": model.name}).encode(), **model.dump()}
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name, content in files.items():
            archive.writestr(zipfile.ZipInfo(name), content)
    return buffer.getvalue()


def from_bytes(stored: bytes, resources: Resources | None = None) -> TextModel:
    """The model keeps the encoder that it was trained with, whichever `resources` names."""
    try:
        with zipfile.ZipFile(io.BytesIO(stored)) as archive:
            files = {name: archive.read(name) for name in archive.namelist()}
        manifest = json.loads(files.pop(MANIFEST))
    except (zipfile.BadZipFile, KeyError, ValueError) as error:
        raise InputError("This is not a stored text model, or it is damaged.") from error
    if manifest.get("format") != FORMAT or manifest.get("model") not in STORED_MODELS:
        raise StaleModel
    model: TextModel = pkgutil.resolve_name(STORED_MODELS[manifest["model"]])(resources)
    model.restore(files)
    return model
