"""What every reader shares: turning one question's parts into a draft, and keeping account of what was left out."""

import posixpath
import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from functools import cached_property
from html import unescape
from string import ascii_uppercase
from typing import TypeVar
from urllib.parse import unquote

from peerlight.formats.banks import filters, reasons
from peerlight.formats.banks.code import divide_at_code
from peerlight.formats.banks.drawings import SVG_START, draw, inline_as_images
from peerlight.formats.banks.filters import TAG_END
from peerlight.formats.banks.from_markdown import exporting_parser
from peerlight.formats.banks.model import (
    MAX_CHOICES,
    MAX_IMAGE_BYTES,
    MAX_NAME,
    MAX_TEXT,
    Bank,
    ChoiceDraft,
    Origin,
    QuestionDraft,
    Remark,
    clean_tags,
)
from peerlight.formats.banks.reasons import Unusable
from peerlight.formats.banks.shuffling import shuffled_order
from peerlight.formats.banks.to_markdown import BLOCKS, from_paragraphs, from_plain, from_tree
from peerlight.formats.documents import limits
from peerlight.formats.documents.bundles import Bundle
from peerlight.formats.documents.images import OversizeImage, UnusableImage, image_bytes, prepare_image
from peerlight.formats.documents.tidying import WEB_ADDRESS, remove_invisible, tidy
from peerlight.formats.documents.trees import CONTROL_CHARACTERS, HtmlElement, parse_html
from peerlight.formats.errors import InputError
from peerlight.formats.wording import gettext, on_line

MAX_QUESTIONS = 50_000
# In the first comment of a file that we wrote. There, several correct choices and essays are known to be meant.
OUR_MARK = "Exported by Peerlight"

Item = TypeVar("Item")
# By file name, each as a data: address.
Attachments = Mapping[str, str]

# People type a<b, which a parser would swallow as the start of a tag.
_NOT_A_TAG = re.compile(rf"(<!--|</?[a-z][\w:-]*+{TAG_END})|<(?![!?])", re.IGNORECASE)
_BLOCK_TAG = re.compile(rf"<(?:{'|'.join(sorted(BLOCKS))}|math){TAG_END}", re.IGNORECASE)
_DATA_ADDRESS = re.compile(r"data:[^\"'>)]*")
_PACKAGE_ROOT = re.compile(r"^(?:@@PLUGINFILE@@|\$IMS[-_]CC[-_]FILE_?BASE\$|@X@[\w.]+@X@|/static(?=/))?/?")
_LONE_TAG = re.compile(r"</?(\w+)>")
_QUOTED_LENGTH = 60
_STYLES = {
    "strong": re.compile(r"font-weight:\s*(?:bold|[6-9]00)"),
    "em": re.compile(r"font-style:\s*italic"),
    "u": re.compile(r"text-decoration[\w-]*:\s*underline"),
    "sub": re.compile(r"vertical-align:\s*sub"),
    "sup": re.compile(r"vertical-align:\s*super"),
}


@dataclass
class Answer:
    text: str
    credit: float = 0
    feedback: str = ""
    samples: list[str] = field(default_factory=list)
    keeps_place: bool = False


