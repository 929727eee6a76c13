"""Word documents and EPUBs."""

import pytest

from peerlight.formats.documents.recognition import read_upload
from peerlight.formats.errors import InputError
from peerlight.formats.maths.linear import linearise

OFFICE = "http://schemas.openxmlformats.org/officeDocument/2006"
DRAWING = "http://schemas.openxmlformats.org/drawingml/2006"
NAMESPACES = (
    f'xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main" xmlns:m="{OFFICE}/math" '
    f'xmlns:r="{OFFICE}/relationships" xmlns:a="{DRAWING}/main" xmlns:pic="{DRAWING}/picture" '
    f'xmlns:wp="{DRAWING}/wordprocessingDrawing"'
)
PICTURE = """<w:p><w:r><w:drawing><wp:inline><wp:docPr descr="A bay"/><a:graphic><a:graphicData><pic:pic><pic:blipFill>
<a:blip r:embed="one"/></pic:blipFill></pic:pic></a:graphicData></a:graphic></wp:inline></w:drawing></w:r></w:p>"""


def paragraph(text, style="Normal"):
    return f'<w:p><w:pPr><w:pStyle w:val="{style}"/></w:pPr><w:r><w:t>{text}</w:t></w:r></w:p>'


def run(text):
    return f"<m:r><m:t>{text}</m:t></m:r>"


@pytest.fixture
def word(zipped, png):
    def read(body):
        styles = "".join(
            f'<w:style w:type="paragraph" w:styleId="{name[0]}"><w:name w:val="{name}"/></w:style>'
            for name in ("Title", "heading 1", "caption")
        )
        files = {
            "word/document.xml": f"<w:document {NAMESPACES}><w:body>{body}</w:body></w:document>",
            "word/styles.xml": f"<w:styles {NAMESPACES}>{styles}</w:styles>",
            "word/footer1.xml": f"<w:ftr {NAMESPACES}>{paragraph('© 2026 A College')}</w:ftr>",
            "word/media/bay.png": png,
            "word/_rels/document.xml.rels": (
                '<Relationships xmlns="http://schemas.openxmlformats.org/package/2006/relationships">'
                f'<Relationship Id="one" Type="{OFFICE}/relationships/image" Target="media/bay.png"/></Relationships>'
            ),
        }
        return read_upload("no extension", zipped(files))

    return read


def test_word_keeps_headings_figures_tables_and_the_notice(word, png):
    table = f"<w:tbl><w:tr><w:tc>{paragraph('2 m')}</w:tc></w:tr></w:tbl>"
    [section] = word(
        paragraph("Tides", "T") + paragraph("Bays", "h") + PICTURE + paragraph("Low.", "c") + table
    ).sections
    [(name, data)] = section.images.items()
    assert (section.title, section.licence, data) == ("Tides", "© 2026 A College", png)
    assert section.html == (
        f'<h2>Bays</h2><figure><img alt="A bay" src="{name}"><figcaption>Low.</figcaption></figure>'
        "<table><tbody><tr><td><p>2 m</p></td></tr></tbody></table>"
    )


@pytest.mark.parametrize(
    ("equation", "line"),
    [
        (f"{run('a=')}<m:f><m:num>{run('F')}</m:num><m:den>{run('m+1')}</m:den></m:f>", "a = F/(m + 1)"),
        (
            f"<m:rad><m:deg/><m:e><m:sSup><m:e>{run('x')}</m:e><m:sup>{run('2')}</m:sup></m:sSup></m:e></m:rad>",
            "√(x^2)",
        ),
        (f'<m:d><m:dPr><m:begChr m:val="["/></m:dPr><m:e>{run("0&lt;x")}</m:e></m:d>', "[0 < x)"),
        (f"<m:nary><m:sub>{run('0')}</m:sub><m:sup>{run('1')}</m:sup><m:e>{run('x')}</m:e></m:nary>", "∫_0^1 x"),
    ],
)
def test_word_equations_become_mathml(word, equation, line):
    html = word(f"<w:p><m:oMathPara><m:oMath>{equation}</m:oMath></m:oMathPara></w:p>").sections[0].html
    assert html.startswith('<p><math display="block">')
    assert linearise(html) == line


@pytest.fixture
def epub(png):
    page = '<?xml version="1.0"?><html xmlns="http://www.w3.org/1999/xhtml"><head><title/></head><body>{}</body></html>'
    return {
        "META-INF/container.xml": '<container><rootfile full-path="OPS/book.opf"/></container>',
        "OPS/book.opf": """<package><metadata><title>The Sea</title><rights>CC BY 4.0</rights></metadata><manifest>
            <item id="n" href="nav.xhtml" properties="nav"/><item id="a" href="text/a%20b.xhtml"/>
            <item id="z" href="z.xhtml"/><item id="gone" href="gone.xhtml"/></manifest><spine><itemref idref="n"/>
            <itemref idref="z"/><itemref idref="a"/><itemref idref="gone"/></spine></package>""",
        "OPS/nav.xhtml": page.format("Contents"),
        "OPS/z.xhtml": page.format("<h1>Tides</h1><p>They&nbsp;turn.</p>"),
        "OPS/text/a b.xhtml": page.format('<h2>Waves</h2><p>They break.</p><img src="../bay.png" alt="Bay"/>'),
        "OPS/bay.png": png,
    }


def test_an_epub_is_read_in_spine_order(epub, zipped):
    document = read_upload("sea.epub", zipped(epub))
    assert [(section.title, len(section.images)) for section in document.sections] == [("Tides", 0), ("Waves", 1)]
    assert (document.title, document.sections[0].licence) == ("The Sea", "CC BY 4.0")
    assert [note.where for note in document.notes] == ["gone.xhtml"]


def test_a_locked_epub_says_so(epub, zipped):
    epub["META-INF/encryption.xml"] = '<encryption><CipherReference URI="OPS/z.xhtml"/></encryption>'
    with pytest.raises(InputError, match="DRM"):
        read_upload("sea.epub", zipped(epub))
