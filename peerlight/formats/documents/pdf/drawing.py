"""Opening a PDF, and drawing its pages."""

import math
import threading
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager

import pypdfium2 as pdfium
import pypdfium2.raw as raw
from PIL import Image

from peerlight.formats.documents import limits
from peerlight.formats.documents.pdf.pictures import as_webp, erase
from peerlight.formats.documents.pdf_model import PAGE_WIDTHS, Box
from peerlight.formats.errors import InputError
from peerlight.formats.wording import gettext

LONGEST_SIDE = 14_400  # points; the format's own limit of 200 inches
MOST_OBLONG = 12  # times as long as wide
MOST_PIXELS = 12_000_000

_pdfium_lock = threading.RLock()  # PDFium is not thread-safe, even across documents


class PdfFile:
    """Opened anew for each use, since PDFium keeps all that it has decoded until the document is closed."""

    def __init__(self, data: bytes, source: str) -> None:
        self.data, self.source = data, source

    @contextmanager
    def opened(self) -> Iterator[pdfium.PdfDocument]:
        try:
            with _pdfium_lock, pdfium.PdfDocument(self.data) as document:
                yield document
        except pdfium.PdfiumError as error:
            if error.err_code in (raw.FPDF_ERR_PASSWORD, raw.FPDF_ERR_SECURITY):
                raise InputError(gettext("This PDF needs a password. Save a copy without one."), self.source) from error
            raise InputError(gettext("This PDF is damaged."), self.source) from error

    @contextmanager
    def page(self, number: int, turn: int = 0) -> Iterator[pdfium.PdfPage]:
        """`turn` is in degrees clockwise, on top of the page's own rotation."""
        with self.opened() as document, closing(document[number - 1]) as page:
            self._check_size(page, number)
            if turn:
                page.set_rotation((page.get_rotation() + turn) % 360)
            yield page

    def page_images(self, number: int, turn: int, erased: list[Box]) -> list[bytes]:
        with self.page(number, turn) as page:
            images = [draw(page, width / page.get_width(), erased) for width in PAGE_WIDTHS]
        return [as_webp(image) for image in images]

    def _check_size(self, page: pdfium.PdfPage, number: int) -> None:
        short, long = sorted(page.get_size())
        if long > LONGEST_SIDE or long > MOST_OBLONG * short or short < 1:
            problem = gettext(
                "Page %(number)d is %(width)d by %(height)d cm, which is too large or too narrow to show. "
                "Print the PDF to ordinary pages."
            )
            width, height = (side * 2.54 / 72 for side in page.get_size())
            raise InputError(problem % {"number": number, "width": width, "height": height}, self.source)
        for image in page.get_objects(filter=[raw.FPDF_PAGEOBJ_IMAGE]):
            # A black-and-white scan takes one bit for a pixel, and comes at a far higher resolution.
            is_bitonal = bool({"CCITTFaxDecode", "JBIG2Decode"}.intersection(image.get_filters()))
            if math.prod(image.get_px_size()) > limits.IMAGE_PIXELS * (8 if is_bitonal else 1):
                problem = gettext(
                    "Page %(number)d has a picture over the limit of %(size)d megapixels. Save the PDF at a lower "
                    "resolution."
                )
                raise InputError(problem % {"number": number, "size": limits.IMAGE_PIXELS // 10**6}, self.source)


def draw(page: pdfium.PdfPage, scale: float, erased: Iterable[Box] = ()) -> Image.Image:
    """At `scale` pixels a point, or fewer where that would take too much memory."""
    scale = min(scale, math.sqrt(MOST_PIXELS / math.prod(page.get_size())))
    with closing(page.render(scale=scale, rev_byteorder=True)) as bitmap:
        image: Image.Image = bitmap.to_pil().convert("RGB")
    erase(image, erased, page.get_width())
    return image
