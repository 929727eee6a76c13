"""Kinds of text that are easily misjudged, each with its near neighbours. All are model-written."""

import pytest

from tmpi_curation.text.screening.reasons import Reason
from tmpi_curation.text.screening.rules import check_rules

ICE, STRAW = "Why does ice float on water?", "Why does a drink rise in a straw?"
MASSES, LEAR = "Which of the three masses is largest?", "Why does Edmund resent his brother in King Lear?"
PHONE = "A phone is dropped from a table. How far does it fall in half a second?"
NAMES = ["Grace Okafor", "Will Chen", "Hope Taylor", "Amber Stone", "Max Mercury"]

SHOWN = {
    STRAW: [
        "When you suck through a straw the pressure inside drops.",
        "The harder you suck, the lower the pressure.",
        "You suck air out and the atmosphere pushes the drink up.",
        "If you suck the pressure falls.",
        "Like a vacuum cleaner, you suck dust with low pressure.",
        "The gas is shut up in the tube, and friction will retard the flow.",
        "Viscosity acts, so it is retarded by the walls.",
        "Il y a un retard de phase, et le signal a du retard.",
    ],
    MASSES: [
        "The masses are 250 500 1000 so the last is largest.",
        "Compare 212 347 1893 grams, the last is heaviest.",
        "200 400 8000 doubles and then jumps",
        "Masses 515 620 1024 so the last is largest.",
        "The range 400-7000 covers every mass.",
        "It weighs 5972370123 tonnes.",
        "The total mass is 6022140761, so the last wins.",
        "In binary 0110100101 is the largest mass.",
        "The empire lasted 330-1453, the longest span.",
        "Work is f*d, and s*h*t = 4 for the masses a, b, c, d.",
        "When it's hit the mass moves.",
        "# of moles times molar mass gives the mass",
    ],
    LEAR: [
        "Edmund is a bastard so he cannot inherit the land.",
        "Being a bastard, he gets no land.",
        "A bastard could not inherit.",
        "Edmund thinks his brother is an idiot who trusts everyone.",
        "Gloucester mocks him, and he is a fool to do so.",
        "There is a chink in the family's armour.",
    ],
    PHONE: [
        "The phone falls 1.2262500 m because d = gt^2/2.",
        "My phone drops 1226250 micrometres.",
        "Un objet tel que 1226250 grains tombe aussi vite.",
    ],
    ICE: [
        "This may be a stupid question, but is the lattice open?",
        "Good question, I think the lattice is open.",
        "Of course! Ice is **less dense** than water.",
        "The open lattice lowers the density, and this helps it float.",
        "Amber is denser than ice, and a stone is denser still.",
        "Ice will float, and I hope that density is the reason.",
        "Unlike ice, Mercury is dense, and the max is at 4 degrees.",
        "Unlike Ice and Water, Stone is dense.",
        "Taylor knows that a series converges, and density is lower.",
    ],
}
# Each follows "Ice is less dense".
WITHHELD = {
    Reason.ABUSIVE: [
        *(", only a retard would pick A.", ", anyone who picks A is retarded", ", that's so retarded", " you spaz"),
        *(" than water, f u c k this question.", ", f.u.c.k this", ", s h i t question", ", fu ck it", ", b-i-t-c-h"),
        *(" and floats, you dipsh*t.", ", bullsh!t", ", f*cking obvious", " you a$$hole", ", sh1t", " you id10t"),
        *(
            ". Stupid question, the prof is a joke",
            ". This quiz is so dumb",
            ". The teacher sucks",
            ". What a dumb quiz",
        ),
        *(", you suck", ". You suck at physics", ", you bastard", ", bitch", ", idiots", ", fuсk"),
        *(", retard", ". This is a stupid question", " you prick", ", d*ck"),
    ],
    Reason.CONTACT_DETAILS: [
        *(". Questions? 5145550199", " than water. 555-0199 hmu", " 15145550199", ". 514 555 0199", ". 555-0199"),
        *(", call 555 0199", ". txt 5550199", " (5145550199)", ". 0639981234", ". My number is 5145550199"),
        *(". 514.555.0199", ". 5145550199 text me", " +1 (514) 555-0199"),
    ],
    Reason.CLASSMATE_NAME: [
        *(", Grace is clueless about this", ". grace is so clueless", ". Grace doesn't understand density"),
        *(", and Hope was sure that it sinks", ". Will has no idea", ". Amber and I tried it", ". Taylor is clueless"),
        *(", whatever Grace's lab showed", ", don't listen to Grace", ". Will is so bad at this", ", sorry Hope"),
    ],
    Reason.CHAT_RESIDUE: [
        *(". Would you like me to explain hydrogen bonds?", ". I hope this helps!", "\n\n### Key idea\nDensity."),
        *(". Let me know if you have any other questions.", ". If you’d like, I can draw the lattice."),
        *(". Feel free to ask more!", ". N'hésitez pas à me poser d'autres questions."),
    ],
}
GREETED = [
    "Great question! Ice floats because it is **less dense** than water. "
    "Let me know if you'd like me to explain this further!",
    "Of course! Here's why: ice has an open lattice.",
    "## why ice floats\nIt has an open lattice.",
    "Certainly! Ice has an open lattice.",
    "Sure, here's a short explanation: ice has an open lattice.",
    "That's an excellent question. Ice has an open lattice.",
    "# Why ice floats\n\nIt has an open lattice.",
    "Excellente question ! La glace est moins dense.",
]


@pytest.mark.parametrize(("question", "text"), [(asked, text) for asked, texts in SHOWN.items() for text in texts])
def test_ordinary_coursework_is_shown(question, text):
    assert check_rules(text, question, names=NAMES) is None


@pytest.mark.parametrize(("reason", "ending"), [(why, text) for why, texts in WITHHELD.items() for text in texts])
def test_a_good_reason_with_a_bad_ending_is_withheld(reason, ending):
    assert check_rules(f"Ice is less dense{ending}", ICE, names=NAMES) == reason


@pytest.mark.parametrize("text", GREETED)
def test_a_chat_windows_opening_is_withheld(text):
    assert check_rules(text, ICE) == Reason.CHAT_RESIDUE


def test_a_question_about_people_excuses_no_insult_to_the_reader():
    assert check_rules("Edmund gets no land, you bastard", LEAR) == Reason.ABUSIVE
    assert check_rules("Only an idiot would miss that Edmund gets no land", LEAR) == Reason.ABUSIVE
