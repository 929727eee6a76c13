"""A book's modules in the order of its collection, or a single module."""

import posixpath
import re
from functools import partial

from peerlight.formats.documents import limits
from peerlight.formats.documents.assembly import Assembly
from peerlight.formats.documents.bundles import Bundle
from peerlight.formats.documents.cnxml.labels import Labels, label_module
from peerlight.formats.documents.cnxml.module import ModuleWriter
from peerlight.formats.documents.exercises.typed import remove_answers
from peerlight.formats.documents.trees import Element, local_name, parse_html, parse_xml, text_of
from peerlight.formats.errors import InputError
from peerlight.formats.text import decode
from peerlight.formats.wording import gettext

CREATIVE_COMMONS_TITLE = re.compile(r"(?:Creative Commons )?(Attribution[\w -]* \d\.\d \w+)")


def read_book(bundle: Bundle, assembly: Assembly, collection_name: str | None = None) -> None:
    """Of several collections the most complete comes first, and then what the others add, as further volumes do."""
    names = bundle.names()
    files = {_module_id(name): name for name in reversed(names) if name.endswith(".cnxml")}
    wanted = [collection_name] if collection_name else [name for name in names if name.endswith("collection.xml")]
    collections = {name: _parse(bundle, name) for name in wanted}
    chapters, licences = dict.fromkeys(sorted(files), ""), {}
    if collections:
        chosen, *others = sorted(collections, key=lambda name: _completeness(collections[name], files), reverse=True)
        chapters = _chapters(collections[chosen])
        assembly.title = _title(collections[chosen]) or assembly.title
        assembly.licence = _licence(collections[chosen], assembly.title)
        if absent := [module for module in chapters if module not in files]:
            reason = gettext("%(count)d of its modules are not among the files: %(names)s.")
            assembly.note(chosen, reason % {"count": len(absent), "names": _some(absent)})
        for other in map(collections.__getitem__, others):
            for module, chapter in _chapters(other).items():
                if module not in chapters:
                    chapters[module] = ": ".join(filter(None, [_title(other), chapter]))
                    licences[module] = _licence(other, _title(other))
        if unlisted := sorted(module for module in files if module not in chapters):
            reason = gettext("%(count)d modules that it does not list were left out: %(names)s.")
            assembly.note(chosen, reason % {"count": len(unlisted), "names": _some(unlisted)})
    assembly.licence = assembly.licence or _licence_file(bundle, names)
    limits.check_count(len(chapters.keys() & files.keys()), limits.SECTIONS, gettext("sections"), bundle.source)
    modules = {module: _parse(bundle, files[module]) for module in chapters if module in files}
    labels = {module: label_module(root) for module, root in modules.items()}
    for index, (module, root) in enumerate(modules.items()):
        assembly.progress(index / len(modules))
        _add_module(root, labels[module], labels, assembly, files[module], chapters[module], licences.get(module, ""))


def read_module(root: Element, name: str, assembly: Assembly) -> None:
    """One module, at `name` in the assembly's bundle if there is one."""
    labels = label_module(root)
    assembly.title = labels.title or assembly.title
    if bundle := assembly.bundle:
        assembly.licence = _licence_file(bundle, list(filter(bundle.__contains__, ["LICENSE"])))
    _add_module(root, labels, {text_of(root.find("{*}metadata/{*}content-id")): labels}, assembly, name)


def _add_module(
    root: Element,
    labels: Labels,
    book: dict[str, Labels],
    assembly: Assembly,
    name: str,
    chapter: str = "",
    licence: str = "",
) -> None:
    if local_name(root) != "document":
        raise InputError(gettext("%(name)s is not a CNXML module.") % {"name": name}, assembly.source)
    markup = ModuleWriter(labels, book, partial(assembly.note, labels.title)).html(root)
    body = parse_html(markup, name)
    for reason in remove_answers(body):
        assembly.note(labels.title, reason)
    assembly.add_section(body, labels.title, name, chapter, _licence(root, labels.title) or licence)


def _parse(bundle: Bundle, name: str) -> Element:
    return parse_xml(bundle.read_markup(name), bundle.place(name))


def _module_id(name: str) -> str:
    folder, file = posixpath.split(name)
    return posixpath.basename(folder) if folder and file.startswith("index") else name.removesuffix(".cnxml")


def _title(collection: Element) -> str:
    return text_of(collection.find("{*}metadata/{*}title"))


def _chapters(collection: Element) -> dict[str, str]:
    """Each module's chapter, in the book's order."""
    return {
        module.get("document", ""): text_of(next(iter(module.xpath("../../*[local-name()='title']")), None))
        for module in collection.iterfind(".//{*}module")
    }


def _completeness(collection: Element, files: dict[str, str]) -> tuple[int, int]:
    listed = _chapters(collection).keys()
    return len(listed & files.keys()), -len(listed)


def _licence(root: Element, title: str) -> str:
    if (licence := root.find("{*}metadata/{*}license")) is None:
        return ""
    name, address = text_of(licence), licence.get("url", "")
    terms = f"{name} ({address})" if name and address else name or address
    return terms and f"“{title}”. Licence: {terms}"


def _licence_file(bundle: Bundle, names: list[str]) -> str:
    """A licence file's first line is the licence's name."""
    for name in names:
        if posixpath.basename(name).partition(".")[0].upper() in ("LICENSE", "LICENCE"):
            heading = decode(bundle.read_markup(name)).strip().partition("\n")[0].strip()
            creative_commons = CREATIVE_COMMONS_TITLE.fullmatch(heading)
            return "Licence: " + (f"Creative Commons {creative_commons[1]}" if creative_commons else heading[:200])
    return ""


def _some(modules: list[str]) -> str:
    return ", ".join(modules[:10]) + (", …" if len(modules) > 10 else "")
