"""Small, good files for the fuzzer to spoil. A dict is a zip file's or a folder's members."""

# ruff: noqa: E501

import io
import zipfile

from peerlight.formats.banks.exporting import FORMATS
from peerlight.formats.banks.model import Bank
from tests.banks import moodle, png
from tests.pdfs import Text, lines, pdf
from tests.peerlight.formats.banks.test_exporting import IMAGE, QUESTIONS
from tests.peerlight.formats.documents.test_cnxml import CHOICES, module
from tests.peerlight.formats.documents.test_packages import NAMESPACES, OFFICE, paragraph, run


def _exported(name):
    data = FORMATS[name].write(Bank(QUESTIONS, {IMAGE: png()}))
    if not zipfile.is_zipfile(io.BytesIO(data)):
        return data
    archive = zipfile.ZipFile(io.BytesIO(data))
    return {member: archive.read(member) for member in archive.namelist()}


MARKDOWN = r"""# Tides

The sea *rises* twice a day, as $F = \frac{GMm}{r^2}$ and \(a_{1}\) show. It costs $5 and $10.

| High | Low |
|---|---|
| 4 m | $$\sqrt{x}$$ |

1. One ![A bay](bay.png)
   - Two [a link](https://example.org) `code`

What causes the tides?
A. The Moon
B. The wind
Answer: A. Its gravity does.
"""
HTML = """<!doctype html><html lang="en"><head><meta charset="utf-8"><title>Tides</title></head><body><h1>Tides</h1>
<p>Dr. Sea rises <b>twice a day. It falls</b> too &amp; so on 🌊. <math><mfrac><mi>a</mi><mn>2</mn></mfrac></math></p>
<figure><img src="bay.png" alt="A bay" width="40"><figcaption>Low.</figcaption></figure><h2>Review</h2>
<table><tr><th colspan="2">High</th></tr><tr><td>4</td><td>5</td></tr></table><ol start="3"><li>Why?</li></ol></body></html>"""
CNXML = module(
    '<para id="p">See <link target-id="f"/> and <m:math><m:msup><m:mi>x</m:mi><m:mn>2</m:mn></m:msup></m:math>.</para>'
    '<figure id="f"><media alt="A bay"><image src="bay.png" width="40"/></media><caption>Low.</caption></figure>'
    '<table><tgroup cols="2"><colspec colname="a" colnum="1"/><tbody><row><entry namest="a" nameend="a" morerows="1">'
    "4</entry></row></tbody></tgroup></table><section><title>Review</title><exercise><problem><para>Which?</para>"
    f"{CHOICES}</problem><solution><para>(b)</para></solution></exercise></section>"
)
EQUATION = f"<w:p><m:oMath><m:f><m:num>{run('a')}</m:num><m:den>{run('2')}</m:den></m:f></m:oMath></w:p>"

BANKS = {
    **{name: _exported(name) for name in FORMATS},
    "moodle by hand": moodle("<p>Why <i>so</i>?</p>", "<single>false</single>", credits=(50, 50, -100)),
    "gift": "$CATEGORY: a/b\n// note\n::Q1:: [html]Is 1 \\= 2? {=No#Good ~%50%Yes ~Maybe ####So.}\n\nTrue? {T}\n\nWhy? {}",
    "aiken": "What pulls the sea?\nA. The Moon\nB) The wind\nANSWER: A\n\nAnd then?\nA. Up\nB. Down\nANSWER: B\n",
    "sheet": 'Question,Choice A,Choice B,Correct,Tags,Bloom\n"Why, then?",Yes,No,A,"a, b",2\nHow?,1,2,2,,apply\n',
    "ubcpi": '<ubcpi><display_name>Q</display_name><question><text>Why?</text></question><options><option correct="True">'
    '<text>Yes</text></option><option><text>No</text></option></options><seeds><seed option="1">So.</seed></seeds></ubcpi>',
    "drawing": moodle(
        '<svg width="40" height="20" viewBox="0 0 4 2"><rect x="1" y="0" width="2" height="1" fill="#f00"/>'
        '<path d="M0 0 L1 1 C1 2 3 4 2 2 Z" transform="rotate(30)"/><text x="1" y="1">A</text></svg>'
    ),
}
READINGS = {
    "tides.md": MARKDOWN,
    "tides.html": HTML,
    "index.cnxml": CNXML,
    "tides.pdf": pdf([Text("Tides", size=20), *lines(130, "The sea rises twice a day, be-", "cause of the Moon.")]),
    "book.zip": {
        "collections/sea.collection.xml": '<collection xmlns="c"><metadata><title>Sea</title></metadata><content>'
        '<subcollection><title>Water</title><content><module document="m1"/></content></subcollection></content></collection>',
        "modules/m1/index.cnxml": CNXML,
        "modules/m1/bay.png": png(),
    },
    "sea.epub": {
        "mimetype": "application/epub+zip",
        "META-INF/container.xml": '<container><rootfiles><rootfile full-path="a.opf"/></rootfiles></container>',
        "a.opf": '<package><metadata><title>Sea</title></metadata><manifest><item id="one" href="one.html" '
        'media-type="application/xhtml+xml"/></manifest><spine><itemref idref="one"/></spine></package>',
        "one.html": HTML,
        "bay.png": png(),
    },
    "tides.docx": {
        "word/document.xml": f"<w:document {NAMESPACES}><w:body>{paragraph('Tides', 'Heading1')}"
        f"{paragraph('The sea rises.')}{EQUATION}<w:tbl><w:tr><w:tc>{paragraph('4')}</w:tc></w:tr></w:tbl></w:body></w:document>",
        "_rels/.rels": f'<Relationships><Relationship Id="r" Type="{OFFICE}/relationships/officeDocument" '
        'Target="word/document.xml"/></Relationships>',
    },
}
ROSTER = 'Name,Email,Student ID,Section\n"Person, Test",a@example.org,001,A\nOther Person,b@example.org,002,B\n'
RATIONALES = (
    "Student,Student ID,1st Ans,Rationale,Up,Down,2nd Ans,Chosen Rationale\n"
    "Learner,1,A,The two forces are a pair.,1,0,B,It has far more mass.\n"
)
VOTE_SET = {
    "topics.csv": "topic,prompt,expert,group\nt,Why?,So.,g\n",
    "texts.csv": 'topic,id,text,reference\nt,a,"One, two",0.5\nt,b,Three,\n',
    "pairs.csv": "topic,winner,loser,voter,transition\nt,a,b,v,rw\n",
}
REVIEWS = {"reviews.csv": "topic,voter,own,shown,chosen,same,transition\nt,v,a,b,b,1,rr\nt,v,a,c,b,0,rr\n"}
ANSWER_SET = {
    "responses.csv": "student,question,correct,delay\ns,q,1,2\nt,q,,\n",
    "questions.csv": "question,section,text,answer,bloom\nq,x,Why?,So.,2\n",
    "sentences.csv": "section,sentence,text\nx,1,The sea rises.\n",
    "highlights.csv": "student,section,sentence\ns,x,1\n",
}
