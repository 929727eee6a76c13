"""Tell a bank's format from its content, and read it."""

import io
import re
from collections.abc import Callable
from pathlib import Path

from lxml import etree

from peerlight.formats.banks import native, reasons
from peerlight.formats.banks.model import Bank, Remark
from peerlight.formats.banks.reading import MAX_QUESTIONS, OUR_MARK, Reading
from peerlight.formats.banks.sheets.columns import read_sheet
from peerlight.formats.banks.typed import gift, lettered
from peerlight.formats.banks.xml.moodle import read_moodle
from peerlight.formats.banks.xml.qti1 import read_qti1
from peerlight.formats.banks.xml.qti2 import read_qti2
from peerlight.formats.banks.xml.ubcpi import read_ubcpi
from peerlight.formats.documents import limits
from peerlight.formats.documents.bundles import Archive, Bundle, Folder
from peerlight.formats.documents.trees import CONTROL_CHARACTERS, Element, local_name, parse_xml
from peerlight.formats.errors import InputError
from peerlight.formats.tables import MissingColumns
from peerlight.formats.text import decode
from peerlight.formats.wording import gettext, gettext_noop

MAX_BYTES = 100 * limits.MEGABYTE
MAX_ELEMENTS = 2_000_000
MEMBER_SUFFIXES = (".xml", ".qti", ".dat", ".gift", ".txt", ".csv", ".tsv", ".xlsx", ".json")
UNKNOWN = gettext_noop(
    "No questions were recognised. Use Moodle XML, GIFT, Aiken, QTI, ubcpi XML, a Peerlight export, or a spreadsheet "
    "with the columns Question, Choice A, Choice B and Correct."
)
_XML_START = re.compile(
    r"\s*<(?:\?|!--|!DOCTYPE|(?:[\w-]+:)?(?:quiz|questestinterop|assessmentItem|qti-|ubcpi|vertical))"
)
_DECLARATION = re.compile(r"\A(\s*)<\?xml[^>]*>")
_XML_READERS: dict[str, tuple[str, Callable[[Element, Reading], None]]] = {
    "quiz": ("Moodle XML", read_moodle),
    "questestinterop": ("QTI 1.2", read_qti1),
    "assessmentItem": ("QTI 2", read_qti2),
    "qti-assessment-item": ("QTI 3", read_qti2),
}


class Unrecognised(InputError):
    """An error for a file on its own, but usual for a member of a package."""


def read_path(path: Path) -> Bank:
    try:
        if path.is_dir():
            return _read_bundle(Folder(path), lambda share: None)
        limits.check_size(path.stat().st_size, MAX_BYTES, str(path))
        return read_bank(str(path), path.read_bytes())
    except OSError as error:
        raise InputError(gettext("This cannot be read (%(reason)s).") % {"reason": error.strerror}, path) from error


def read_bank(name: str, data: bytes, progress: Callable[[float], None] = lambda share: None) -> Bank:
    limits.check_size(len(data), MAX_BYTES, name)
    if data.startswith(b"PK\x03\x04") and "xl/workbook.xml" not in (archive := Archive(io.BytesIO(data), name)):
        return _read_bundle(archive, progress)
    reading = Reading(name, None, progress)
    reading.bank.format = _read_file(data, name, reading)
    return _finished(reading)


def _finished(reading: Reading) -> Bank:
    if not reading.bank.questions and not reading.bank.skipped:
        raise InputError(
            gettext("There are no questions in this file.") if reading.bank.format else gettext(UNKNOWN), reading.source
        )
    return reading.bank


def _read_bundle(bundle: Bundle, progress: Callable[[float], None]) -> Bank:
    reading = Reading(bundle.source, bundle, progress)
    names = _members(bundle)
    reading.question_banks = {name.rpartition("/")[2].partition(".")[0] for name in names}
    formats: dict[str, None] = {}
    size = 0
    for done, name in enumerate(names):
        progress(done / len(names))
        reading.file, data = name, bundle.read(name)
        limits.check_size(size := size + len(data), MAX_BYTES, bundle.source)
        try:
            before = len(reading.bank.questions)
            found = _read_file(data, bundle.place(name), reading)
            if len(reading.bank.questions) > before:
                formats[found] = None
        except Unrecognised:
            continue
        except InputError as error:
            if len(names) == 1:
                raise
            reading.bank.skipped.append(Remark(name, reasons.UNREADABLE, error.problem))
        limits.check_count(len(reading.bank.questions), MAX_QUESTIONS, gettext("questions"), bundle.source)
    reading.bank.format = ", ".join(formats)
    return _finished(reading)


