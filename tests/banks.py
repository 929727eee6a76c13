"""Small question banks for tests."""

import io
import zipfile

from PIL import Image

from peerlight.formats.banks.from_markdown import to_text
from peerlight.formats.banks.recognition import read_bank


def png(colour="red"):
    Image.new("RGB", (40, 20), colour).save(output := io.BytesIO(), "PNG")
    return output.getvalue()


def zipped(files):
    with zipfile.ZipFile(output := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return output.getvalue()


def read(content):
    return read_bank("bank", content.encode() if isinstance(content, str) else content)


def outline(question):
    """The stem, then each choice, with a star before a correct one."""
    return [to_text(question.stem), *("*" * choice.is_correct + to_text(choice.text) for choice in question.choices)]


def moodle(stem="Why?", inside="", kind="multichoice", credits=(100, 0), files=""):
    answers = "".join(f'<answer fraction="{credit}"><text>c{n}</text></answer>' for n, credit in enumerate(credits))
    text = f'<questiontext format="html"><text><![CDATA[{stem}]]></text>{files}</questiontext>'
    return (
        f'<?xml version="1.0" encoding="UTF-8"?>\n'
        f'<quiz><question type="{kind}">{text}{answers}{inside}</question></quiz>'
    )
