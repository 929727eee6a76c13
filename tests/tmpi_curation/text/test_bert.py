import numpy as np
import pytest
import torch
from transformers import BertConfig, BertModel, BertTokenizer, DistilBertConfig, DistilBertModel

from peerlight.formats.vote_sets import Topic
from peerlight.ml.encoder import EncoderUnavailable
from peerlight.ml.vector_cache import SqliteCache
from tmpi_curation.text import registry
from tmpi_curation.text.bert.models import Bert, BertA, BertQ, Recipe
from tmpi_curation.text.bert.network import Regressor
from tmpi_curation.text.corpus import Corpus, Labels
from tmpi_curation.text.evaluation import evaluate
from tmpi_curation.text.model import Resources

WORDS = ["force", "mass", "speed", "the", "is", "because", "guess"]
QUICK = Recipe(trained_layers=2, epochs=6, learning_rate=3e-3)


@pytest.fixture(scope="module")
def tiny(tmp_path_factory):
    folder = tmp_path_factory.mktemp("bert")
    vocabulary = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *WORDS]
    BertTokenizer(vocab={word: number for number, word in enumerate(vocabulary)}).save_pretrained(folder)
    torch.manual_seed(0)
    shape = {"hidden_size": 32, "num_hidden_layers": 3, "num_attention_heads": 2, "intermediate_size": 64}
    BertModel(BertConfig(vocab_size=len(vocabulary), initializer_range=0.1, **shape)).save_pretrained(folder)
    return str(folder)


def simulated(seed, prompt="the force", expert="because mass"):
    """Texts that say "because" win; those that say "guess" lose."""
    random = np.random.default_rng(seed)
    scores = random.integers(2, size=96)
    texts = [" ".join([*random.choice(WORDS[:5], random.integers(1, 6)), WORDS[6 - score]]) for score in scores]
    topics = [Topic(f"q{row % 4}", prompt, expert) for row in range(96)]
    return Corpus.of(texts, topics), Labels(scores.astype(float))


@pytest.mark.parametrize("trained_layers", [None, 1])
def test_packed_layers_equal_the_librarys_padded_ones(tiny, trained_layers):
    network = Regressor(tiny, trained_layers, SqliteCache())
    torch.nn.init.normal_(network.head.weight)
    contexts, texts = ["the force", "mass", "is"], ["mass is the force because", "guess", "speed " * 300]
    padded = network.tokenizer(contexts, texts, padding=True, truncation=True, max_length=128, return_tensors="pt")
    expected = network.head(BertModel.from_pretrained(tiny)(**padded).last_hidden_state[:, 0])[:, 0]
    for _ in ("computed", "from the kept states"):
        torch.testing.assert_close(network(list(map(network.tokenize, texts, contexts))), expected, atol=5e-3, rtol=0)


@pytest.mark.parametrize("form", [Bert, BertQ, BertA])
def test_each_form_learns_and_survives_storage(tiny, form):
    model = form(Resources(bert=tiny), QUICK).fit(*simulated(0))
    corpus, labels = simulated(1)
    scores = model.predict(corpus)
    assert evaluate(scores, corpus, labels).pearson > 0.8
    np.testing.assert_allclose(registry.from_bytes(registry.to_bytes(model)).predict(corpus), scores, atol=1e-5)


@pytest.mark.parametrize(("form", "reads"), [(Bert, [False, False]), (BertQ, [True, False]), (BertA, [True, True])])
def test_each_form_reads_only_its_own_context(tiny, form, reads):
    model = form(Resources(bert=tiny), Recipe(None, 1, 1e-3)).fit(*simulated(0))
    usual = model.predict(simulated(1)[0])
    changed = [model.predict(simulated(1, **change)[0]) for change in ({"prompt": "speed"}, {"expert": "speed"})]
    assert [not np.allclose(usual, scores) for scores in changed] == reads


def test_notes_tell_of_a_spent_budget_and_absent_experts(tiny):
    model = BertA(Resources(bert=tiny, fine_tuning_seconds=0), QUICK).fit(*simulated(0, expert=""))
    assert "after 0% of its steps" in model.notes()[-1]
    assert "same as bert_q" in model.notes()[0]


def test_another_architecture_is_refused_by_name(tiny, tmp_path):
    BertTokenizer.from_pretrained(tiny).save_pretrained(tmp_path)
    DistilBertModel(DistilBertConfig(vocab_size=12, dim=8, n_layers=1, n_heads=1)).save_pretrained(tmp_path)
    with pytest.raises(EncoderUnavailable, match="cannot be fine-tuned"):
        Bert(Resources(bert=str(tmp_path))).fit(*simulated(0))
