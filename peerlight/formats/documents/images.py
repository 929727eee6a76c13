"""Check that an image is one, and name it by its content."""

import base64
import hashlib
import io
import warnings
from urllib.parse import unquote_to_bytes

from PIL import Image

from peerlight.formats.documents import limits
from peerlight.formats.documents.bundles import Bundle
from peerlight.formats.wording import gettext

WEB_FORMATS = {"PNG": "png", "JPEG": "jpg", "MPO": "jpg", "GIF": "gif", "WEBP": "webp"}
# Not SVG, which can hold scripts, nor EPS, which Pillow hands to another program.
READABLE_FORMATS = ("PNG", "JPEG", "GIF", "WEBP", "BMP", "TIFF")


class UnusableImage(Exception):
    """Its message completes "The image …"."""


class OversizeImage(UnusableImage):
    """It is an image, with too many pixels."""


def load_image(address: str, bundle: Bundle | None, referrer: str) -> tuple[str, bytes]:
    """The name and bytes to store for an image's address in the file `referrer`."""
    return prepare_image(image_bytes(address, bundle, referrer))


def image_bytes(address: str, bundle: Bundle | None, referrer: str) -> bytes:
    if address.startswith("data:"):
        header, _, payload = address.partition(",")
        try:
            data = unquote_to_bytes(payload)
            return base64.b64decode(data) if header.endswith("base64") else data
        except ValueError as error:
            raise UnusableImage(gettext("is damaged")) from error
    if address.lower().startswith(("http:", "https:", "//")):
        raise UnusableImage(gettext("is on another site, and nothing is fetched"))
    if bundle is None or (name := bundle.resolve(address, referrer)) is None:
        raise UnusableImage(gettext("is not among the files"))
    return bundle.read(name)


def as_png(image: Image.Image) -> bytes:
    output = io.BytesIO()
    image.convert("RGBA" if image.has_transparency_data else "RGB").save(output, "PNG", compress_level=3)
    return output.getvalue()


def data_address(data: bytes) -> str:
    return "data:;base64," + base64.b64encode(data).decode()


def prepare_image(data: bytes) -> tuple[str, bytes]:
    too_large = OversizeImage(
        gettext("is over the limit of %(size)s megapixels") % {"size": limits.IMAGE_PIXELS // 10**6}
    )
    try:
        with warnings.catch_warnings(action="ignore"), Image.open(io.BytesIO(data), formats=READABLE_FORMATS) as image:
            if image.width * image.height > limits.IMAGE_PIXELS:
                raise too_large
            if (extension := WEB_FORMATS.get(image.format or "")) is None:
                data, extension = as_png(image), "png"
            else:
                image.verify()
    except Image.DecompressionBombError as error:
        raise too_large from error
    except (OSError, ValueError, SyntaxError) as error:
        raise UnusableImage(gettext("is not a readable PNG, JPEG, GIF, WebP, BMP or TIFF")) from error
    return f"{hashlib.sha256(data).hexdigest()[:24]}.{extension}", data
