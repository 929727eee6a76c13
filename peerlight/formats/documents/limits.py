"""How much an import takes on. docs/importing-readings.md lists these."""

from peerlight.formats.errors import InputError
from peerlight.formats.wording import gettext, grouped

MEGABYTE = 2**20

FILE_BYTES = 300 * MEGABYTE
UNPACKED_BYTES = 600 * MEGABYTE
COMPRESSION_RATIO = 100  # of a whole archive, once it unpacks to more than MARKUP_BYTES
ARCHIVE_ENTRIES = 20_000
MARKUP_BYTES = 20 * MEGABYTE  # one text, HTML or XML file
TOTAL_MARKUP_BYTES = 100 * MEGABYTE
ELEMENTS = 500_000  # in one HTML or XML file
STYLE_MATCHES = 100_000_000  # a page's elements times the style rules that may apply to them
NESTING = 120
SECTIONS = 2_000
PDF_PAGES = 2_000
IMAGE_PIXELS = 50_000_000


def check_size(size: int, limit: int, source: str) -> None:
    if size > limit:
        raise InputError(
            gettext("This is over the limit of %(size)s MB. Import it in parts.") % {"size": limit // MEGABYTE}, source
        )


def check_count(count: int, limit: int, things: str, source: str) -> None:
    if count > limit:
        raise InputError(
            gettext("This has more than the limit of %(limit)s %(things)s. Import it in parts.")
            % {"limit": grouped(limit), "things": things},
            source,
        )
