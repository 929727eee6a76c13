"""QTI 2.0 to 2.2 items, and those of QTI 3, which only spells the same names another way."""

from lxml import etree

from peerlight.formats.banks import reasons
from peerlight.formats.banks.reading import Answer, Reading, marked, number
from peerlight.formats.banks.reasons import Unusable
from peerlight.formats.documents.trees import Element, inner_html, text_of
from peerlight.formats.wording import gettext

FEEDBACK = ("modalfeedback", "feedbackblock", "feedbackinline")
PICK_ONE = ("choiceinteraction", "inlinechoiceinteraction")
ITEMS = ("assessmentItem", "qti-assessment-item")


def read_qti2(root: Element, reading: Reading) -> None:
    """One item, or several in QTI 1.2's wrapping, as Chamilo writes them."""
    for item in reading.each(list(root.iter(*ITEMS))):
        _read_item(item, reading)


def read_qti2_test(test: Element, reading: Reading) -> None:
    """It only lists its items, but its titles name them."""
    for reference in test.iter("assessmentItemRef", "qti-assessment-item-ref"):
        if reading.bundle and (file := reading.bundle.resolve(reference.get("href", ""), reading.file)):
            reading.titles_over[file] += reference.xpath("ancestor::*/@title")


def _read_item(item: Element, reading: Reading) -> None:
    for element in item.iter():
        # HTML, which these trees become, ignores letter case.
        if element.tag.startswith("qti-") or not element.tag.islower():
            element.tag = _plain_name(element.tag)
        for name, value in element.items():
            if name[0] != "{" and not name.startswith(("aria-", "data-")) and (plain := _plain_name(name)) != name:
                element.set(plain, value)
    hidden = " or ".join(f"ancestor::{tag}" for tag in ("simplechoice", "rubricblock", *FEEDBACK))
    stem, banks = " ".join(item.xpath(f"itembody//text()[not({hidden})]")), item.xpath("ancestor::*/@title")
    with reading.question(None if reading.file else item.sourceline, stem, item.get("title", ""), banks=banks):
        _add(item, reading)


def _plain_name(name: str) -> str:
    return name.removeprefix("qti-").replace("-", "").lower()


def _add(item: Element, reading: Reading) -> None:
    body = item.find("itembody")
    found = [] if body is None else [each for each in body.iter() if each.tag.endswith("interaction")]
    interactions = [each for each in found if each.tag not in ("endattemptinteraction", "mediainteraction")]
    if len(interactions) > 1:
        raise Unusable(reasons.SEVERAL_PARTS)
    kind = interactions[0].tag if interactions else "description"
    is_open = reading.is_ours and kind == "extendedtextinteraction"
    if body is None or (kind not in PICK_ONE and not is_open):
        name = kind.removesuffix("interaction")
        raise Unusable(
            reasons.OTHER_TYPE, {"textentry": gettext("short answer"), "extendedtext": gettext("essay")}.get(name, name)
        )
    if item.find("templateprocessing") is not None and body.find(".//printedvariable") is not None:
        raise Unusable(reasons.GENERATED)
    interaction = interactions[0]
    choices = {each.get("identifier", ""): each for each in interaction.iter("simplechoice", "inlinechoice")}
    answers = {ident: Answer("", credit) for ident, credit in _credits(item, interaction, list(choices)).items()}
    feedback = _take_feedback(item, choices, answers, reading)
    for ident, choice in choices.items():
        answers[ident].text = _html(choice, reading)
        answers[ident].keeps_place = choice.get("fixed") in ("true", "1")
    for rubric in list(body.iter("rubricblock")):
        rubric.tag = "div" if "candidate" in rubric.get("view", "candidate") else "hidden"
    etree.strip_elements(body, "simplechoice", "inlinechoice", "hidden", with_tail=False)
    interaction.tag, interaction.text = ("span", "_____") if kind == "inlinechoiceinteraction" else ("div", None)
    for prompt in body.iter("prompt"):
        prompt.tag = "div"
    tags = item.get("label", "").split(",") if reading.is_ours else []
    usable = None if is_open else list(answers.values())
    shuffles = interaction.get("shuffle") in ("true", "1")
    reading.add(_html(body, reading), usable, feedback, label=item.get("title", ""), tags=tags, shuffles=shuffles)


def _credits(item: Element, interaction: Element, idents: list[str]) -> dict[str, float]:
    name = interaction.get("responseidentifier", "")
    declared = item.xpath("responsedeclaration[@identifier=$name]", name=name)
    cardinality = declared[0].get("cardinality", "single") if declared else "single"
    if interaction.get("maxchoices", "1") != "1" and (cardinality != "single" or not declared):
        raise Unusable(reasons.SELECT_ALL)
    key = [text_of(value) for each in declared for value in each.iterfind("correctresponse/value")]
    if cardinality != "single" and len(key) > 1:
        raise Unusable(reasons.SELECT_ALL)
    mapped = {
        entry.get("mapkey", ""): number(entry.get("mappedvalue", "0"))
        for each in declared
        for entry in each.iterfind("mapping/mapentry")
    }
    credits = mapped if any(value > 0 for value in mapped.values()) else dict.fromkeys(key, 1.0) or _from_rules(item)
    if unknown := [ident for ident, credit in credits.items() if credit > 0 and ident not in idents]:
        raise Unusable(reasons.UNKNOWN_KEY, unknown[0])
    return {ident: credits.get(ident, 0) for ident in idents}


def _from_rules(item: Element) -> dict[str, float]:
    """Some items name their key only in a rule: if the response matches this, set the score to that."""
    credits = {}
    for rule in item.iter("responseif", "responseelseif"):
        for score in rule.xpath("setoutcomevalue[@identifier='SCORE']"):
            values = [text_of(value) for value in score.iter("basevalue")]
            for ident in rule.xpath("match/basevalue[@basetype='identifier']"):
                credits[text_of(ident)] = number(values[0]) if values else 1.0
    return credits


def _take_feedback(
    item: Element, choices: dict[str, Element], answers: dict[str, Answer], reading: Reading
) -> list[str]:
    """Removes it from the tree, where it would give the answer away."""
    general = []
    owners = {choice: ident for ident, choice in choices.items()}
    for element in list(item.iter(*FEEDBACK)):
        if next(element.iterancestors(*FEEDBACK), None) is not None:
            continue
        text, ident = _html(element, reading), element.get("identifier", "")
        is_shown = element.get("showhide", "show") == "show"
        owner = next((owners[each] for each in element.iterancestors() if each in owners), ident if is_shown else "")
        if owner in answers:
            answers[owner].feedback = "\n\n".join(filter(None, [answers[owner].feedback, text]))
        else:
            is_for_wrong = "incorrect" in ident.lower() if is_shown else ident.lower() == "correct"
            general.append(marked("✗", text) if is_for_wrong else text)
    etree.strip_elements(item, *FEEDBACK, with_tail=False)
    return general


def _html(element: Element, reading: Reading) -> str:
    return reading.text(inner_html(element), "html")
