import base64
import csv
import io

import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image

from peerlight.formats.banks import reasons
from peerlight.formats.banks.from_markdown import to_text
from peerlight.formats.banks.recognition import read_path
from peerlight.formats.banks.to_markdown import from_paragraphs, from_tree
from peerlight.formats.documents.trees import parse_html
from peerlight.formats.errors import InputError
from peerlight.formats.markup import render_markdown
from tests.banks import moodle, outline, png, read, zipped


def qti1(rules, stem="Why?", cardinality="Single", after=""):
    labels = "".join(
        f'<response_label ident="{n}"><material><mattext>c{n}</mattext></material></response_label>' for n in "01"
    )
    return (
        f'<questestinterop><item><presentation><material><mattext texttype="text/html"><![CDATA[{stem}]]></mattext>'
        f'</material><response_lid rcardinality="{cardinality}"><render_choice>{labels}</render_choice></response_lid>'
        f"</presentation><resprocessing>{rules}</resprocessing>{after}</item></questestinterop>"
    )


def rule(choice, change):
    return f"<respcondition><conditionvar><varequal>{choice}</varequal></conditionvar>{change}</respcondition>"


SECOND_IS_RIGHT = rule(1, "<setvar>100</setvar>")


def test_every_public_bank_gives_its_count(shared_data):
    folder = shared_data / "question-banks"
    rows = list(csv.DictReader(io.StringIO((folder / "INDEX.tsv").read_text()), delimiter="\t"))
    found = {row["file"]: len(read_path(folder / row["file"]).questions) for row in rows}
    assert found == {row["file"]: int(row["single_answer"]) for row in rows}


@pytest.mark.parametrize(
    ("html", "markdown"),
    [
        (r"<p>Is <b>this</b> \(a<b_1\)?</p><p>&nbsp;</p><p>1. No</p>", "Is **this** \\(a<b_1\\)?\n\n1\\. No"),
        (r"<p>\[x <br> = 2\] costs $5 or $6</p>", r"\[x = 2\] costs \$5 or \$6"),
        ("<p>After $a=$b;</p>", r"After \$a=\$b;"),
        ('<span style="text-decoration: underline">one</span> H<sub>2</sub>O', "<u>one</u> H<sub>2</sub>O"),
        (r"<ul><li>\(x\)</li><li>y</li></ul>", "- \\(x\\)\n- y"),
        ('<img class="equation_image" src="/equation_images/x%255E2?scale=1">', r"\(x^2\)"),
        ("<pre>if a:\n\n  *b*</pre>", "<pre>if a:&#10;&#10;  *b*</pre>"),
        ('<p onclick="x()">Hi<script>alert(1)</script></p>', "Hi"),
    ],
)
def test_html_becomes_markdown_that_can_be_edited(html, markdown):
    assert read(moodle(html)).questions[0].stem == markdown


@pytest.mark.parametrize(
    "html", [r"<table><tr><td>a*b*</td><td>\(x^2\)</td></tr></table>", r"\begin{equation}x^2\end{equation} a*b*"]
)
def test_maths_is_drawn_wherever_it_stands(html):
    rendered = render_markdown(read(moodle(html)).questions[0].stem)
    assert "<msup>" in rendered
    assert "a*b*" in rendered


inline = st.sampled_from(["a", " ", "*", "1. ", "&lt;", "&nbsp;", "<br>", r"\(x\)", "x<b>a b</b>", " <sub>2</sub>"])


@given(st.lists(st.lists(inline, max_size=8).map("".join), max_size=3))
def test_the_short_cut_for_simple_html_changes_nothing(paragraphs):
    html = "".join(f'<p dir="ltr">{paragraph}</p>' for paragraph in paragraphs)
    assert from_paragraphs(html) == from_tree(parse_html(f"<body>{html}", ""))


@pytest.mark.parametrize(("encoding", "text"), [("ISO-8859-2", "Łódź"), ("windows-1251", "Сила")])
def test_a_declared_encoding_holds_until_the_file_is_saved_again(encoding, text):
    source = moodle(text).replace("UTF-8", encoding)
    assert {read(source.encode(saved)).questions[0].stem for saved in (encoding, "utf-8", "utf-16")} == {text}


