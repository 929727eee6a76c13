import base64
from html import escape

import pytest
from hypothesis import given
from hypothesis import strategies as st

from peerlight.formats.documents.exercises import as_markdown
from peerlight.formats.documents.recognition import read_pasted, read_path, read_upload
from peerlight.formats.documents.trees import parse_html, text_of
from peerlight.formats.errors import InputError
from peerlight.formats.markup import render_markdown
from peerlight.formats.maths.linear import linearise


def html_of(markup):
    return read_upload("page.html", markup.encode()).sections[0].html


def test_pasted_text_is_kept_as_typed():
    [section] = read_pasted("Is F=m*a*2 < $5 and $10?\r\nA second paragraph.\n- one\n- two", "Forces").sections
    assert section.title == "Forces"
    assert section.html == (
        "<p>Is F=m*a*2 &lt; $5 and $10?</p><p>A second paragraph.</p><ul><li>one</li><li>two</li></ul>"
    )


def test_wrapped_lines_are_one_paragraph():
    first, second = "The tide rises twice a day on most coasts, as was explained by", "Newton long ago."
    assert read_pasted(f"{first}\n{second}", "T").sections[0].html == f"<p>{first} {second}</p>"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_markdown_is_recognised_in_any_encoding(encoding):
    document = read_upload("notes", "# Café\r\n\r\n### Milk\r\n\r\nIt’s $x^2$.".encode(encoding))
    assert document.title == document.sections[0].title == "Café"
    assert document.sections[0].html.startswith("<h2>Milk</h2>\n<p>It’s <math>")


def test_markdown_takes_images_from_its_own_folder_only(tmp_path, png):
    (tmp_path / "notes/img").mkdir(parents=True)
    (tmp_path / "notes/img/a.png").write_bytes(png)
    (tmp_path / "outside.png").write_bytes(png)
    (tmp_path / "notes/link.png").symlink_to(tmp_path / "outside.png")
    text = "---\ntitle: Bays\nlicense: CC0\n---\nSee ![a](img/a.png) ![b](../outside.png) ![c](link.png)"
    (tmp_path / "notes/n.md").write_text(text + " ![d](https://example.org/d.png)")
    document = read_path(tmp_path / "notes/n.md")
    [section] = document.sections
    assert (section.title, section.licence, section.html.count("src="), len(document.notes)) == ("Bays", "CC0", 1, 3)
    assert "nothing is fetched" in document.notes[2].reason


def test_several_top_headings_make_sections():
    page = b"<div><p>First.</p><section><h1>A</h1><p>a</p><h2>Sub</h2></section><section><h1>B</h1>b</section></div>"
    sections = read_upload("book.html", page).sections
    assert [(section.title, section.html) for section in sections] == [
        ("book", "<p>First.</p>"),
        ("A", "<p>a</p><h2>Sub</h2>"),
        ("B", "b"),
    ]


def test_a_web_page_loses_its_scripts_and_surroundings(png):
    page = f"""<!DOCTYPE html><title>Tides</title><nav>Home</nav><main><script>alert(1)</script>
        <p onclick="x()">Text <a href="javascript:x()">here</a> \\(a^2\\) $5.</p><video></video>
        <img alt="Bay" src="data:image/png;base64,{base64.b64encode(png).decode()}"></main>
        <footer>Licensed under CC BY 4.0</footer>"""
    document = read_upload("saved", page.encode())
    [section] = document.sections
    assert (section.title, section.licence, [*section.images.values()]) == ("Tides", "Licensed under CC BY 4.0", [png])
    assert "<p>Text here <math><msup><mi>a</mi><mn>2</mn></msup></math> $5.</p>" in section.html
    assert "alert" not in section.html and "Home" not in section.html
    assert "A video was left out." in [note.reason for note in document.notes]


def test_a_typed_question_is_lifted_out():
    text = "Ice floats.\n\nWhy?\nA. It is dense\nB. It is light\nAnswer: B. Its molecules spread out."
    [section] = read_pasted(text, "Ice").sections
    [question] = section.questions
    assert [(choice.text, choice.correct) for choice in question.choices] == [
        ("It is dense", False),
        ("It is light", True),
    ]
    assert (question.explanation, section.html) == ("Its molecules spread out.", "<p>Ice floats.</p>")


def test_old_mathml_becomes_core():
    old = """<m:math><m:semantics><m:mfenced open="[" separators=";"><m:mi mathvariant="bold">F</m:mi><m:mn>2</m:mn>
    </m:mfenced><m:annotation>source</m:annotation></m:semantics></m:math>"""
    assert "".join(html_of(f"<p>{old}</p>").split("\n    ")) == (
        '<p><math><mrow><mrow><mo>[</mo><mi mathvariant="normal">𝐅</mi><mo>;</mo><mn>2</mn><mo>)</mo></mrow></mrow>'
        "</math></p>"
    )


@pytest.mark.parametrize(
    ("latex", "line"),
    [
        (r"v = \frac{x - x_0}{t}", "v = (x − x_0)/t"),
        (r"v_0 t + \frac12 a t^2", "v_0 t + 1/2 at^2"),
        (r"\sqrt{2gh} \le 10^{-3}", "√(2gh) ≤ 10^(−3)"),
        (r"\bar{v}", "v\u0304"),
    ],
)
def test_equations_read_on_one_line(latex, line):
    assert linearise(render_markdown(f"${latex}$")) == line


@given(st.text("ab *_`$\\[]()#>-1.<&~|\n"), st.sampled_from(["{}", "<p>{}</p>", "<p>{}</p>\n\n<p><i>x</i></p>"]))
def test_question_text_survives_markdown(text, frame):
    markup = frame.format(escape(text))
    shown, source = parse_html(render_markdown(as_markdown(markup)), ""), parse_html(markup, "")
    assert text_of(shown) == text_of(source)
    assert {element.tag for element in shown.iterdescendants()} <= {"p", "div", "i"}


FRAGMENTS = (
    "<p> </p> <h1> </h1> <h2> <div> </div> <main> <math> </math> <mfenced> <mfrac> <msub> <mroot> <mtable> <mi> <svg> "
    "<image> <table> <td> <ol><li> </ol> <a> <img> <nav> <pre> &#1; &#xFFFE; \x0c \\(x\\) Answer:B A. word # $ \n"
)


@given(st.lists(st.sampled_from(FRAGMENTS.split(" ")), max_size=25), st.sampled_from(["a.html", "a.md", "a.txt"]))
def test_any_markup_is_read_or_refused_clearly(fragments, name):
    try:
        sections = read_upload(name, " ".join(fragments).encode()).sections
    except InputError as error:
        assert name in str(error)
    else:
        assert all(section.title and "<svg" not in section.html for section in sections)
