"""From a PDF's bytes to its sections. Only the chosen pages are ever read."""

from typing import BinaryIO

from peerlight.formats.documents import limits
from peerlight.formats.documents.assembly import LONGEST_TITLE, Assembly
from peerlight.formats.documents.pdf import parts
from peerlight.formats.documents.pdf.answers import Answer, find_answers
from peerlight.formats.documents.pdf.blocks import Block, Layout, body_size_of
from peerlight.formats.documents.pdf.drawing import PdfFile
from peerlight.formats.documents.pdf.hyphens import join_broken_words
from peerlight.formats.documents.pdf.margins import take_running_lines
from peerlight.formats.documents.pdf.regions import EQUATION, FIGURE, Region, page_items
from peerlight.formats.documents.pdf.sections import SectionBuilder
from peerlight.formats.documents.pdf.sheets import Sheet, read_sheet
from peerlight.formats.documents.pdf_model import OnlyAnswers, Survey, format_pages, parse_pages
from peerlight.formats.wording import gettext

LONGEST_WHOLE = 40  # pages; a longer PDF is split by its outline unless the teacher says otherwise
STAMP_CHARACTERS = 60  # a scanned page may still carry a typed page number or a library's stamp
MOST_CHARACTERS = 8_000_000  # 2,000 pages of a dense book


def read_pdf(stream: BinaryIO, assembly: Assembly) -> None:
    file, choice = PdfFile(stream.read(), assembly.source), assembly.pdf_choice
    with file.opened() as document:
        count, bookmarks, stated = len(document), parts.read_bookmarks(document), parts.stated_title(document)
    numbers = parse_pages(choice.pages, count)
    limits.check_count(len(numbers), limits.PDF_PAGES, gettext("pages"), assembly.source)
    sheets = _read_sheets(file, numbers, assembly)
    body_size = body_size_of(sheets)
    running = take_running_lines(sheets, body_size)
    for line in running:
        assembly.consider_notice(line.text)
    scans = [sheet for sheet in sheets if _is_scanned(sheet)]
    layout = Layout(sheets, body_size)
    is_scan = bool(scans) and len(scans) >= sum(bool(sheet.lines or sheet.drawings) for sheet in sheets)
    if is_scan:
        blocks = [Block([], Region(FIGURE, sheet.number, sheet.box)) for sheet in sheets]
    else:
        blocks = layout.blocks([page_items(sheet, body_size) for sheet in sheets])
    if not blocks:
        return
    join_broken_words(blocks)
    answers = find_answers(blocks, [stamp for sheet in sheets for stamp in sheet.stamps], choice)
    builder = SectionBuilder(file, sheets, blocks, answers, body_size, has_crops=not is_scan)
    title = parts.title_block([block for block in blocks if block not in builder.removed_blocks], layout.is_deck)
    assembly.title = (title.text if title else stated or assembly.title)[:LONGEST_TITLE]
    outline = parts.outline_of(blocks, bookmarks, title)
    splits = [parts.split(blocks, outline, depth, assembly.title) for depth in range(parts.DEEPEST + 1)]
    is_long = len(sheets) > LONGEST_WHOLE and not layout.is_deck
    depth = int(is_long) if choice.depth is None else choice.depth
    assembly.pdf_survey = Survey(count, depth, [len(each) for each in splits], [each.summary for each in answers])
    _note_answers(answers, assembly)
    _note_pages(sheets, scans, is_scan, assembly)
    _note_text(blocks, bool(running), assembly)
    sections = [section for part in splits[depth] if (section := builder.build(part, title, assembly))]
    if not sections:
        raise OnlyAnswers(assembly.pdf_survey, assembly.source)
    for section in sections:
        assembly.add_built(section)


def _read_sheets(file: PdfFile, numbers: list[int], assembly: Assembly) -> list[Sheet]:
    sheets, characters = [], 0
    for done, number in enumerate(numbers):
        assembly.progress(0.8 * done / len(numbers))
        sheets.append(sheet := read_sheet(file, number))
        characters += sum(len(word.text) for line in sheet.lines for word in line.words)
        limits.check_count(characters, MOST_CHARACTERS, gettext("characters"), assembly.source)
    return sheets


def _is_scanned(sheet: Sheet) -> bool:
    length = sum(len(line.text) for line in sheet.lines)
    return bool(sheet.drawings) and (length == 0 or (length < STAMP_CHARACTERS and sheet.is_one_picture))


def _where(numbers: list[int]) -> str:
    wording = gettext("Page %(number)s") if len(set(numbers)) == 1 else gettext("Pages %(number)s")
    return wording % {"number": format_pages(numbers)}


def _note_answers(answers: list[Answer], assembly: Assembly) -> None:
    for answer in answers:
        if answer.is_removed:
            reason = gettext("“%(quote)s” seems to be an answer. It was removed from the page and from the text.")
        else:
            reason = gettext("“%(quote)s” seems to be an answer, and students will see it.")
        assembly.note(_where([word.page for word in answer.words]), reason % {"quote": answer.summary.quote})


def _note_pages(sheets: list[Sheet], scans: list[Sheet], is_scan: bool, assembly: Assembly) -> None:
    if is_scan:
        reason = gettext(
            "This PDF is scanned. Students see its pages, but cannot highlight it by sentence or have it read aloud, "
            "and it was not checked for answers. Text recognition (OCR) would change that."
        )
        assembly.note(assembly.source, reason)
    for affected, reason in [
        (
            [] if is_scan else scans,
            gettext("This is scanned or only a picture. It cannot be highlighted, and was not checked for answers."),
        ),
        (
            [sheet for sheet in sheets if sheet.has_hidden_text],
            gettext("Text that cannot be seen on the page was left out."),
        ),
        (
            [sheet for sheet in sheets if sheet.has_unknown_glyphs],
            gettext("Some signs do not say which characters they are. The page shows them, but the text view may not."),
        ),
        (
            [sheet for sheet in sheets if sheet.stamps],
            gettext(
                "Sideways text or a comment, such as a stamp in the margin, is on the page but not in the text view."
            ),
        ),
    ]:
        if affected:
            assembly.note(_where([sheet.number for sheet in affected]), reason)


def _note_text(blocks: list[Block], has_running_lines: bool, assembly: Assembly) -> None:
    if has_running_lines:
        reason = gettext("Page numbers, running headers and footers are on the pages but not in the text view.")
        assembly.note(assembly.source, reason)
    if numbers := [block.region.page for block in blocks if block.region and block.region.kind == EQUATION]:
        reason = gettext("Equations are shown as printed. What a screen reader says of them may be incomplete.")
        assembly.note(_where(numbers), reason)
