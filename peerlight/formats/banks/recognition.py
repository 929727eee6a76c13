"""Tell a bank's format from its content, and read it."""

import io
import re
from collections.abc import Callable
from pathlib import Path

from lxml import etree

from peerlight.formats.banks import native, reasons
from peerlight.formats.banks.finishing import finish
from peerlight.formats.banks.foreign import refusal_of_file, refusal_of_package
from peerlight.formats.banks.model import Bank
from peerlight.formats.banks.reading import MAX_QUESTIONS, OUR_MARK, Reading
from peerlight.formats.banks.sheets.layouts import read_separated, read_workbook
from peerlight.formats.banks.typed import gift
from peerlight.formats.banks.typed.lettered import TypedText, typed_lines
from peerlight.formats.banks.typed.text2qti import is_text2qti, read_text2qti
from peerlight.formats.banks.typed.word import read_word_questions
from peerlight.formats.banks.xml.blackboard import read_pool
from peerlight.formats.banks.xml.moodle import read_moodle
from peerlight.formats.banks.xml.qti1 import read_qti1
from peerlight.formats.banks.xml.qti2 import ITEMS, read_qti2, read_qti2_test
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
MEMBER_SUFFIXES = (".xml", ".qti", ".dat", ".gift", ".txt", ".csv", ".tsv", ".xlsx", ".json", ".docx", ".md")
UNKNOWN = gettext_noop(
    "No questions were recognised. Type them with lettered choices and a star before the correct one, use a "
    "spreadsheet with the columns Question, Choice A, Choice B and Correct, or export them as Moodle XML or QTI."
)
_XML_START = re.compile(
    r"\s*<(?:\?|!--|!DOCTYPE|(?:[\w-]+:)?(?:quiz|questestinterop|assessment(?:Item|Test)|POOL|qti-|ubcpi|vertical))"
)
_WEB_PAGE = re.compile(r"\s*<(?:!doctype html|html)", re.IGNORECASE)
# Text of other formats, in which lettered lines or braces could pass for questions.
_FOREIGN_START = re.compile(r'%PDF-|\{\\rtf|\s*(?:%.*\n\s*)*+\\(?:documentclass|begin\{questions?\})|\s*\[?\s*\{\s*"')
_ZIP = b"PK\x03\x04"
_WORKBOOK, _DOCUMENT = _OFFICE = ("xl/workbook.xml", "word/document.xml")
_DECLARATION = re.compile(r"\A(\s*)<\?xml[^>]*>")
_XML_READERS: dict[str, tuple[str, Callable[[Element, Reading], None]]] = {
    "quiz": ("Moodle XML", read_moodle),
    "questestinterop": ("QTI 1.2", read_qti1),
    "POOL": ("Blackboard", read_pool),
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
    if not data.strip():
        raise InputError(gettext("The file is empty."), name)
    if data.startswith(_ZIP) and not any(map((archive := Archive(io.BytesIO(data), name)).__contains__, _OFFICE)):
        return _read_bundle(archive, progress)
    reading = Reading(name, None, progress)
    reading.bank.format = _read_file(data, name, reading)
    return _finished(reading)


def _finished(reading: Reading) -> Bank:
    if not reading.bank.questions and not reading.bank.skipped:
        raise InputError(
            gettext("There are no questions in this file.") if reading.bank.format else gettext(UNKNOWN), reading.source
        )
    finish(reading)
    return reading.bank


def _read_bundle(bundle: Bundle, progress: Callable[[float], None]) -> Bank:
    if refusal := refusal_of_package(bundle.names()):
        raise InputError(refusal, bundle.source)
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
            reading.skip(name, reasons.UNREADABLE, error.problem)
        limits.check_count(len(reading.bank.questions), MAX_QUESTIONS, gettext("questions"), bundle.source)
    if not reading.bank.questions and not reading.bank.skipped:
        refusals = (refusal_of_file(name, bundle.read(name)) for name in bundle.names()[:20])
        if refusal := next(filter(None, refusals), ""):
            raise InputError(refusal, bundle.source)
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
    if data.startswith(_ZIP):
        return _read_office(data, source, reading)
    text = decode(data, _declared(data)).replace("\r\n", "\n").replace("\r", "\n").rstrip("\x1a\0")
    if text.count("```") == 2 and (fenced := re.fullmatch(r"(?s)\s*```\w*\n(.*\n)```\s*", text)):  # pasted from a chat
        text, data = fenced[1], fenced[1].encode()
    if re.match(r'\s*\{\s*"', text) and native.NAME in text:
        native.read_native(text, source, reading)
        return "Peerlight"
    if _XML_START.match(text) and not _WEB_PAGE.match(text):
        found = _read_xml(text, source, reading)
    elif text.count("\0", 0, 1000) > 3 or _FOREIGN_START.match(text) or _WEB_PAGE.match(text):
        found = ""
    else:
        limits.check_size(len(data), limits.MARKUP_BYTES, source)
        found = _read_text(data, text.replace("\0", ""), source, reading)
    if not found:
        raise Unrecognised(refusal_of_file(source, data) or gettext(UNKNOWN), source)
    return found


def _read_office(data: bytes, source: str, reading: Reading) -> str:
    if _DOCUMENT in (archive := Archive(io.BytesIO(data), source)):
        if read_word_questions(archive, reading):
            return "Word"
    else:
        try:
            return read_workbook(data, source, reading)
        except MissingColumns as error:
            if error.line:  # some of the columns are there
                raise
    raise Unrecognised(gettext(UNKNOWN), source)


def _declared(data: bytes) -> str:
    """An XML file's own word for its encoding. Those that say Latin-1 mean Windows-1252."""
    match = re.match(rb"""\s*<\?xml[^>]*encoding=["'](?!utf|iso-8859-1["'])([\w-]+)""", data[:200], re.IGNORECASE)
    return match[1].decode() if match else ""


def _read_text(data: bytes, text: str, source: str, reading: Reading) -> str:
    try:
        return read_separated(data, text, source, reading)
    except MissingColumns as error:
        if (found := _read_typed(text, reading)) or not error.line:
            return found
        raise  # some of the columns are there


def _read_typed(text: str, reading: Reading) -> str:
    if is_text2qti(text):
        read_text2qti(text, reading)
        return "text2qti"
    uncommented = re.sub(r"(?m)^[^\S\n]*//.*", "", text)
    answer_blocks = len(gift.ANSWER_BLOCK.findall(uncommented))
    typed = TypedText(typed_lines(text), reading)
    keyed = sum(len(each.choices) > 1 or bool(each.answers) for each in typed.found)
    if typed.has_questions and (keyed > answer_blocks or not re.search(r"\{\s*[=~]", uncommented)):
        typed.read()
        return "Aiken" if typed.is_aiken else gettext("Typed questions")
    is_gift = answer_blocks or re.search(r"(?m)^::.*::|^\$CATEGORY:|\{(?!\d*:[A-Z])[^{}=~]*+[=~]", uncommented)
    if is_gift:
        gift.read_gift(text, reading)
    return "GIFT" if is_gift else ""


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
    if root.tag == "questestinterop" and next(root.iter(*ITEMS), None) is not None:
        name, read = _XML_READERS["assessmentItem"]
    elif root.tag in _XML_READERS:
        name, read = _XML_READERS[root.tag]
    elif next(root.iter("ubcpi"), None) is not None:
        name, read = "ubcpi", read_ubcpi
    elif root.tag in ("assessmentTest", "qti-assessment-test"):
        if not reading.file:
            raise InputError(gettext("This QTI test only lists its questions. Import the whole zip."), source)
        name, read = "QTI 2", read_qti2_test
    else:
        return ""
    read(root, reading)
    return name
