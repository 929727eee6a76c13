"""Formats that are not read here, so that a refusal can name them and say what to do."""

import re
from collections.abc import Iterable

from peerlight.formats.wording import gettext, gettext_noop

_AS_WORD = gettext_noop("Save it as DOCX or as plain text, with a star before each correct choice.")
_AS_SHEET = gettext_noop("Save it as XLSX or CSV.")
_AS_OFFICE = gettext_noop("Save it as DOCX or XLSX, with no password.")
_AS_MOODLE = gettext_noop("Export the question bank as Moodle XML.")
_AS_QTI = gettext_noop("Export the questions as QTI or for Blackboard, or copy them into the spreadsheet template.")
_RETYPE = gettext_noop("Copy its questions into a Word document or the spreadsheet template.")
_AS_ZIP = gettext_noop("Unpack it, and import the questions' file or a zip.")

# By a file's first bytes, then by its name.
_FILES = [
    (rb"\A%PDF-", "pdf", "PDF", _AS_WORD),
    (rb"\A\{\\rtf", "rtf", "RTF", _AS_WORD),
    (None, "doc", "Word 97–2003 (DOC)", _AS_WORD),
    (None, "xls", "Excel 97–2003 (XLS)", _AS_SHEET),
    (None, "ppt", "PowerPoint", _RETYPE),
    (None, "mbz", "Moodle backup (MBZ)", _AS_MOODLE),
    (None, "bnk|tst", "ExamView", _AS_QTI),
    (None, "rsp", "Respondus (RSP)", _AS_QTI),
    (rb"\A\xd0\xcf\x11\xe0", "", "Office 97–2003 (DOC, XLS)", _AS_OFFICE),
    (rb"\A\x1f\x8b", "", "gzip (Moodle backup, Open edX)", _AS_QTI),
    (rb"\A7z\xbc\xaf", "", "7-Zip", _AS_ZIP),
    (rb"\ARar!", "", "RAR", _AS_ZIP),
    (rb"<hotpot-", "jqz", "Hot Potatoes", _RETYPE),
    (rb"<examview", "", "ExamView XML", _AS_QTI),
    (rb"<question_categories", "", "Moodle backup (MBZ)", _AS_MOODLE),
    (rb"<(?:problem|multiplechoiceresponse)[ >]", "", "Open edX (OLX)", _RETYPE),
    (rb"(?i)<!doctype html|<html[ >]", "", "HTML", _AS_WORD),
    (rb"(?m)^:TYPE:\w", "", "WebCT", _AS_QTI),
    (rb"\\documentclass|\\begin\{(?:questions?|choices|quiz)\}", "tex", "LaTeX", _AS_MOODLE),
    (rb"(?m)^(?:extype|exsolution):|\\extype\{", "rmd|rnw", "R/exams", _AS_MOODLE),
    (rb"\{\d*:(?:MULTICHOICE|MC|SHORTANSWER|SA|NUMERICAL|NM)\w*:", "", "Moodle Cloze", _AS_MOODLE),
    (rb"(?m)^DOCUMENT\(\);", "pg", "WeBWorK", _RETYPE),
    (rb'\A\W{0,9}[\[{]\s*["{]', "", "JSON", _RETYPE),
    (None, "ya?ml", "YAML", _RETYPE),
]
# By a file that the zip holds.
_PACKAGES = [
    (r"ppt/presentation\.xml", "PowerPoint", _RETYPE),
    (r"xl/workbook\.bin", "Excel (XLSB)", _AS_SHEET),
    (r"META-INF/container\.xml", "EPUB", _RETYPE),
    (r"META-INF/manifest\.xml|mimetype", "OpenDocument (ODT, ODS)", _AS_OFFICE),
    (r"Index/Document\.iwa", "Pages, Numbers, Keynote", _AS_OFFICE),
    (r"h5p\.json", "H5P", _RETYPE),
    (r"moodle_backup\.xml", "Moodle backup (MBZ)", _AS_MOODLE),
    (r"collection\.anki2\w*", "Anki", _RETYPE),
]


def refusal_of_file(name: str, data: bytes) -> str:
    for start, suffixes, title, advice in _FILES:
        if (start and re.search(start, data[:20_000])) or (suffixes and re.search(rf"(?i)\.(?:{suffixes})$", name)):
            return _refusal(title, advice)
    return ""


def refusal_of_package(names: Iterable[str]) -> str:
    listing = "\n".join(names)
    found = (_refusal(title, advice) for name, title, advice in _PACKAGES if re.search(f"(?m)^(?:{name})$", listing))
    return next(found, "")


def _refusal(title: str, advice: str) -> str:
    sentence = gettext("Questions are not read from this format: %(format)s.") % {"format": title}
    return f"{sentence} {gettext(advice)}"
