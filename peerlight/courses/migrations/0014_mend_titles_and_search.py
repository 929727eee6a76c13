"""Automatic titles and search text ran a formula's characters together: five eighths was "58"."""

import re
import unicodedata

import lxml.html
from django.apps.registry import Apps
from django.db import migrations
from django.db.backends.base.schema import BaseDatabaseSchemaEditor
from markdown_it import MarkdownIt

from peerlight.formats.banks.describing import first_words, search_text
from peerlight.formats.maths.tex import TexError, render_tex

# What was taken for maths when the titles were made.
OLD_MATHS = re.compile(
    r"\$\$([^$]{1,2000}?)\$\$|\\\[((?:(?!\\\[).){1,2000}?)\\\]|\\\(((?:(?!\\\().){1,2000}?)\\\)"
    r"|(?<!\\)\$([^\s$](?:[^$]{0,2000}[^\s$\\])?)\$(?!\d)",
    re.DOTALL,
)
MAY_HAVE_CHANGED = re.compile(r"[$\\−⁄½¼¾⁰¹²³⁴-⁹]|<(?:math|su[bp])")
FORMULA = "\ue000"
MARKDOWN = MarkdownIt("commonmark").enable(["table", "strikethrough"])


def letters(text: str) -> str:
    return "".join(
        c for c in unicodedata.normalize("NFKD", text) if unicodedata.category(c) in ("Lu", "Ll", "Lo", "Nd")
    )


def letters_shown(markup: str) -> list[str]:
    return [letters(part) for part in lxml.html.fromstring(f"<div>{markup}</div>").text_content().split(FORMULA)]


def old_readings(tex: str) -> list[str]:
    """As typed where it was not understood, and otherwise its characters in order, up to any percent sign."""
    readings = [letters(tex), letters(re.sub(r"\\[A-Za-z]+", "", tex))]
    for source in (tex, re.split(r"(?<!\\)%", tex)[0]):
        try:
            readings += letters_shown(render_tex(source))
        except TexError:
            continue
    return readings


def is_automatic(title: str, stem: str) -> bool:
    """Nothing recorded that, so it is whether the title has just the letters and digits that the stem starts with."""
    formulas = (match[match.lastindex or 0] for match in OLD_MATHS.finditer(stem))
    wanted, starts = letters(title), {""}
    for words in letters_shown(MARKDOWN.render(OLD_MATHS.sub(FORMULA, stem))):
        endings = old_readings(next(formulas, ""))
        starts = {start + words + ending for start in starts for ending in endings}
        if title.endswith("…") and any(start.startswith(wanted) for start in starts):
            return True
        if not (starts := set(filter(wanted.startswith, starts))):
            return False
    return wanted in starts


def mend(apps: Apps, schema_editor: BaseDatabaseSchemaEditor) -> None:
    questions = apps.get_model("peerlight_courses", "Question").objects.using(schema_editor.connection.alias)
    rows = questions.exclude(latest=None).select_related("latest").prefetch_related("tags")
    for question in rows.iterator(500):
        version, title = question.latest, question.title
        texts = [version.stem, version.expert_explanation, *(choice["text"] for choice in version.wording)]
        names = [question.label, *(tag.name for tag in question.tags.all())]
        if not MAY_HAVE_CHANGED.search(" ".join([title, *names, *texts])):
            continue
        if MAY_HAVE_CHANGED.search(version.stem) and is_automatic(title, version.stem):
            title = first_words(version.stem) or title
        questions.filter(pk=question.pk).update(title=title, search_text=search_text([title, *names], texts))


class Migration(migrations.Migration):
    dependencies = [("peerlight_courses", "0013_studies")]

    operations = [migrations.RunPython(mend, migrations.RunPython.noop)]
