import multiprocessing
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import lxml.html
import pytest
from hypothesis import given
from hypothesis import strategies as st

from peerlight.formats.markup import markdown_as_text, render_markdown, render_plain, sanitise
from peerlight.formats.maths import engine
from peerlight.formats.maths.linear import linearise
from peerlight.formats.maths.macros import MACROS
from peerlight.formats.maths.running_text import Page
from peerlight.formats.maths.tex import TexError, render_tex

CASES = Path(__file__).parent / "cases"
DOUBLING = r"\def\d#1{{#1}{#1}}" + r"\d{" * 30 + "x" + "}" * 30


def formulas(name):
    page = lxml.html.fromstring(f"<div>{render_markdown((CASES / name).read_text('utf-8'))}</div>")
    assert not page.xpath("//code")
    return page.xpath("//math")


def lines(name):
    return [linearise(lxml.html.tostring(each, encoding="unicode", with_tail=False)) for each in formulas(name)]


def drawn(tex):
    return lxml.html.fromstring(sanitise(render_tex(tex)))


def test_chemistry():
    assert lines("mhchem.md") == [
        *("^14 C", "_90^227 Th", "Na^+ (aq) + Cl^− (aq)", "[H_3 O^+][OH^−]", "A ⟷ B", "A →^(heat) B"),
        *("CuSO_4 ⋅ 5 H_2 O", "AgCl↓", "HC ≡ CH"),
    ]


def test_an_isotopes_numbers_belong_to_its_element_with_nothing_hidden():
    (isotope,) = drawn(r"\ce{^227_90Th}")
    assert [(part.tag, part.text_content()) for part in isotope.iter("mi", "mprescripts", "mn", "mphantom")] == [
        *(("mi", "Th"), ("mprescripts", ""), ("mn", "90"), ("mn", "227"))
    ]


def test_strokes_and_boxes():
    fraction, boxed = formulas("cancel_boxed.md")
    assert [each.text_content() for each in fraction.xpath(".//*[@data-notation='updiagonalstrike']")] == ["kg", "kg"]
    assert boxed.xpath("string(*[@data-notation='box'])") == "x=2"


def test_an_escaped_dollar_and_a_percent_sign():
    assert lines("escaped_dollar.md") == ["$5 + $3"]
    assert lines("percent_cuts_formula.md") == ["x = 50% × 2"]


def test_commands_that_teachers_bring():
    assert lines("unknown_commands.md") == [
        *("9.81 m/s^2", "1.23 × 10^(−4)", "8.3 J", "E = mc^2 (1)", "E = mc^2", "a = 1 = 2", "a = 1", "mass", "Å"),
        *("⟨x⟩", "a = 1; b = 2"),
    ]


@pytest.mark.parametrize(
    ("tex", "line"),
    [
        (r"\SI{9.81}{\metre\per\second\squared}", "9.81 m s^(−2)"),
        (r"\qty[mode=text]{5}{\micro\gram\per\milli\litre}", "5 μg mL^(−1)"),
        (r"\si{\kilogram\per\cubic\metre}", "kg m^(−3)"),
        (r"\unit{kg.m.s^{-1}}", "kg m s^(−1)"),
        (r"\SI{4.7}{\kohm}", "4.7 kΩ"),
        (r"\SI{3}{\mu m}", "3 μm"),
        (r"\SI{20}{\degreeCelsius}", "20 °C"),
        (r"\SI{50}{\percent}", "50 %"),
        (r"\SI{1.2+-0.1}{\volt}", "(1.2 ± 0.1) V"),
        (r"\SIrange{1}{5}{\cm}", "1 cm–5 cm"),
        (r"\num{12345.678901}", "12 345.678 901"),
        (r"\num{-6,02E+23}", "−6,02 × 10^23"),
        (r"\num{e5}", "10^5"),
        (r"\ang{12;30;}", "12°30′"),
        (r"\ce{2H2 + O2 <=> 2H2O}", "2 H_2 + O_2 ⇌ 2 H_2 O"),
        (r"\ce{SO4^2-}", "SO_4^(2−)"),
        ("a % a comment\n+ b", "a + b"),
        ("5%\n+ 3 % + 1", "5% + 3% + 1"),
        (r"\require{cancel}\cancel{x}", "x"),
        (r"a \\ b", "a; b"),
    ],
)
def test_relatives(tex, line):
    assert linearise(sanitise(render_tex(tex))) == line


@pytest.mark.parametrize("name", MACROS)
def test_each_added_command_is_drawn(name):
    assert render_tex(rf"a\{name}{{b}}{{c}}y").startswith("<math")