def _members(bundle: Bundle) -> list[str]:
    """The files that may hold questions, in the order of the manifest where there is one."""
    names = [name for name in bundle.names() if name.lower().endswith(MEMBER_SUFFIXES)]
    if manifest := next((name for name in names if name.lower().endswith("imsmanifest.xml")), None):
        listed = re.findall(r"""(?:href|file)=["']([^"']+)""", decode(bundle.read_markup(manifest)))
        ordered = dict.fromkeys([*filter(None, (bundle.resolve(each, manifest) for each in listed)), *names])
        names = [name for name in ordered if name.lower().endswith((".xml", ".qti", ".dat")) and name != manifest]
    # Canvas writes each quiz twice, and the Common Cartridge copy lacks some of the questions.
    return [
        name
        for name in names
        if not name.endswith("/assessment_qti.xml") or f"non_cc_assessments/{name.split('/')[-2]}.xml.qti" not in bundle
    ]


def _read_file(data: bytes, source: str, reading: Reading) -> str:
    """Returns the format's name."""
    reading.is_ours = False
    is_workbook = data.startswith(b"PK\x03\x04")
    text = (
        "" if is_workbook else decode(data, _declared(data)).replace("\r\n", "\n").replace("\r", "\n").rstrip("\x1a\0")
    )
    if _XML_START.match(text):
        return _read_xml(text, source, reading)
    if re.match(r'\s*\{\s*"', text) and native.NAME in text:
        native.read_native(text, source, reading)
        return "Peerlight"
    if text.count("\0", 0, 1000) > 3:  # a binary file
        raise Unrecognised(gettext(UNKNOWN), source)
    if not is_workbook:
        limits.check_size(len(data), limits.MARKUP_BYTES, source)
    try:
        read_sheet(data, source, reading)
    except MissingColumns as error:
        return _read_typed(text, error, source, reading)
    return "XLSX" if is_workbook else "CSV"


def _declared(data: bytes) -> str:
    """An XML file's own word for its encoding. Those that say Latin-1 mean Windows-1252."""
    match = re.match(rb"""\s*<\?xml[^>]*encoding=["'](?!utf|iso-8859-1["'])([\w-]+)""", data[:200], re.IGNORECASE)
    return match[1].decode() if match else ""


def _read_typed(text: str, as_table: MissingColumns, source: str, reading: Reading) -> str:
    uncommented = re.sub(r"(?m)^[^\S\n]*//.*", "", text)
    answer_blocks, answer_lines = len(gift.ANSWER_BLOCK.findall(uncommented)), len(lettered.ANSWER_LINE.findall(text))
    has_choices = bool(lettered.CHOICE_LINE.search(text))
    if has_choices and answer_lines and (answer_lines >= answer_blocks or not re.search(r"\{\s*[=~]", uncommented)):
        lettered.read_aiken(text, reading)
        return "Aiken"
    if answer_blocks or re.search(r"(?m)^::.*::|^\$CATEGORY:|\{[^{}=~]*+[=~]", uncommented):
        gift.read_gift(text, reading)
        return "GIFT"
    if as_table.line:  # some of the columns are there
        raise as_table
    raise Unrecognised(gettext(UNKNOWN), source)


def _read_xml(text: str, source: str, reading: Reading) -> str:
    # The text is decoded already, and a declared encoding is often no longer true of a file that was saved again.
    content = CONTROL_CHARACTERS.sub(" ", _DECLARATION.sub(r"<!--\1-->", text)).encode()
    root = parse_xml(content, source, max_bytes=MAX_BYTES, max_elements=MAX_ELEMENTS)
    reading.is_ours = f"<!--{OUR_MARK}-->" in text[:300]
    etree.strip_elements(root, etree.Comment, etree.Entity, with_tail=False)
    for element in root.iter():
        if "}" in element.tag:
            element.tag = local_name(element)
    etree.cleanup_namespaces(root)
    if root.tag in _XML_READERS:
        name, read = _XML_READERS[root.tag]
    elif next(root.iter("ubcpi"), None) is not None:
        name, read = "ubcpi", read_ubcpi
    elif root.tag == "assessmentTest" and not reading.file:
        raise InputError(gettext("This QTI test only lists its questions. Import the whole zip."), source)
    else:
        raise Unrecognised(gettext(UNKNOWN), source)
    read(root, reading)
    return name