class Reading:
    """One upload being read. `file` is the member of the bundle that a reader is working on."""

    def __init__(self, source: str, bundle: Bundle | None, progress: Callable[[float], None]) -> None:
        self.source, self.bundle, self.progress = source, bundle, progress
        self.bank = Bank()
        self.file = ""
        self.is_ours = False
        # Those that a Canvas package holds, which its quizzes may draw from.
        self.question_banks: set[str] = set()
        # By the file of each item that a QTI test lists: the titles of the test and its sections.
        self.titles_over: defaultdict[str, list[str]] = defaultdict(list)
        # Of the question in hand.
        self.origin = Origin()
        self._literal_texts: dict[str, str] = {}
        self._language = ""
        self._warnings: dict[tuple[str, str], None] = {}
        self._image_names: dict[tuple[Bundle | None, str], str] = {}
        self._limits_passed: dict[str, str] = {}

    def each(self, items: Sequence[Item]) -> Iterator[Item]:
        limits.check_count(len(self.bank.questions) + len(items), MAX_QUESTIONS, gettext("questions"), self.source)
        for done, item in enumerate(items):
            if not self.file:
                self.progress(done / len(items))
            yield item

    @contextmanager
    def question(self, line: int | None, stem: str, name: str = "", *, banks: Iterable[str] = ()) -> Iterator[None]:
        """Read one question inside this. If it is unusable, it is listed by its first words, and the file goes on."""
        name, stem = _opening(name), _opening(stem)
        place = [self.file, on_line(line), "" if stem.startswith(name.rstrip("….")) else name, stem and f"“{stem}”"]
        where = ", ".join(filter(None, place)) or self.source
        self.origin, self._warnings, self._literal_texts = Origin(where, self.file, list(banks)), {}, {}
        try:
            yield
        except Unusable as problem:
            self.skip(where, problem.reason, problem.detail)
        else:
            self.bank.warnings += [Remark(where, *warning) for warning in self._warnings]

    def skip(self, where: str, reason: str, detail: str = "") -> None:
        self.bank.skipped.append(Remark(where, reason, detail[:200]))

    def literally(self, *texts: str, key_may_differ: bool = False) -> None:
        """Give the question's `Origin.literal`."""
        self.origin.literal = [text.replace("<", "&lt;") for text in texts]
        self.origin.key_may_differ |= key_may_differ

    def forget_warnings(self) -> None:
        """Before the question is read another way."""
        self._warnings = {}

    def keep(self, draft: QuestionDraft) -> None:
        self.bank.questions.append(draft)
        self.bank.origins.append(self.origin)

    def warn(self, reason: str, detail: str = "") -> None:
        self._warnings[reason, detail[:200]] = None

    def add(
        self,
        stem: str,
        answers: Sequence[Answer] | None,
        feedback: Iterable[str] = (),
        *,
        label: str = "",
        title: str = "",
        tags: Iterable[str] = (),
        bloom: int | None = None,
        shuffles: bool = False,
    ) -> None:
        """Texts are Markdown by now. An open question has None for its answers."""
        label, title = (
            " ".join(self._in_one_language(CONTROL_CHARACTERS.sub(" ", name)).split()) for name in (label, title)
        )
        feedback, tags = list(feedback), [self._in_one_language(tag) for tag in tags]
        if not (stem := stem or from_plain(label or title)):
            raise Unusable(reasons.NO_STEM)
        choices = [ChoiceDraft("")]
        if answers is not None:
            answers = self._without_empty(answers)
            choices = self._choices(answers, self.is_ours)
        explanation = _explanation(feedback, answers or [], choices)
        draft = QuestionDraft(stem, choices, explanation, title[:MAX_NAME], bloom, clean_tags(tags), label[:MAX_NAME])
        if max(map(len, draft.texts)) > MAX_TEXT:
            raise Unusable(reasons.TOO_LONG)
        if self._literal_texts and not self.origin.literal:
            self.origin.literal = list(map(self._as_literal, draft.texts))
        if shuffles and answers and any(choice.is_correct for choice in choices):
            draft = self._shuffled(draft, answers, feedback)
        self.keep(draft)

    def _as_literal(self, text: str) -> str:
        """An explanation is made of several texts."""
        if text in self._literal_texts:
            return self._literal_texts[text]
        parts = "|".join(map(re.escape, sorted(filter(None, self._literal_texts), key=len, reverse=True)))
        return re.sub(f"(?m)(?:^|(?<=[*✗] ))(?:{parts})$", lambda part: self._literal_texts.get(part[0], ""), text)

    def _shuffled(self, draft: QuestionDraft, answers: Sequence[Answer], feedback: list[str]) -> QuestionDraft:
        comments = filter(None, [*feedback, *(answer.feedback for answer in answers)])
        fixed = {position for position, answer in enumerate(answers) if answer.keeps_place}
        order = shuffled_order(draft.stem, [answer.text for answer in answers], comments, fixed)
        if order == sorted(order):
            return draft
        self.origin.unshuffled, choices = draft, [draft.choices[position] for position in order]
        explanation = _explanation(feedback, [answers[position] for position in order], choices)
        return replace(draft, choices=choices, expert_explanation=explanation)

    def _without_empty(self, answers: Sequence[Answer]) -> list[Answer]:
        kept = [answer for answer in answers if answer.text]
        if len(kept) < 2:
            raise Unusable(reasons.TOO_FEW_CHOICES)
        if len(kept) > MAX_CHOICES:
            raise Unusable(reasons.TOO_MANY_CHOICES)
        if any(answer.credit > 0 and not answer.text for answer in answers):
            raise Unusable(reasons.EMPTY_KEY)
        if len(kept) < len(answers):
            self.warn(reasons.EMPTY_CHOICE)
        return kept

    def _choices(self, answers: Sequence[Answer], allows_several: bool) -> list[ChoiceDraft]:
        best = max(answer.credit for answer in answers)
        choices = [ChoiceDraft(answer.text, answer.credit == best > 0, answer.samples) for answer in answers]
        if sum(choice.is_correct for choice in choices) > 1 and not allows_several:
            raise Unusable(reasons.SEVERAL_CORRECT)
        if best <= 0:
            self.warn(reasons.NO_KEY)
        if any(0 < answer.credit < best for answer in answers):
            self.warn(reasons.PARTIAL_CREDIT)
        if len({choice.text for choice in choices}) < len(choices):
            self.warn(reasons.SAME_CHOICES)
        return choices

    def text(self, content: str, kind: str, attachments: Attachments | None = None) -> str:
        """Markdown from "plain", "html", "markdown", or "auto": Moodle's typed text, which may hold tags."""
        if len(content) > 10 * MAX_TEXT and len(_DATA_ADDRESS.sub("", content)) > 10 * MAX_TEXT:
            raise Unusable(reasons.TOO_LONG)
        content = CONTROL_CHARACTERS.sub(" ", content)
        if " " not in content and content.count("\xa0") > 2:  # pasted from a web page, it could never wrap
            content = content.replace("\xa0", " ")
        if kind == "plain":
            return from_plain(content)
        filtered = content if self.is_ours else filters.with_plain_formulas(self._in_one_language(content))
        if kind == "auto" and "&lt;" not in filtered and "</" not in filtered and divide_at_code(filtered)[1]:
            return from_plain(filtered)
        text = self._from_markup(filtered.strip(), kind, attachments)
        if (
            not text
            and (lone := _LONE_TAG.fullmatch(filtered.strip()))
            and (kind == "auto" or lone[1] not in ("br", "p"))
        ):
            text = from_plain(filtered)
        if filtered != content or (kind == "auto" and "\\<" in text):
            self._literal_texts[text] = self._from_markup(content.strip(), kind, attachments, keeps_lone_tags=True)
        return text

    def _in_one_language(self, content: str) -> str:
        """The first that the file uses, where this text has it."""
        if "lang" not in content or not (languages := filters.languages_of(content)):
            return content
        self._language = self._language or languages[0]
        kept = next(each for each in (self._language, "other", languages[0]) if each in languages)
        if len(languages) > 1:
            self.warn(reasons.ONE_LANGUAGE, kept)
        return filters.in_language(content, kept)

    def _from_markup(
        self, content: str, kind: str, attachments: Attachments | None, *, keeps_lone_tags: bool = False
    ) -> str:
        content = inline_as_images(exporting_parser.render(content) if kind == "markdown" else content)
        if kind == "auto":
            content = filters.escape_all_but_tags(content, keeps_lone_tags=keeps_lone_tags)
            if not _BLOCK_TAG.search(content):
                content = content.replace("\n", "<br>")
        if (simple := from_paragraphs(content)) is not None:
            return simple
        try:
            body = parse_html("<body>" + _NOT_A_TAG.sub(lambda match: match[1] or "&lt;", content), "")
        except InputError as error:
            raise Unusable(reasons.UNREADABLE, error.problem) from error
        self._prepare(body, attachments or {})
        return from_tree(body)

    def _prepare(self, body: HtmlElement, attachments: Attachments) -> None:
        remove_invisible(body)
        for block in body.xpath(".//*[contains(@style, 'white-space') or self::code][not(ancestor::pre)]"):
            keeps_spaces = block.tag == "code" or re.search(r"white-space:\s*pre(?!-line)", block.get("style"))
            if keeps_spaces and not len(block) and divide_at_code(block.text or "")[1]:
                block.tag = "pre"
        for element in list(body.iterdescendants("span", "a", "object", "audio", "video")):
            if element.tag == "span":
                _keep_emphasis(element)
            elif element.tag == "object" and element.get("type", "").startswith("image/"):
                alt, source = element.text_content(), element.get("data", "")
                element[:], element.text, element.tag = [], None, "img"
                element.attrib.update({"alt": alt, "src": source})
            elif (target := element.xpath("string(@href|@data|@src|source/@src)")) and not (
                WEB_ADDRESS.match(target) or target.startswith("#")
            ):
                self.warn(reasons.MEDIA_LEFT_OUT, _file_name(target))
                element.tail = f" [{_file_name(target)}]{element.tail or ''}"
        for _ in tidy(body):
            self.warn(reasons.MEDIA_LEFT_OUT)
        for image in list(body.iter("img")):
            self._place_image(image, attachments)

    def _place_image(self, image: HtmlElement, attachments: Attachments) -> None:
        address, alt = image.get("src", "").strip(), image.get("alt", "").strip()
        latex = _latex_of(image)
        image.attrib.clear()
        if latex:
            image.tag, image.text = "span", rf"\({latex}\)"
        elif name := self._store(located := self._locate(address, attachments)):
            image.attrib.update({"src": name, "alt": alt})
            if not alt:
                self.warn(reasons.IMAGE_UNDESCRIBED)
        elif WEB_ADDRESS.match(address):
            image.tag, image.text = "a", alt or _file_name(address) or address
            image.set("href", address)
            self.warn(reasons.IMAGE_ELSEWHERE, address)
        else:
            image.tag, image.text = "span", f"[{': '.join(filter(None, dict.fromkeys([_file_name(address), alt])))}]"
            self.warn_of_image(located, _file_name(address))

    def warn_of_image(self, address: str, name: str) -> None:
        if limit := self._limits_passed.get(address):
            self.warn(reasons.IMAGE_TOO_LARGE, f"{name[:100] or gettext('The image')} {limit}")
        else:
            self.warn(reasons.IMAGE_MISSING, name)

    def _locate(self, address: str, attachments: Attachments) -> str:
        if not address.startswith("data:") and not WEB_ADDRESS.match(address):
            path = _PACKAGE_ROOT.sub("", unquote(address.partition("?")[0]).replace("\\", "/"))
            address = attachments.get(path) or attachments.get(posixpath.basename(path)) or self._find(path)
        return address

    def _store(self, address: str) -> str:
        place = self.bundle, address  # each Word document in a zip has an image1.png of its own
        if place not in self._image_names:
            self._image_names[place] = self.add_image(address)
        return self._image_names[place]

    def add_image(self, address: str) -> str:
        """The name to use for it, or "" where it cannot be shown."""
        try:
            data = image_bytes(address, self.bundle, "")
            name, data = prepare_image(draw(data) if SVG_START.match(data) else data)
        except OversizeImage as limit:
            self._limits_passed[address] = str(limit)
            return ""
        except UnusableImage:
            return ""
        if len(data) > MAX_IMAGE_BYTES:
            size = MAX_IMAGE_BYTES // 2**20
            self._limits_passed[address] = gettext("is over the limit of %(size)s MB") % {"size": size}
            return ""
        self.bank.images[name] = data
        return name

    def _find(self, path: str) -> str:
        """Packages disagree on what a path is relative to, so a unique ending will do."""
        if self.bundle and (found := self.bundle.resolve(path, self.file) or self.bundle.resolve(path, "")):
            return found
        namesakes = self._files_by_name[posixpath.basename(path).lower()]
        closest = [name for name in namesakes if name.lower().endswith(f"/{path.lower()}")] or namesakes
        return closest[0] if len(closest) == 1 else ""

    @cached_property
    def _files_by_name(self) -> defaultdict[str, list[str]]:
        files = defaultdict(list)
        for name in self.bundle.names() if self.bundle else ():
            files[posixpath.basename(name).lower()].append(name)
            if stored := re.search(r"__(xid-\d+_\d+)\.(?!.*xml$)", name):  # as Blackboard's texts refer to it
                files[stored[1]].append(name)
        return files