def test_images_are_kept_or_accounted_for():
    files = f'<file name="a b.png" path="/" encoding="base64">{base64.b64encode(png()).decode()}</file>'
    html = '<img src="@@PLUGINFILE@@/a%20b.png" alt="Cart"> <img src="lost.png"> <img src="https://example.org/c.png">'
    bank = read(moodle(html, files=files))
    ((name, data),) = bank.images.items()
    assert data == png()
    assert bank.questions[0].stem == f'![Cart]({name}) [lost.png] <a href="https://example.org/c.png">c.png</a>'
    assert [remark.reason for remark in bank.warnings] == [reasons.IMAGE_MISSING, reasons.IMAGE_ELSEWHERE]


def test_a_drawing_becomes_a_picture_and_reads_no_file(tmp_path):
    (secret := tmp_path / "secret.png").write_bytes(png())
    shapes = f'<rect width="5" height="10" fill="blue"/><image x="5" width="5" height="10" href="{secret}"/>'
    (data,) = read(moodle(f'<svg viewBox="0 0 10 10" width="90000" height="90000">{shapes}</svg>')).images.values()
    picture = Image.open(io.BytesIO(data)).convert("RGB")
    assert picture.size == (1200, 1200)
    assert [picture.getpixel((x, 600)) for x in (300, 900)] == [(0, 0, 255), (255, 255, 255)]


def test_a_drawing_that_multiplies_itself_is_left_out():
    levels = "".join(f'<g id="g{n + 1}">' + f'<use href="#g{n}"/>' * 10 + "</g>" for n in range(9))
    bank = read(moodle(f'Look <svg><rect id="g0" width="1" height="1"/>{levels}</svg>'))
    assert (bank.images, bank.warnings[0].reason) == ({}, reasons.IMAGE_MISSING)


@pytest.mark.parametrize(
    "rules",
    [
        SECOND_IS_RIGHT,
        rule(0, '<setvar varname="D2L_Incorrect" action="Add">1</setvar>') + rule(1, '<setvar action="Add">1</setvar>'),
        rule(1, "<setvar>SCORE.max</setvar>"),
        "<respcondition><conditionvar><not><varequal>0</varequal></not></conditionvar><setvar>1</setvar></respcondition>",
    ],
)
def test_each_dialect_of_qti_names_the_key(rules):
    assert outline(read(qti1(rules)).questions[0]) == ["Why?", "c0", "*c1"]


def test_qti2_feedback_does_not_give_the_answer_away():
    item = """<assessmentItem><responseDeclaration identifier="R"><correctResponse><value>b</value></correctResponse>
        </responseDeclaration><itemBody><rubricBlock view="scorer">It is b.</rubricBlock>
        <choiceInteraction responseIdentifier="R"><prompt>Which?</prompt><simpleChoice identifier="a">x</simpleChoice>
        <simpleChoice identifier="b">y<feedbackInline identifier="f">Right.</feedbackInline></simpleChoice>
        </choiceInteraction></itemBody></assessmentItem>"""
    (question,) = read(item).questions
    assert (outline(question), question.expert_explanation) == (["Which?", "x", "*y"], "Right.")


def test_a_canvas_package_gives_each_quiz_once_and_lists_a_broken_file():
    quiz = qti1(
        SECOND_IS_RIGHT, '<img alt="Cart" src="%24IMS-CC-FILEBASE%24/Uploaded%20Media/c.png?canvas_download=1">'
    )
    files = {"i1/assessment_qti.xml": quiz, "non_cc_assessments/i1.xml.qti": quiz, "i2/i2.xml": "<questestinterop>"}
    bank = read(zipped(files | {"imsmanifest.xml": "<manifest/>", "web_resources/Uploaded Media/c.png": png()}))
    assert (len(bank.questions), len(bank.images), [each.where for each in bank.skipped]) == (1, 1, ["i2/i2.xml"])


def test_ubcpi_keeps_seeds_and_a_question_with_no_key():
    options = "<options><option><text>x</text></option><option><text>y</text></option></options>"
    block = (
        f'<ubcpi><question><text>Which?</text></question>{options}<seeds><seed option="2">As y.</seed></seeds></ubcpi>'
    )
    (question,) = read(f"<vertical>{block}</vertical>").questions
    assert (outline(question), [choice.samples for choice in question.choices]) == (
        ["Which?", "x", "y"],
        [[], ["As y."]],
    )


