"""Models of gensim, scikit-learn and tomotopy that are in memory."""

from __future__ import annotations

from typing import Any

import numpy as np

from killick import _core
from killick._core import KillickError
from killick._data import matrices
from killick._interop.imported import learned_prior, with_source, wrap_topics
from killick._text.tokeniser import USUAL_PATTERNS, Tokeniser


def _require(model: Any, kind: str, *attributes: str) -> None:
    if not all(hasattr(model, attribute) for attribute in attributes):
        raise KillickError(f"expected {kind}, not this {type(model).__name__}")


def from_gensim(lda: Any, dictionary: Any) -> _core.Model:
    _require(lda, "a gensim LdaModel", "get_topics", "expElogbeta", "state")
    source = lda.id2word if dictionary is None else dictionary
    # Without a dictionary, gensim names each word by its number.
    words = (
        []
        if type(source).__name__ == "FakeDict"
        else [source.get(i, "---") for i in range(lda.num_terms)]
    )
    model = wrap_topics(lda.get_topics(), [*map(str, words)], learned_prior(lda.alpha))
    tokeniser = Tokeniser.fitting(model.vocabulary, USUAL_PATTERNS) if words else None
    return with_source(model, tokeniser, (), lda.expElogbeta, lda.state.sstats.sum(axis=1))


def _has_own_code(vectorizer: Any) -> bool:
    if vectorizer.tokenizer or vectorizer.preprocessor or callable(vectorizer.strip_accents):
        return True
    # A subclass that overrides one of these is the usual way to add a stemmer.
    methods = "build_analyzer", "build_preprocessor", "build_tokenizer", "transform"
    modules = (getattr(vectorizer, name).__module__ for name in methods)
    return not all(module.startswith("sklearn.") for module in modules)


def _reweights_counts(vectorizer: Any) -> bool:
    settings = "binary", "use_idf", "norm", "sublinear_tf"
    return any(getattr(vectorizer, name, None) for name in settings)


def _tokeniser_of(vectorizer: Any) -> Tokeniser:
    if vectorizer.analyzer != "word" or _has_own_code(vectorizer) or _reweights_counts(vectorizer):
        return Tokeniser(None)
    least, most = vectorizer.ngram_range
    return Tokeniser(
        vectorizer.token_pattern,
        bool(vectorizer.lowercase),
        vectorizer.strip_accents,
        (least, most),
    )


def from_sklearn(lda: Any, vectorizer: Any) -> _core.Model:
    if hasattr(lda, "steps"):
        if len(lda.steps) > 2:
            raise KillickError("a pipeline must be a vectorizer and then the topic model")
        lda, vectorizer = lda[-1], lda[0] if len(lda.steps) == 2 else vectorizer
    _require(lda, "a fitted LatentDirichletAllocation", "components_", "exp_dirichlet_component_")
    words, tokeniser, stop_words = (
        matrices.words_by_column(getattr(lda, "feature_names_in_", None)),
        None,
        [],
    )
    if vectorizer is not None:
        _require(vectorizer, "a fitted CountVectorizer", "vocabulary_", "token_pattern")
        words, tokeniser = (
            matrices.words_by_column(vectorizer.vocabulary_),
            _tokeniser_of(vectorizer),
        )
        stop_words = sorted(vectorizer.get_stop_words() or [])
    model = wrap_topics(lda.components_, words, lda.doc_topic_prior_)
    sizes = (lda.components_ - lda.topic_word_prior_).sum(axis=1)
    return with_source(model, tokeniser, stop_words, lda.exp_dirichlet_component_, sizes)


def from_tomotopy(lda: Any) -> _core.Model:
    _require(lda, "a tomotopy LDAModel", "get_topic_word_dist", "used_vocabs", "alpha")
    if lda.global_step == 0 or np.shape(lda.alpha) != (lda.k,):
        raise KillickError("expected a trained tomotopy model with one alpha for each topic")
    words = [*lda.used_vocabs]
    model = wrap_topics(
        [lda.get_topic_word_dist(topic) for topic in range(lda.k)], words, learned_prior(lda.alpha)
    )
    return with_source(
        model, Tokeniser.fitting(words, USUAL_PATTERNS), sizes=lda.get_count_by_topics()
    )