def test_a_definition_holds_for_the_rest_of_its_text():
    assert markdown_as_text("$\\newcommand{\\sq}[1]{#1^2}$\n\n$\\sq{y}$ and $\\def\\k{3}\\k$, $\\k$") == "y^2 and 3, 3"


def test_a_pages_faulty_definition_spoils_nothing_else():
    assert "<mn>3</mn>" in Page(macros=r"\def\k{3}\newcommand{").render_tex(r"\k")


@pytest.mark.parametrize(
    ("definition", "use"),
    [
        (r"\def\pi{3}", r"\pi"),
        (r"\let\pi=3", r"\pi"),
        (r"\renewcommand{\pi}{3}", r"\pi"),
        (r"\providecommand{\pi}{3}", r"\pi"),
        (r"\text{$\def\pi{3}$}", r"\text{$\pi$}\pi"),
        (r"\DeclareMathOperator{\pi}{three}", r"\pi"),
        (r"\DeclarePairedDelimiters{\pi}{(}{)}", r"\pi{x}"),
        (r"\definecolor{red}{rgb}{0,0,1}", r"\color{red}x"),
        (r"\renewenvironment{matrix}{3}{4}", r"\begin{matrix}a\end{matrix}"),
        (r"\newtagform{b}{[}{]}\usetagform{b}", r"x\tag{1}"),
        (r"x\tag{7}\label{e}", r"\ref{e}"),
    ],
)
def test_nothing_is_left_for_another_text(definition, use):
    before = engine.parse(use, True, "")
    engine.parse(definition, True, "")
    assert engine.parse(use, True, "") == before
    engine.parse(use, True, definition)
    assert engine.parse(use, True, "") == before


@pytest.mark.parametrize(
    "tex",
    [
        r"\def\a{\a}\a",
        r"\def\a{{\a}}\a",
        DOUBLING,
        "{" * 900 + "x" + "}" * 900,
        r"\begin{alignat}{999999999}a\end{alignat}",
    ],
    ids=["loop", "recursion", "doubling", "nesting", "columns"],
)
def test_runaway_tex_is_shown_as_typed_and_the_next_text_is_drawn(tex):
    assert render_plain(f"${tex}$").startswith("<code>")
    assert "<mi>z</mi>" in engine.parse("z", False, "")


def test_a_text_that_has_used_up_its_time_draws_no_more():
    page = Page(seconds=0.1)
    with pytest.raises(TexError):
        page.render_tex(DOUBLING)
    with pytest.raises(TexError):
        page.render_tex("x")


def test_a_short_text_cannot_make_a_huge_page():
    text = r"$\def\d#1{{#1}{#1}}\def\e{\d{\d{\d{\d{\d{\d{\d{\d{x}}}}}}}}}$" + r" $\e$" * 1000
    assert len(render_plain(text)) < 250_000


def test_a_formula_cannot_cover_its_neighbours():
    math = drawn(r"\hspace{-90em}\rule{900cm}{900cm}\raise90em{x}")
    assert math.xpath(".//@width | .//@height | .//@voffset | .//@style") == [
        "margin-left:-1em",
        "12em",
        "12em",
        "2.5em",
    ]


PIECES = [
    *(r"\frac", r"\sqrt", r"\ce{", r"\text{", r"\SI", r"\left(", r"\right)", r"\begin{align}", r"\end{align}", r"\\"),
    *(r"\tag", r"\color", r"\overline", r"\hat", r"\sin", r"\mmlToken{mi}[href=x]", r"\unicode{0}", r"\llap", "\ud800"),
    *("{", "}", "^", "_", "&", "%", "->[", "]", "2", " H", "<img onerror=x>", "\x01", "{}"),
]


@given(st.lists(st.sampled_from(PIECES), max_size=8).map("".join))
def test_any_tex_is_drawn_or_refused(tex):
    try:
        mathml = render_tex(tex)
    except TexError:
        return
    assert "<img" not in mathml
    assert not mathml or isinstance(linearise(sanitise(mathml)), str)


def test_threads_get_their_own_formulas():
    with ThreadPoolExecutor(4) as threads:
        results = threads.map(lambda n: linearise(render_tex(r"\k", macros=rf"\def\k{{{n}}}")), range(20))
    assert list(results) == [str(n) for n in range(20)]


@pytest.mark.skipif("fork" not in multiprocessing.get_all_start_methods(), reason="needs fork")
@pytest.mark.filterwarnings("ignore:.*multi-threaded:DeprecationWarning")
def test_a_forked_process_draws():
    engine.parse("a", False, "")
    with multiprocessing.get_context("fork").Pool(1) as pool:
        assert "<mi>b</mi>" in pool.apply_async(engine.parse, ("b", False, "")).get(30)
