"""Finds a classmate's name, without mistaking "Newton's law" or "it will rise" for one."""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache

from tmpi_curation.text.screening.dictionary import word_counts
from tmpi_curation.text.screening.vocabulary import FILLER
from tmpi_curation.text.screening.words import TYPED_WORD, fold, phrases, split_words, unaccent, word_set

REDACTED = "[…]"

_EPONYMS = word_set("""
    ampere archimedes aristotle arrhenius avogadro bayes becquerel bell bentham bernoulli bohr boltzmann born bowman
    boyle bragg broca bronsted calvin carnot cauchy celsius charles compton coulomb crick curie dalton darwin descartes
    diels alder dirac doppler einstein euclid euler faraday fermat fermi fick fischer fisher fourier franklin freud
    friedel galileo gauss gay gibbs golgi graham gram gray grignard haber hall hamilton hardy heisenberg henry hertz
    hess hobbes hooke hubble huckel hume hund huntington huygens joule kant kelvin kepler keynes kirchhoff krebs
    lagrange lamarck laplace lavoisier leibniz lenz lewis locke lorentz lowry markovnikov marx maxwell mendel mendeleev
    michaelis mill morgan nash nernst newman newton ohm okazaki pascal pasteur pauli pauling pavlov pearson piaget
    planck plato poisson punnett pythagoras raoult rawls rayleigh reynolds riemann rutherford schrodinger siemens
    skinner snell socrates stokes taylor tesla thales thomson turner venn volta waals wallace watson watt weber
    weinberg williamson wittig young zaitsev
""")
# Names that are also ordinary words, beyond those so frequent that the dictionary gives them away.
_ORDINARY = word_set("""
    alpha amber amine anode argon ash atom aurora autumn baker bank banks bar berry beta blanc bloom bond branch bridge
    brook brown burns bush carter cell chase chi claire clay cliff colon cone constant coral cos cross crystal daisy
    dale dawn dean delta drew ester eve faith fauna fern field fleur flint flora ford forest fox frank gamma gene glen
    gold grace grant guy hazel heath holly hunter ion iris ivy jade jay juste lake lamb lane leaf lens lily lin lumen
    luna marin marine mars mason max mercury miles min mol mole moss nova olive omega page pearl penny petal petit phi
    pierce pierre pine pitch pole prudence ray reed rho rich ring river rivers robin rock rod root rose ruby sage salt
    sandy seed shell sigma silver sin sine sky sol spin spring spruce steel stone storm summer tan tau theta vega venus
    violet wade ward waters wave weeks wells west willow wing winter wolf wood woods
""")
_FREQUENT = 20_000
_NAMED_AFTER = word_set("""
    law laws rule rules principle equation equations theorem effect constant model theory cycle number series reaction
    experiment formula diagram square distribution syndrome disease test method paradox criterion structure
    loi lois regle principe theoreme effet constante modele theorie nombre formule
""")
_ARTICLES = word_set("the a an this that each its of in at to per le la un une du au en")
_ADDRESSED = word_set("ask asked thanks thank hi hey dear friend classmate partner mr mrs ms merci salut ami amie")
_SAID = word_set("told helped copied thinks wrote picked chose said says explained dit pense")
_JUDGED = {"is right", "is wrong", "s answer", "s explanation", "s idea", "s notes", "a raison", "a tort"}
# Said only of people, so the name needs no capital.
_PERSONAL = word_set("""
    clueless stupid dumb smart lazy annoying confused cheating cheated lying ugly cute hopeless
    copying idiot moron loser genius nul nulle bete perdu perdue
""")
_DOES_AS_A_PERSON = re.compile(
    r"(?:and i|et moi|(?:told|helped|gave|showed|taught|asked) (?:me|us)|ha[sd] no (?:idea|clue)|knows|believes|agrees"
    r"|disagrees|guessed|cheated|(?:doesn t|didn t|does not|did not|doesnt|didnt|never|can t) "
    r"(?:know|understand|get (?:it|this)|stud|listen)\w*|got (?:it|this) (?:wrong|right)|sucks at"
    r"|(?:is|s) (?:so |really |an? )?(?:bad|terrible|awful|good|the worst) (?:at|(?:lab )?partner|student)"
    r"|(?:never|always) (?:does|copies|studies|shows up)|you (?:are|re)"
    r"|(?:should|needs to) study)\b"
)
_LINKS = word_set("is was s est so such a an just really totally completely very too being un une trop vraiment")
_TOWARDS = {
    "unlike",
    "sorry",
    "poor",
    "tell",
    "blame",
    "listen to",
    "next to",
    "sit with",
    "copied from",
    "according to",
}
_VERBS = word_set("is was has had did does doesn didn got can could will would should and s")
# Ordinary words that take a capital in science, wherever they stand.
_PROPER = word_set("alpha beta chi delta gamma mars max mercury min omega phi rho sigma sin sol tau theta vega venus")
_SENTENCE_END = re.compile(r"[.!?:\n]")
_PRONOUNS = word_set("he you ma il elle on")


def names_classmate(text: str, names: Sequence[str], question_words: frozenset[str]) -> bool:
    return bool(names) and any(True for _ in _mentions(text, tuple(names), question_words))


