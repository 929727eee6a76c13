"""Readings from teachers' files. Bad input raises `InputError`, and nothing is ever fetched from the network."""

from peerlight.formats.documents.model import Choice, Document, Note, Progress, Question, Section
from peerlight.formats.documents.recognition import read_pasted, read_path, read_upload

__all__ = ["Choice", "Document", "Note", "Progress", "Question", "Section", "read_pasted", "read_path", "read_upload"]
