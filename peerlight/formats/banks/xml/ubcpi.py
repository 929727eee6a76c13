"""UBC Peer Instruction, the Open edX block. Its seeds become sample explanations."""

from html import escape

from peerlight.formats.banks import reasons
from peerlight.formats.banks.reading import Answer, Reading
from peerlight.formats.documents.trees import Element, inner_html, text_of


def read_ubcpi(root: Element, reading: Reading) -> None:
    for block in reading.each([block for block in root.iter("ubcpi") if len(block) or block is root]):
        title = text_of(block.find("display_name")) or block.get("display_name", "")
        with reading.question(block.sourceline, text_of(block.find("question/text")), title):
            options = block.findall("options/option")
            answers = [
                Answer(_illustrated(option, reading), option.get("correct", "").lower() in ("true", "1"))
                for option in options
            ]
            numbered = {str(number): answer for number, answer in enumerate(answers, start=1)}
            for seed in block.iterfind("seeds/seed"):
                if answer := numbered.get(seed.get("option", "").strip()):
                    answer.samples += filter(None, [text_of(seed)])
                else:
                    reading.warn(reasons.STRAY_SAMPLE)
            rationales = [_text(each, reading) for each in block.iter("rationale")]
            reading.add(_illustrated(block.find("question"), reading), answers, rationales, title=title)


def _illustrated(holder: Element | None, reading: Reading) -> str:
    if holder is None:
        return ""
    parts = [_text(holder.find("text"), reading)]
    if (image := holder.find("image")) is not None and (address := text_of(image)):
        picture = reading.text(f'<img src="{escape(address)}" alt="{escape(image.get("alt", ""))}">', "html")
        parts.insert(0 if image.get("position") == "above" else 1, picture)
    return "\n\n".join(filter(None, parts))


def _text(element: Element | None, reading: Reading) -> str:
    if element is None:
        return ""
    return reading.text(inner_html(element), "html") if len(element) else reading.text(element.text or "", "auto")
