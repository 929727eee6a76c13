"""SVG drawings as PNG, since an SVG can hold scripts and so is never served."""

import base64
import re
import sys
from functools import cache
from html import escape

from lxml import etree
from resvg_py import svg_to_bytes

from peerlight.formats.documents import limits
from peerlight.formats.documents.images import UnusableImage, data_address, load_image
from peerlight.formats.documents.trees import Element, local_name, parse_xml
from peerlight.formats.errors import InputError

MAX_SIDE = 1200
# For text whose own font is not installed.
FONT = {"darwin": "Arial", "win32": "Arial"}.get(sys.platform, "DejaVu Sans")
MAX_SHAPES = 50_000
SVG_START = re.compile(rb"\s*(?:\xef\xbb\xbf)?<(?:svg\b|[?!].{0,2000}?<svg\b)", re.DOTALL)

_INLINE = re.compile(r"<svg\b(?:(?!<svg\b|</svg>).)*+</svg>", re.DOTALL)
_PIXELS_PER = {"": 1, "px": 1, "pt": 4 / 3, "pc": 16, "in": 96, "cm": 96 / 2.54, "mm": 96 / 25.4, "em": 16, "ex": 8}
_NAMESPACES = {"xmlns": "http://www.w3.org/2000/svg", "xmlns:xlink": "http://www.w3.org/1999/xlink"}


def inline_as_images(html: str) -> str:
    """Done before the HTML is parsed, which would lose the letter case of SVG's names."""

    def as_image(match: re.Match[str]) -> str:
        opening = match[0].partition(">")[0]
        if 'aria-hidden="true"' in opening:
            return ""
        missing = "".join(f' {name}="{value}"' for name, value in _NAMESPACES.items() if f"{name}=" not in opening)
        title = re.search(r"<title[^<>]*>([^<]*)", match[0])
        source = base64.b64encode(f"<svg{missing}{match[0][4:]}".replace("&nbsp;", "\u00a0").encode()).decode()
        return f'<img alt="{escape(title[1]) if title else ""}" src="data:;base64,{source}">'

    return _INLINE.sub(as_image, html) if "<svg" in html else html


def draw(svg: bytes) -> bytes:
    try:
        root = parse_xml(_without_entities(svg), "", max_bytes=5 * limits.MEGABYTE, max_elements=MAX_SHAPES)
        _make_safe(root)
        _fit(root)
        return bytes(
            svg_to_bytes(
                etree.tostring(root, encoding="unicode"),
                background="white",
                dpi=96,
                font_family=FONT,
                serif_family=FONT,
                sans_serif_family=FONT,
            )
        )
    except (InputError, ValueError, RecursionError) as error:
        raise UnusableImage("cannot be drawn") from error


def _without_entities(svg: bytes) -> bytes:
    """Illustrator names its namespaces with entities. Those few are spelled out, once; any others are refused."""
    head, opening, rest = svg.partition(b"<svg")
    for name, value in re.findall(rb'<!ENTITY (\w+) "([^"&<]{0,200})">', head[:2000]):
        rest = rest.replace(b"&" + name + b";", value, 100)
    return opening + rest if b"<!ENTITY" in head else svg


def _make_safe(root: Element) -> None:
    """The renderer would read this machine's files, and can be kept busy for ever by filters and repetition."""
    for element in list(root.iter(etree.Element)):
        if local_name(element) == "filter":
            element.clear()
            element.tag = "unused"
        for name, target in element.items():
            if name.endswith("href") and (local_name(element) == "image" or not target.startswith("#")):
                is_picture = local_name(element) == "image" and target.startswith("data:")
                element.set(name, data_address(load_image(target, None, "")[1]) if is_picture else "")
            elif "filter" in name or (name == "style" and "filter" in target):
                element.set(name, re.sub(r"filter\s*:[^;]*", "", target) if name == "style" else "none")
    by_id = {element.get("id"): element for element in root.iter(etree.Element)}

    @cache
    def shapes(element: Element) -> int:
        used = [by_id[name] for name in re.findall(r"#([^\s)'\"]+)", " ".join(element.values())) if name in by_id]
        return 1 + sum(map(shapes, [*element.iterchildren(etree.Element), *used]))

    if shapes(root) > MAX_SHAPES:
        raise UnusableImage("is too intricate")


def _fit(root: Element) -> None:
    box = [float(each) for each in root.get("viewBox", "").replace(",", " ").split()]
    width, height = _pixels(root.get("width", "")), _pixels(root.get("height", ""))
    if not (width and height):
        width, height = box[2:] or (300, 150)
    scale = MAX_SIDE / max(width, height, MAX_SIDE)
    root.attrib.update({"width": str(width * scale), "height": str(height * scale)})
    root.attrib.pop("style", None)
    if not box:
        root.set("viewBox", f"0 0 {width} {height}")


def _pixels(length: str) -> float:
    match = re.fullmatch(r"([\d.]+)([a-z]*)", length.strip())
    return float(match[1]) * _PIXELS_PER.get(match[2], 0) if match else 0