def _opening(text: str) -> str:
    """Its first words, from any markup."""
    spaced = re.sub("(?i)<(?=/?(?:p|div|br|li|t[dh])\\b)", " <", _DATA_ADDRESS.sub("", text)[:5000])
    bare = re.sub(rf"</?[a-zA-Z][\w:]*+{TAG_END}|^\[(?:html|plain|markdown|moodle)\]", "", spaced)
    words = " ".join(unescape(CONTROL_CHARACTERS.sub(" ", bare)).replace("\ufffc", "…").split())
    return words[:_QUOTED_LENGTH] + "…" * (len(words) > _QUOTED_LENGTH)


def true_or_false(truth: bool) -> list[Answer]:
    return [Answer(str(value), value == truth) for value in (True, False)]


def number(text: str) -> float:
    try:
        return float(text.replace(",", ".").strip("% \n"))
    except ValueError as error:
        raise Unusable(reasons.BAD_NUMBER, text) from error


def category_tags(path: str) -> list[str]:
    """The innermost of Moodle's categories, unless it is one that Moodle made."""
    name = re.split(r"(?<!/)/(?!/)", path.strip().rstrip("/"))[-1].replace("//", "/")
    return [] if re.match(r"\$\w+\$$|top$|default for |défaut pour ", name, re.IGNORECASE) else [name]


