"""Small PDFs, made to order."""

import ctypes
import io
import re
from pathlib import Path
from typing import NamedTuple

import pypdfium2 as pdfium
import pypdfium2.raw as raw
from PIL import Image

SAMPLES = Path(__file__).parent / "peerlight/formats/documents/pdf/samples"
WIDTH, HEIGHT = 612, 792


class Text(NamedTuple):
    """`y` is its baseline, from the top of the page."""

    text: str
    x: float = 72
    y: float = 100
    size: float = 11
    font: str = "Helvetica"
    grey: int = 0
    is_upside_down: bool = False


class Picture(NamedTuple):
    x: float = 0
    y: float = 0
    width: float = WIDTH
    height: float = HEIGHT


def lines(top, *texts, x=72, size=11):
    return [Text(text, x, top + 1.25 * size * index, size) for index, text in enumerate(texts)]


def pdf(*pages, size=(WIDTH, HEIGHT), rotation=0, is_upright=True, crop=None):
    """With a `rotation`, the content is drawn turned the other way, so that it shows upright."""
    document, (width, height) = pdfium.PdfDocument.new(), size
    turned = {
        0: (1, 0, 0, 1, 0, 0),
        90: (0, 1, -1, 0, height, 0),
        180: (-1, 0, 0, -1, width, height),
        270: (0, -1, 1, 0, 0, width),
    }
    for items in pages:
        page = document.new_page(*(size[::-1] if rotation % 180 else size))
        for item in items:
            placed = (
                _text(document, page, item, height)
                if isinstance(item, Text)
                else _picture(document, page, item, height)
            )
            raw.FPDFPageObj_Transform(placed, *turned[rotation])
        page.set_rotation(rotation if is_upright else 0)
        if crop:
            page.set_cropbox(*crop)
        page.gen_content()
        page.close()
    output = io.BytesIO()
    document.save(output)
    document.close()
    return output.getvalue()


def with_bookmarks(data, marks):
    """Appends an outline of (title, page number) as an update to the file, which PDFium cannot write."""
    text = data.decode("latin-1")
    root, count = (int(re.findall(rf"/{name} (\d+)", text)[-1]) for name in ("Root", "Size"))
    catalogue = re.search(rf"(?s)\b{root} 0 obj\s*<<(.*?)endobj", text)[1]
    pages = re.findall(r"(\d+) 0 R", re.search(r"/Kids\s*\[(.*?)\]", text)[1])
    objects = {root: f"<</Outlines {count} 0 R{catalogue}", count: f"<</First {count + 1} 0 R>>"}
    for number, (title, page) in enumerate(marks, count + 1):
        following = f"/Next {number + 1} 0 R" if number < count + len(marks) else ""
        objects[number] = f"<</Title({title})/Parent {count} 0 R/Dest[{pages[page - 1]} 0 R/Fit]{following}>>"
    previous, table = re.findall(r"startxref\s+(\d+)", text)[-1], "xref\n"
    for number, body in objects.items():
        table += f"{number} 1\n{len(text):010} 00000 n \n"
        text += f"{number} 0 obj\n{body}\nendobj\n"
    trailer = f"trailer\n<</Root {root} 0 R/Size {max(objects) + 1}/Prev {previous}>>\nstartxref\n{len(text)}\n%%EOF\n"
    return (text + table + trailer).encode("latin-1")


def has_ink(image_data, page_width, box):
    """Within (left, top, right, bottom), in points."""
    image = Image.open(io.BytesIO(image_data)).convert("L")
    darkest, lightest = image.crop([edge * image.width / page_width for edge in box]).getextrema()
    return lightest - darkest > 20


def _text(document, page, item, height):
    placed = raw.FPDFPageObj_NewTextObj(document, item.font.encode(), item.size)
    buffer = ctypes.create_string_buffer((item.text + "\0").encode("utf-16-le"))
    raw.FPDFText_SetText(placed, ctypes.cast(buffer, raw.FPDF_WIDESTRING))
    raw.FPDFPageObj_SetFillColor(placed, item.grey, item.grey, item.grey, 255)
    sign = -1 if item.is_upside_down else 1
    raw.FPDFPageObj_Transform(placed, sign, 0, 0, sign, item.x, height - item.y)
    raw.FPDFPage_InsertObject(page, placed)
    return placed


def _picture(document, page, item, height):
    squares = Image.frombytes("L", (61, 61), bytes(255 if at % 2 else 150 for at in range(61 * 61)))
    image = pdfium.PdfImage.new(document)
    image.set_bitmap(pdfium.PdfBitmap.from_pil(squares.resize((488, 488), Image.Resampling.NEAREST)))
    image.set_matrix(pdfium.PdfMatrix().scale(item.width, item.height).translate(item.x, height - item.y - item.height))
    page.insert_obj(image)
    return image.raw
