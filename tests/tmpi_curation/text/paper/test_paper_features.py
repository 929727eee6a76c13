import subprocess
import sys

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from scipy import sparse

from peerlight.formats.vote_sets import Topic
from tmpi_curation.text.corpus import Corpus
from tmpi_curation.text.model import Resources
from tmpi_curation.text.paper.availability import Group, groups_off, parser_name
from tmpi_curation.text.paper.features import Features, Selection, extract_features
from tmpi_curation.text.paper.readability import count_syllables
from tmpi_curation.text.paper.textbook import Textbook
from tmpi_curation.text.screening.words import find_equations

NO_PARSER = Resources(parser="/absent")
MECHANICS = ["force", "inertia", "acceleration", "momentum", "friction", "velocity"]
CELLS = ["ribosome", "membrane", "nucleus", "protein", "cytoplasm", "enzyme"]
PASSAGES = tuple(
    " ".join(np.random.default_rng(seed).choice(words, 80)) for words in (MECHANICS, CELLS) for seed in range(15)
)
QUESTION = Topic("q", "Which force causes the acceleration?")


@pytest.fixture(autouse=True)
def no_word_vectors(monkeypatch):
    monkeypatch.delenv("PEERLIGHT_WORD_VECTORS", raising=False)


def features_of(texts, resources=NO_PARSER, topic=QUESTION, passages=()):
    features = extract_features(Corpus.of(texts, [topic] * len(texts), passages), resources)
    return {name.partition(":")[2]: row for name, row in zip(features.names, features.values.T.toarray(), strict=True)}


def test_lexical_and_readability_features_match_their_formulas():
    found = {name: values[0] for name, values in features_of(["The cat sat. The dog ran."]).items()}
    expected = {
        "type-token ratio": 5 / 6,
        'word "the"': 2 / 8**0.5,
        "Flesch reading ease": 119.19,
        "Flesch-Kincaid grade": -2.62,
        "Coleman-Liau": -8.0267,
        "ARI": -5.8,
        "Dale-Chall": 0.1488,
    }
    assert {name: found[name] for name in expected} == pytest.approx(expected, abs=1e-3)


def test_syllables():
    words = ["the", "force", "forces", "moved", "added", "table", "scale", "velocity"]
    assert [count_syllables(word) for word in words] == [1, 1, 2, 1, 2, 2, 1, 4]


def test_equations_are_whole_and_hyphens_are_not_minus_signs():
    text = "The well-known law F = m*a gives a=2.5/m, and/or v^2 = -2gh."
    assert [match[0] for match in find_equations(text)] == ["F = m*a", "a=2.5/m", "v^2 = -2gh"]


def test_spelling_spares_british_words_formulas_and_the_courses_own_terms():
    texts = ["the forse is bigg", "its colour doesn't change in NaOH", "the zorblax grows", *["a flurbon decays"] * 3]
    assert features_of(texts)["spelling errors"] == pytest.approx([0.5, 0, 1 / 3, 0, 0, 0])
    assert features_of(texts, passages=["A zorblax is a kind of cell."])["spelling errors"][2] == 0


def test_syntax():
    if Group.SYNTAX in {off.group for off in groups_off()}:
        pytest.skip("spaCy's English pipeline is absent; set PEERLIGHT_SPACY_MODEL.")
    found = features_of(["F = m*a tells us that the cart must move and can't stop.", "We used F=ma.", ""], Resources())
    assert found["equations as subject"].tolist() == [1, 0, 0]
    assert found["modal verbs"].tolist() == [2, 0, 0]
    assert found['modal "can"'].tolist() == [1, 0, 0]
    assert found["parse-tree height"][0] > found["parse-tree height"][1] == 2
    assert found["tags PRON VERB PROPN"][1] == 0.5