def marked(mark: str, feedback: str) -> str:
    """Feedback after a sign of whom it was for. A list or table has to start its own line."""
    return (
        feedback and mark + ("\n\n" if _BLOCK_TAG.match(feedback) or feedback[:2] in ("- ", "1.") else " ") + feedback
    )


def _explanation(feedback: Iterable[str], answers: Sequence[Answer], choices: Sequence[ChoiceDraft]) -> str:
    parts = [part for part in feedback if part]
    commented = [each for each in zip(ascii_uppercase, answers, choices, strict=False) if each[1].feedback]
    if len(commented) == 1 and commented[0][2].is_correct:
        parts.append(commented[0][1].feedback)
    else:
        parts += [marked(f"**{letter}.**", answer.feedback) for letter, answer, _ in commented]
    return "\n\n".join(dict.fromkeys(parts))


def _file_name(address: str) -> str:
    return "" if address.startswith("data:") else posixpath.basename(unquote(address.partition("?")[0]))


def _keep_emphasis(span: HtmlElement) -> None:
    """Styles are dropped, and "the underlined word" must still be underlined."""
    if style := span.get("style"):
        span.tag = next((tag for tag, pattern in _STYLES.items() if pattern.search(style)), "span")


def _latex_of(image: HtmlElement) -> str:
    """Canvas and Moodle's TeX filter draw a formula as a picture, and keep its source beside it."""
    if "/equation_images/" in (address := image.get("src", "")):
        return image.get("data-equation-content") or unquote(
            unquote(address.partition("/equation_images/")[2].split("?")[0])
        )
    return image.get("data-equation-content") or (image.get("alt", "") if "texrender" in image.get("class", "") else "")