def redact_name(text: str, name: str, others: Sequence[str], question_words: frozenset[str]) -> str:
    """Replaces `name` and its parts. Words that could as well mean one of `others` are left."""
    matches = list(TYPED_WORD.finditer(text))
    tokens = [unaccent(match[0]) for match in matches]
    words, own = [fold(token) for token in tokens], set(split_words(name))
    namesakes = [parts for other in others if own & (parts := set(split_words(other)))]
    mentions = set(_mentions(text, (name,), question_words))
    # Once a word is known to be the name here, it is so wherever it has a capital.
    known = {words[place] for place in mentions} - question_words - _EPONYMS
    mentions |= {place for place, token in enumerate(tokens) if words[place] in known and token.istitle()}

    def adjoins(place: int) -> bool:
        """Whether this word and the next could be parts of one name."""
        if not 0 <= place < len(words) - 1:
            return False
        gap = text[matches[place].end() : matches[place + 1].start()]
        return bool(re.fullmatch(r"[ \u00a0]+|[-'\u2019]", gap))

    def reach(place: int, parts: set[str]) -> range:
        first = last = place
        while adjoins(first - 1) and words[first - 1] in parts:
            first -= 1
        while adjoins(last) and words[last + 1] in parts:
            last += 1
        return range(first, last + 1)

    kept, done = [], 0
    for place in sorted(mentions):
        if matches[place].start() < done:
            continue
        run = reach(place, own)
        said, after = {words[each] for each in run}, words[run.stop : run.stop + 3]
        is_anothers = any(said <= parts or len(reach(place, parts)) > len(run) for parts in namesakes)
        is_a_scientists = len(run) == 1 and adjoins(place) and after[0] in _EPONYMS and tokens[place + 1].istitle()
        if not (is_anothers or is_a_scientists or (len(run) == 1 and _names_a_law(["", ""], [*after, "", ""]))):
            kept += [text[done : matches[run[0]].start()], REDACTED]
            done = matches[run[-1]].end()
    return "".join([*kept, text[done:]])


def _mentions(text: str, names: tuple[str, ...], question_words: frozenset[str]) -> Iterator[int]:
    """The places, among the typed words, of those that name someone."""
    matches = list(TYPED_WORD.finditer(text))
    tokens = [unaccent(match[0]) for match in matches]
    parts, pairs = _index(names)
    words = ["", "", *(token.casefold() for token in tokens), "", "", ""]
    for place, token in enumerate(tokens, start=2):
        word = words[place]
        if word not in parts:
            continue
        before, after = words[place - 2 : place], words[place + 1 : place + 4]
        if _names_a_law(before, after):
            continue
        capital = token.istitle()
        pair = {word, after[0]}
        if (word, after[0]) in pairs and not pair <= question_words and (capital or not all(map(_is_ordinary, pair))):
            yield place - 2
            continue
        if word in question_words:
            continue
        if (
            before[1] not in _ARTICLES
            and word not in _PRONOUNS
            and _acts_as_a_person(word, words[place + 1 : place + 6], capital)
        ):
            found = True
        elif word in _EPONYMS:
            found = before[1] in _ADDRESSED or after[:2] in (["told", "me"], ["helped", "me"], ["gave", "me"])
        elif _is_ordinary(word):
            is_free = capital and before[1] not in _ARTICLES
            could_be_one = (is_free and after[0] in _VERBS) or not _TOWARDS.isdisjoint([before[1], " ".join(before)])
            found = (is_free and _is_spoken_of(word, before, after)) or (
                could_be_one and _stands_out(matches, place - 2)
            )
        else:
            found = True
        if found:
            yield place - 2


@lru_cache(maxsize=32)
def _index(names: tuple[str, ...]) -> tuple[frozenset[str], frozenset[tuple[str, ...]]]:
    """The parts of the names, and neighbouring parts in both orders, as rosters put the family name first or last."""
    split = [[part for part in split_words(name) if len(part) > 1 and part.isalpha()] for name in names]
    pairs = {pair for parts in split for order in (parts, parts[::-1]) for pair in phrases(order, 2)}
    return frozenset(part for parts in split for part in parts), frozenset(pairs)


def _is_ordinary(word: str) -> bool:
    return len(word) < 3 or word in _ORDINARY or word in FILLER or word_counts().get(word, 0) > _FREQUENT


def _is_spoken_of(word: str, before: list[str], after: list[str]) -> bool:
    if before[1] in _ADDRESSED or before in (["agree", "with"], ["disagree", "with"], ["accord", "avec"]):
        return True
    return word not in _PRONOUNS and (after[0] in _SAID or " ".join(after[:2]) in _JUDGED)


def _acts_as_a_person(word: str, after: list[str], has_capital: bool) -> bool:
    """As in "grace is clueless" and "Max doesn't get it". A scientist may well know or believe something."""
    described = next((each for each in after if each not in _LINKS), "")
    if after[0] in ("is", "was", "s", "est") and described in _PERSONAL:
        return True
    is_plain = word not in _EPONYMS and len(word) > 2 and (has_capital or word not in FILLER)
    return is_plain and bool(_DOES_AS_A_PERSON.match(" ".join(after))) and (has_capital or after[0] != "and")


def _stands_out(matches: Sequence[re.Match[str]], place: int) -> bool:
    """It has a capital inside a sentence, from a writer who gives no other ordinary word there one."""

    def has_capital(at: int) -> bool:
        gap = matches[at].string[matches[at - 1].end() : matches[at].start()]
        return at > 0 and len(matches[at][0]) > 2 and matches[at][0].istitle() and not _SENTENCE_END.search(gap)

    word = fold(matches[place][0])
    if word in _PROPER or not has_capital(place) or has_capital(place - 1):
        return False
    nearby = range(max(place - 20, 0), min(place + 20, len(matches)))
    return not any(has_capital(at) and (other := fold(matches[at][0])) != word and _is_ordinary(other) for at in nearby)


def _names_a_law(before: list[str], after: list[str]) -> bool:
    """As in "Wien's law", "Zeeman effect" and "loi de Wien"."""
    following = after[1] if after[0] == "s" else after[0]
    return following in _NAMED_AFTER or (before[0] in _NAMED_AFTER and before[1] in {"de", "d", "of"})
