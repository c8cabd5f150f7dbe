"""Pins the quality of default fits on real text: the State of the Union addresses, by paragraph.

The scores are computed here, so that a change to `evaluate` cannot hide a change to the topics.
When a fit gets better, move its pin.
"""

import re

import killick
import numpy as np
import pytest
import scipy.sparse as sp
from killick import demo
from sklearn.feature_extraction.text import CountVectorizer

# Instruction sets round differently, and a near tie between anchors can fall either way.
PERPLEXITY_SLACK = 1.003
COHERENCE_SLACK = 0.003


@pytest.fixture(scope="module")
def texts():
    """Cut here, so that a change to `split_documents` cannot move the held-out rows."""
    paragraphs = []
    for address in demo.addresses()["text"]:
        blocks = re.split(r"\n\s*\n", address.strip())
        paragraphs += blocks if len(blocks) > 1 else address.split("\n")
    return np.array([text.strip() for text in paragraphs if len(text.split()) >= 20], object)


@pytest.fixture(scope="module")
def held_out(texts):
    return np.arange(len(texts)) % 10 == 0


def perplexity(topics, counts):
    """Of a random half of each document's tokens, with proportions fitted to the other half."""
    known = topics.sum(axis=0) > 0
    topics, counts = topics[:, known].T, counts[:, known].tocoo()
    given = np.random.default_rng(0).binomial(counts.data.astype(int), 0.5)
    scored = counts.data - given
    shares = np.ones((counts.shape[0], topics.shape[1]))
    for _ in range(20):
        mixed = np.einsum("ek,ek->e", shares[counts.row], topics[counts.col])
        ratios = sp.coo_array((given / mixed, (counts.row, counts.col)), counts.shape)
        shares = shares * (ratios @ topics) + 2 / topics.shape[1]
    shares /= shares.sum(axis=1, keepdims=True)
    chances = np.einsum("ek,ek->e", shares[counts.row], topics[counts.col])
    return np.exp(-scored @ np.log(chances) / scored.sum())


def coherence(topics, counts):
    """The mean normalised pointwise mutual information of each topic's ten likeliest words."""
    present, pairs, scores = (counts > 0).astype(float).tocsc(), np.triu_indices(10, 1), []
    for words in np.argsort(-topics)[:, :10]:
        joint = (present[:, words].T @ present[:, words]).toarray() / counts.shape[0] + 1e-12
        apart = np.outer(joint.diagonal(), joint.diagonal())
        scores.append((np.log(joint / apart) / -np.log(joint))[pairs].mean())
    return np.mean(scores)


@pytest.mark.parametrize(
    ("k", "pinned_perplexity", "pinned_coherence"),
    [(10, 2102.8, 0.1525), (20, 1914.3, 0.1972), (100, 1694.7, 0.2063)],
)
def test_topics_of_fixed_counts(texts, held_out, k, pinned_perplexity, pinned_coherence):
    words = CountVectorizer(stop_words="english", min_df=5, token_pattern="[a-z]{3,}")
    counts = words.fit_transform(texts)
    topics = killick.TopicModel(k).fit(counts[~held_out]).components_
    assert perplexity(topics, counts[held_out]) <= PERPLEXITY_SLACK * pinned_perplexity
    assert coherence(topics, counts) >= pinned_coherence - COHERENCE_SLACK


def test_topics_of_raw_text(texts):
    """The vocabulary is killick's own here, so perplexity is relative to word frequencies.

    A few words more or less move one fit's coherence by about 0.005. So ten fits are averaged, and
    may fall short of the mean of many by under three standard errors.
    """
    gains, coherences = [], []
    for tenth in range(10):
        held_out = np.arange(len(texts)) % 10 == tenth
        model = killick.TopicModel(20).fit(texts[~held_out])
        words = CountVectorizer(vocabulary=model.vocabulary_, token_pattern=r"\w+(?:-\w+)*")
        counts = words.transform(texts)
        topics, unseen = model.components_, counts[held_out]
        gains.append(perplexity(topics, unseen) / perplexity(model.shares_[None] @ topics, unseen))
        coherences.append(coherence(topics, counts))
    assert np.mean(gains) <= PERPLEXITY_SLACK * 0.6069
    assert np.mean(coherences) >= 0.1905 - 0.005