def test_moodles_own_stock_feedback_is_not_an_explanation():
    inside = "<generalfeedback><text>Heat rises.</text></generalfeedback>"
    inside += "<correctfeedback><text>Your answer is correct.</text></correctfeedback>"
    assert to_text(read(moodle(inside=inside)).questions[0].expert_explanation) == "Heat rises."


@pytest.mark.parametrize(
    ("source", "reason"),
    [
        (moodle(inside="<single>false</single>"), reasons.SELECT_ALL),
        (moodle(kind="essay"), reasons.OTHER_TYPE),
        (moodle(credits=(100, "many")), reasons.BAD_NUMBER),
        (moodle("<table><tr><td>" * 200), reasons.UNREADABLE),
        (qti1(SECOND_IS_RIGHT, cardinality="Multiple"), reasons.SELECT_ALL),
        (qti1(rule(7, "<setvar>1</setvar>")), reasons.UNKNOWN_KEY),
    ],
    ids=lambda value: value[-30:],
)
def test_what_cannot_be_used_is_listed(source, reason):
    assert [remark.reason for remark in read(source).skipped] == [reason]


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: "<quiz>" + "<a>" * 5000, "nested"),
        (lambda: '{"format": "peerlight-questions", "questions": ' + "[" * 100_000, "nested"),
        (lambda: '<!DOCTYPE quiz [<!ENTITY a "b">]><quiz>&a;</quiz>', "entities"),
        (lambda: "<quiz>\n<question></quiz>", "bank, line 2"),
        (lambda: bytes(101 * 2**20), "limit of 100 MB"),
        (lambda: zipped({"a.xml": bytes(30 * 2**20)}), "over the limit"),
        (lambda: "<quiz>" + "<question/>" * 50_001 + "</quiz>", "50,000 questions"),
        (lambda: "Dear colleague,", "No questions were recognised"),
        (png, "No questions were recognised"),
    ],
)
def test_a_bad_file_is_refused(make, message):
    with pytest.raises(InputError, match=message):
        read(make())


@pytest.mark.parametrize(
    "source",
    [
        moodle("<p>Discuss <b>heat</b>.</p>", kind="essay"),
        qti1(SECOND_IS_RIGHT, "<p>Discuss <b>heat</b>.</p>", "Multiple").replace("<item>", '<item title="Question 3">'),
        "<assessmentItem><itemBody><p>Discuss heat.</p><extendedTextInteraction/></itemBody></assessmentItem>",
        "<POOL><QUESTION_ESSAY><BODY><TEXT>Discuss heat.</TEXT></BODY></QUESTION_ESSAY></POOL>",
        "::Q3::[html]<p>Discuss heat.</p>{}",
    ],
    ids=len,
)
def test_a_skip_quotes_the_stem(source):
    assert read(source).skipped[0].where.endswith("“Discuss heat.”")


def test_a_blackboard_pool_keeps_order_images_and_feedback():
    pool = """<POOL><QUESTION_MULTIPLECHOICE id="q"><BODY><FLAGS><ISHTML value="true"/></FLAGS>
        <TEXT>Which? &lt;img alt="Cart" src="@X@EmbeddedFile.location@X@a%20cart.png"&gt;</TEXT></BODY>
        <ANSWER id="b" position="2"><TEXT>y</TEXT></ANSWER><ANSWER id="a" position="1"><TEXT>x</TEXT></ANSWER>
        <GRADABLE><FEEDBACK_WHEN_CORRECT>It rolls.</FEEDBACK_WHEN_CORRECT><CORRECTANSWER answer_id="b"/></GRADABLE>
        </QUESTION_MULTIPLECHOICE></POOL>"""
    bank = read(zipped({"res00001.dat": pool, "res00001/a cart.png": png()}))
    assert outline(bank.questions[0]) == [f"Which? ![Cart]({next(iter(bank.images))})", "x", "*y"]
    assert bank.questions[0].expert_explanation == "It rolls."


def test_a_web_editors_indentation_is_kept():
    stem = read(moodle("<p>if x:</p><p>&nbsp; &nbsp; y()</p>")).questions[0].stem
    assert "<p>&nbsp;&nbsp;&nbsp;&nbsp;y()</p>" in render_markdown(stem)
