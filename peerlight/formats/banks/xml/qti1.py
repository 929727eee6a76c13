"""QTI 1.2, as Canvas, Common Cartridge, Blackboard, Brightspace and Respondus write it."""

import re
from html import escape

from peerlight.formats.banks import reasons
from peerlight.formats.banks.reading import Answer, Reading, marked, number
from peerlight.formats.banks.reasons import Unusable
from peerlight.formats.documents.trees import Element, inner_html, text_of
from peerlight.formats.wording import gettext

RESPONSES = ("response_lid", "response_str", "response_num", "response_xy", "response_grp")
MATERIALS = ("mattext", "matemtext", "mat_formattedtext", "matimage", "mataudio", "matvideo", "matapplication")
TYPE_FIELDS = ("question_type", "cc_profile", "qmd_questiontype", "questiontype")
# These are built from the same parts as multiple choice.
LOOKALIKES = re.compile(r"match|blank|dropdown|order|short.?answer|categori|numeric|calculated", re.IGNORECASE)
SELECT_ALL = re.compile(r"multiple.?(?:answer|response)|multi-select", re.IGNORECASE)
# Some generators label HTML as plain text.
MISLABELLED = re.compile(r"</(?:p|div|math|span|sub|sup|table|strong|em)>|<img [^<>]*src=")


def read_qti1(root: Element, reading: Reading) -> None:
    shuffles = _canvas_shuffles(root, reading)
    names = {holder: _name(holder) for holder in root.iter("objectbank", "assessment", "section")}
    for item in reading.each(list(root.iter("item"))):
        stem = " ".join(
            map(
                text_of,
                item.xpath("presentation//*[self::mattext or self::mat_formattedtext][not(ancestor::response_label)]"),
            )
        )
        banks = [] if reading.is_ours else [names.get(holder, "") for holder in item.iterancestors()]
        with reading.question(item.sourceline, stem, item.get("title") or item.get("ident", ""), banks=banks):
            _add(item, shuffles, reading)
    for reference in root.iter("sourcebank_ref"):
        if text_of(reference) not in reading.question_banks:
            with reading.question(reference.sourceline, text_of(reference)):
                raise Unusable(reasons.NOT_IN_FILE, gettext("question bank"))


def _name(holder: Element) -> str:
    titles = holder.xpath("qtimetadata/qtimetadatafield[fieldlabel='bank_title']/fieldentry")
    return text_of(titles[0]) if titles else str(holder.get("title", ""))


def _canvas_shuffles(root: Element, reading: Reading) -> bool:
    """Canvas keeps that setting in a file beside the quiz."""
    name = f"{root.xpath('string(assessment/@ident)')}/assessment_meta.xml"
    if not (bundle := reading.bundle) or not (
        found := bundle.resolve(name, "") or bundle.resolve("assessment_meta.xml", reading.file)
    ):
        return False
    return bool(re.search(rb"<shuffle_answers>\s*true", bundle.read_markup(found)))


def _add(item: Element, shuffles: bool, reading: Reading) -> None:
    fields = {
        text_of(field.find("fieldlabel")).lower(): text_of(field.find("fieldentry"))
        for field in item.iter("qtimetadatafield", "qti_metadatafield")
    }
    kind = next(filter(None, map(fields.get, TYPE_FIELDS)), text_of(item.find("itemmetadata/bbmd_questiontype")))
    responses = list(item.iter(*RESPONSES))
    is_open = reading.is_ours and kind == "essay_question"
    if not is_open:
        _check_type(kind, responses)
    labels = [] if is_open else list(responses[0].iter("response_label"))
    answers = {
        label.get("ident", ""): Answer(
            _label_text(label, reading), keeps_place=label.get("rshuffle", "").lower() == "no"
        )
        for label in labels
    }
    shuffles = shuffles or item.xpath("string(.//render_choice/@shuffle)").lower() in ("yes", "true")
    if len(answers) < len(labels):
        raise Unusable(reasons.UNCLEAR_KEY)
    feedback = _apply_rules(item, answers, reading)
    presentation = item.find("presentation")
    stem = "" if presentation is None else _material(presentation, reading, skip_choices=True)
    title = item.get("title", "")
    label = "" if re.fullmatch(r"question ?\d*", title, re.IGNORECASE) and stem else title
    tags = fields.get("keywords", "").split(",")
    reading.add(stem, None if is_open else list(answers.values()), feedback, label=label, tags=tags, shuffles=shuffles)


