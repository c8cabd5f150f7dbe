"""scikit-learn's protocol, and the containers that documents come in."""

import multiprocessing
import pickle
import subprocess
import sys

import killick
import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
import sklearn
from killick import KillickError, TopicModel
from planted import themed_texts
from sklearn.exceptions import NotFittedError
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.utils.estimator_checks import check_estimator

TEXTS = themed_texts(90)


@pytest.mark.filterwarnings("ignore::killick.KillickWarning", "ignore:.*does not inherit")
@pytest.mark.parametrize("k", [1, 2])
def test_scikit_learns_estimator_checks_pass(k):
    results = check_estimator(TopicModel(k), on_skip=None)
    assert sum(result["status"] == "passed" for result in results) > 40


@pytest.mark.filterwarnings("ignore::killick.KillickWarning")
def test_a_grid_search_finds_the_number_of_themes_by_held_out_score():
    search = GridSearchCV(TopicModel(), {"n_components": [1, 2, 3]}, cv=3).fit(TEXTS)
    assert search.best_params_ == {"n_components": 3}


def test_a_pipeline_classifies_and_names_its_columns():
    labels = np.arange(90) % 3
    for steps in ([CountVectorizer(stop_words="english")], []):
        pipeline = make_pipeline(*steps, TopicModel(3), LogisticRegression()).fit(TEXTS, labels)
        assert pipeline.score(themed_texts(90, 1), labels) == 1
        assert pipeline[:-1].get_feature_names_out().tolist() == ["topic_0", "topic_1", "topic_2"]


def test_set_output_gives_frames_and_survives_cloning(themed):
    column = pd.Series(TEXTS, index=range(100, 190))
    frame = sklearn.clone(TopicModel(3).set_output(transform="pandas")).fit_transform(column)
    assert frame.index.equals(column.index)
    assert np.array_equal(frame[["topic_0", "topic_1", "topic_2"]], themed.transform(TEXTS))
    with sklearn.config_context(transform_output="polars"):
        assert themed.transform(TEXTS)["topic_2"].to_list() == frame["topic_2"].tolist()
    with pytest.raises(NotFittedError):
        TopicModel().transform(TEXTS)


@pytest.mark.parametrize(
    "container",
    [
        iter,
        np.array,
        pd.Series,
        pl.Series,
        pa.array,
        lambda texts: pa.chunked_array([texts[:7], texts[7:]]),
        lambda texts: pa.table({"t": texts}),
        lambda texts: pd.DataFrame({"t": texts}),
        lambda texts: pl.DataFrame({"t": texts}),
    ],
)
def test_every_container_gives_the_same_model(themed, container):
    assert np.array_equal(TopicModel(3).fit(container(TEXTS)).components_, themed.components_)
    assert themed.infer(container(["violin", None])).status == ["ok", "empty"]


@pytest.mark.parametrize("container", [list, iter, pd.Series, pl.Series, pa.array])
def test_tokens_stay_as_they_are_given(container):
    tokens = [[], *([f"{word} X!" for word in text[4:-1].split(", ")] + ["the"] for text in TEXTS)]
    model = TopicModel(3).fit(container(tokens))
    assert len(model.vocabulary_) == 24
    assert model.infer([["violin X!", "violin"], []]).tokens.tolist() == [1, 0]


def test_a_model_of_text_treats_tokens_as_text_and_a_mixture_is_refused(themed):
    assert themed.infer([["Violin", "tram,"]]).tokens.tolist() == [2]
    with pytest.raises(KillickError, match="one kind"):
        TopicModel(2).fit(["violin", ["tram"]])


def test_a_pickle_keeps_the_settings_but_not_the_removed_words():
    model = TopicModel(3, stem=True, min_documents=2).fit([*TEXTS, "violin secretname"])
    packed = pickle.dumps(model)
    assert ("secretname", "rare", 1, "") in model.removed_words_
    assert b"secretname" not in packed
    assert pickle.loads(packed).stem
    assert np.array_equal(pickle.loads(packed).transform(["violins"]), model.transform(["violin"]))


@pytest.mark.filterwarnings("ignore:.*fork.*:DeprecationWarning")
@pytest.mark.skipif(sys.platform == "win32", reason="there is no fork")
def test_a_forked_child_can_use_its_parents_model(themed):
    expected = themed.transform(TEXTS, "tli")
    with multiprocessing.get_context("fork").Pool(1) as pool:
        found = pool.apply_async(themed.transform, (TEXTS, "tli")).get(60)
    assert np.array_equal(found, expected)


def test_showing_topics_imports_nothing_heavy(themed, tmp_path):
    themed.save(tmp_path / "model")
    command = [sys.executable, "-X", "importtime", "-m", "killick", "topics", tmp_path / "model"]
    imports = subprocess.run(command, capture_output=True, text=True, check=True).stderr
    assert "click" in imports
    assert "numpy" not in imports


@pytest.mark.skipif(sys.version_info >= (3, 14), reason="gensim does not build there")
def test_a_streamed_gensim_corpus_is_read_as_its_counts(tmp_path):
    from gensim.corpora import MmCorpus
    from gensim.matutils import Sparse2Corpus

    counts, vocabulary = killick.count_words(["", *themed_texts(90)])
    MmCorpus.serialize(str(tmp_path / "corpus.mm"), Sparse2Corpus(counts.T))
    streamed = MmCorpus(str(tmp_path / "corpus.mm"))
    expected = killick.TopicModel(3).fit(counts, vocabulary=vocabulary)
    model = killick.TopicModel(3).fit(streamed, vocabulary=vocabulary)
    assert model.topics() == expected.topics()
    assert (killick.TopicModel(3).fit(streamed).components_ == expected.components_).all()
    assert (model.transform(streamed) == expected.transform(counts)).all()
    assert model.evaluate(iter(streamed)) == expected.evaluate(counts)
    assert model.update(streamed).documents == 91
    with pytest.raises(killick.KillickError, match="column 99, but there are 24 words"):
        model.transform([[(99, 1)]])
