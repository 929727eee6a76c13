"""EPUB 2 and 3: the files of the spine, in order."""

from peerlight.formats.documents.assembly import Assembly
from peerlight.formats.documents.bundles import Bundle
from peerlight.formats.documents.trees import HtmlElement, parse_xml, text_of
from peerlight.formats.documents.web.pages import parse_web_page
from peerlight.formats.errors import InputError
from peerlight.formats.text import decode
from peerlight.formats.wording import gettext

CONTAINER = "META-INF/container.xml"
FRONT_PAGES = {"cover", "titlepage", "halftitlepage", "toc"}
ENCRYPTION = "META-INF/encryption.xml"


def read_epub(bundle: Bundle, container: str, assembly: Assembly) -> None:
    root = container.removesuffix(CONTAINER)
    rootfile = parse_xml(bundle.read_markup(container), bundle.place(container)).find(".//{*}rootfile")
    if rootfile is None or not (package_name := bundle.resolve(rootfile.get("full-path", ""), root)):
        raise InputError(gettext("This EPUB has no list of its contents."), bundle.source)
    package = parse_xml(bundle.read_markup(package_name), bundle.place(package_name))
    assembly.title = text_of(package.find("{*}metadata//{*}title")) or assembly.title
    assembly.licence = text_of(package.find("{*}metadata//{*}rights"))
    items = {item.get("id"): item for item in package.iterfind("{*}manifest/{*}item")}
    spine = list(dict.fromkeys(reference.get("idref") for reference in package.iterfind("{*}spine/{*}itemref")))
    locked = _encrypted_files(bundle, root)
    for index, identifier in enumerate(spine):
        assembly.progress(index / len(spine))
        item = items.get(identifier)
        if item is None or not (name := bundle.resolve(item.get("href", ""), package_name)):
            assembly.note(
                str(identifier if item is None else item.get("href")), gettext("This part is missing from the EPUB.")
            )
        elif name in locked:
            raise InputError(gettext("This EPUB is locked with DRM, so its text cannot be read."), bundle.source)
        elif "html" not in item.get("media-type", "html"):
            assembly.note(name, gettext("This part is not text, and was left out."))
        elif "nav" not in item.get("properties", "").split():
            body, title = parse_web_page(decode(bundle.read_markup(name)), bundle.place(name), assembly, name)
            if _is_front_page(body):
                assembly.find_notice(body)
                assembly.note(name, gettext("The cover, title page or list of contents was left out."))
            else:
                assembly.add_one_of_several(body, title or f"Part {index + 1}", name)


def _is_front_page(body: HtmlElement) -> bool:
    wrappers = [body, *body] if len(body) == 1 else [body]
    return any(FRONT_PAGES.intersection(element.get("epub:type", "").split()) for element in wrappers)


def _encrypted_files(bundle: Bundle, root: str) -> set[str | None]:
    """Often only the fonts, which does no harm."""
    if (name := root + ENCRYPTION) not in bundle:
        return set()
    references = parse_xml(bundle.read_markup(name), bundle.place(name)).iterfind(".//{*}CipherReference")
    return {bundle.resolve(reference.get("URI", ""), root) for reference in references}