def test_word_vectors(tmp_path, monkeypatch):
    from sentence_transformers import SentenceTransformer
    from sentence_transformers.sentence_transformer.modules import Pooling, WordEmbeddings
    from sentence_transformers.sentence_transformer.modules.tokenizer import WhitespaceTokenizer

    words = WordEmbeddings(WhitespaceTokenizer(["PADDING", "force", "cell"], stop_words=[]), np.eye(3, dtype="float32"))
    SentenceTransformer(modules=[words, Pooling(3)]).save(str(tmp_path), create_model_card=False)
    monkeypatch.setenv("PEERLIGHT_WORD_VECTORS", str(tmp_path))
    found = features_of(["force", "a force", "cell", "unknown"])
    assert found["similarity to the question"] == pytest.approx([1, 1, 0, 0])
    assert found["similarity to the other explanations"] == pytest.approx([1 / 3, 1 / 3, 0, 0])
    assert np.isnan(found["similarity to the expert's text"]).all()


@pytest.mark.parametrize("topic", [QUESTION, Topic("no wording")])
def test_textbook_similarity_favours_the_questions_own_chapter(topic):
    texts = ["inertia resists acceleration", "friction changes momentum", "the ribosome builds protein", ""]
    found = features_of(texts, topic=topic, passages=PASSAGES)
    assert found["keywords"][[0, 3]].tolist() == [2, 0]
    for space in ("LSI", "Doc2Vec"):
        low, mean, high = (found[f"{space} {summary}"] for summary in ("minimum", "mean", "maximum"))
        assert min(mean[:2]) > mean[2]
        assert low[0] < mean[0] < high[0]


def test_doc2vec_is_repeatable_in_any_order():
    texts = ["inertia resists acceleration", "membrane protein"]
    forward, backward = (Textbook(PASSAGES).features(order, "force") for order in (texts, texts[::-1]))
    assert forward["Doc2Vec mean"] == pytest.approx(backward["Doc2Vec mean"][::-1], abs=1e-6)


@given(arrays(np.float32, (8, 6), elements=st.sampled_from([0, 0, 1, 2.5, -3, np.nan])), st.integers(1, 6))
def test_selection_takes_the_largest_variances_of_the_training_rows_alone(values, keep):
    values[0] = 1
    features = Features([f"lexical:{column}" for column in range(6)], sparse.csr_array(values), frozenset())
    selection = Selection.by_variance(features, np.arange(8) < 5, keep)
    variances = np.nanvar(values[:5], axis=0)
    chosen = [features.names.index(name) for name in selection.names]
    assert variances[chosen] == pytest.approx(np.sort(variances[variances > 0])[::-1][:keep], abs=1e-5)
    filled = np.where(np.isnan(values), np.nanmean(values[:5], axis=0), values)
    assert selection.matrix(features) == pytest.approx(filled[:, chosen], abs=1e-5)


def test_a_group_lost_since_training_stands_at_its_mean():
    selection = Selection(["syntax:modal verbs", 'lexical:word "rare"'], np.array([0.7, 0.2]))
    features = Features([], sparse.csr_array((1, 0)), frozenset({Group.SYNTAX}))
    assert selection.matrix(features)[0] == pytest.approx([0.7, 0])


def test_what_is_off_and_how_to_turn_it_on(monkeypatch):
    remedies = {off.group: off.remedy for off in groups_off(NO_PARSER)}
    assert list(remedies) == [Group.SYNTAX, Group.WORD_VECTORS, Group.TEXTBOOK]
    assert "spacy download" in remedies[Group.SYNTAX]
    named = Resources(parser="/absent", word_vectors="/absent")
    assert [off.group for off in groups_off(named, has_passages=True)] == [Group.SYNTAX]
    assert Group.WORD_VECTORS in extract_features(Corpus.of(["mass"], [QUESTION]), named).off
    monkeypatch.setenv("PEERLIGHT_SPACY_MODEL", "/from/environment")
    assert (parser_name(Resources()), parser_name(NO_PARSER)) == ("/from/environment", "/absent")


def test_a_page_can_ask_what_is_off_and_give_hints_without_a_heavy_import():
    script = (
        "import sys, tmpi_curation.text.hints; from tmpi_curation.text.paper.availability import groups_off;"
        "groups_off(); print(*{'torch', 'spacy', 'sklearn', 'gensim', 'transformers'} & set(sys.modules))"
    )
    assert subprocess.run([sys.executable, "-c", script], capture_output=True, check=True).stdout.strip() == b""
