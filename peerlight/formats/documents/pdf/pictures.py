"""Work on a page that has been drawn."""

import io
import math
from collections.abc import Iterable

from PIL import Image

from peerlight.formats.documents.pdf_model import Box

MOST_FLAT_TONES = 0.3  # share of pixels outside the commonest colours, above which a page is a photograph or scan
FEWER_TONES = [round(tone / 15) * 15 for tone in range(256)]  # looks the same, at half the size


def pixels_of(box: Box, image: Image.Image, page_width: float) -> tuple[int, int, int, int]:
    """Never empty, and never outside the image."""
    left, top, right, bottom = (edge * image.width / page_width for edge in box)
    x, y = min(max(0, math.floor(left)), image.width - 1), min(max(0, math.floor(top)), image.height - 1)
    return x, y, min(max(x + 1, math.ceil(right)), image.width), min(max(y + 1, math.ceil(bottom)), image.height)


def erase(image: Image.Image, boxes: Iterable[Box], page_width: float) -> None:
    """Paints each box in the colour of the paper around it."""
    for box in boxes:
        around = image.crop(pixels_of(box.grown(4, 4), image, page_width))
        image.paste(_colours(around)[0][1], pixels_of(box, image, page_width))


def as_webp(image: Image.Image) -> bytes:
    """Type and line drawings are both sharper and smaller in the lossless format. Photographs are not."""
    colours = _colours(image)
    is_flat = sum(count for count, _ in colours[4:]) < MOST_FLAT_TONES * sum(count for count, _ in colours)
    output = io.BytesIO()
    if is_flat:
        image.point(FEWER_TONES * 3).save(output, "WEBP", lossless=True, quality=10, method=1)
    else:
        image.save(output, "WEBP", quality=75, method=1)
    return output.getvalue()


def _colours(image: Image.Image) -> list[tuple[int, tuple[int, ...]]]:
    """Of a sample, with their counts, the commonest first."""
    counted = image.resize((64, 64), Image.Resampling.NEAREST).getcolors(64 * 64)
    return sorted(counted, reverse=True)  # type: ignore[arg-type]