def _check_type(kind: str, responses: list[Element]) -> None:
    if LOOKALIKES.search(kind) or not any(each.find(".//render_choice") is not None for each in responses):
        raise Unusable(reasons.OTHER_TYPE, kind.removesuffix("_question").replace("_", " "))
    if len(responses) > 1:
        raise Unusable(reasons.SEVERAL_PARTS)
    cardinality = responses[0].get("rcardinality", "single").lower()
    if cardinality == "multiple" or SELECT_ALL.search(kind):
        raise Unusable(reasons.SELECT_ALL)
    if cardinality != "single":
        raise Unusable(reasons.OTHER_TYPE, cardinality)


def _apply_rules(item: Element, answers: dict[str, Answer], reading: Reading) -> list[str]:
    """Gives each answer its credit and feedback, and returns the feedback that is about no one choice."""
    texts = {each.get("ident", ""): _material(each, reading) for each in item.iter("itemfeedback")}
    for rule in item.iter("respcondition"):
        named = [text_of(test) for test in rule.xpath("conditionvar//varequal[not(ancestor::not)]")]
        excluded = [text_of(test) for test in rule.xpath("conditionvar//not//varequal")]
        chosen = [answers[each] for each in named if each in answers]
        if excluded and not named:
            chosen = [answer for ident, answer in answers.items() if ident not in excluded]
        if (credit := _credit(rule)) > 0 and named and not chosen:
            raise Unusable(reasons.UNKNOWN_KEY, named[0])
        for answer in chosen:
            answer.credit = max(answer.credit, credit)
        if len(chosen) == 1 and named:
            for link in rule.iter("displayfeedback"):
                chosen[0].feedback = _joined(chosen[0].feedback, texts.pop(link.get("linkrefid", ""), ""))
    for ident, answer in answers.items():  # Blackboard links them by name alone
        answer.feedback = _joined(answer.feedback, texts.pop(ident, ""))
    return [marked("✗", text) if re.search("incorrect|wrong|_IC$", ident) else text for ident, text in texts.items()]


def _credit(rule: Element) -> float:
    for change in rule.iter("setvar"):
        if "incorrect" not in change.get("varname", "").lower() and change.get("action", "Set") in ("Set", "Add"):
            value = text_of(change)
            return (
                100
                if value.lower() in ("score.max", "true")
                else 0
                if value.lower() == "false"
                else number(value or "0")
            )
    return 100 * (rule.get("title", "").lower() == "correct")


def _label_text(label: Element, reading: Reading) -> str:
    return _material(label, reading) or reading.text(label.text or "", "plain")


def _joined(*texts: str) -> str:
    return "\n\n".join(filter(None, texts))


def _material(holder: Element, reading: Reading, *, skip_choices: bool = False) -> str:
    parts = []
    for element in holder.iter(*MATERIALS):
        if next(element.iterancestors("altmaterial", *["response_label"] * skip_choices), None) is None:
            parts.append(_part(element, reading))
    return _joined(*parts)


def _part(element: Element, reading: Reading) -> str:
    content, address = element.text or "", element.get("uri", "")
    if element.tag == "matimage":
        source = f"data:;base64,{content}" if content.strip() else address
        return reading.text(f'<img src="{escape(source)}" alt="{escape(element.get("label", ""))}">', "html")
    if not element.tag.endswith("text"):
        if address or content.strip():
            reading.warn(reasons.MEDIA_LEFT_OUT, address)
        return ""
    if len(element):
        return reading.text(inner_html(element), "html")
    is_html = "html" in element.get("texttype", "").lower() or element.tag == "mat_formattedtext"
    return reading.text(content, "html" if is_html or MISLABELLED.search(content) else "plain")
