import json
import multiprocessing
import pickle
import sys
import zlib
from pathlib import Path

import killick
import numpy as np
import pandas as pd
import pytest
import scipy.sparse as sp
from killick import KillickError, KillickWarning, TopicModel
from planted import THEMES, draw, planted_topics, themed_texts
from safetensors import safe_open

COUNTS, _ = draw(planted_topics(3, 40, 0.1), "dirichlet", 200, 30)


@pytest.mark.parametrize("documents", [20, 90])
def test_finds_the_themes_of_a_few_texts(documents):
    model = TopicModel(3).fit(themed_texts(documents))
    assert sorted(sorted(topic.words) for topic in model.topics(8)) == sorted(map(sorted, THEMES))
    assert all(topic.anchor in topic.words for topic in model.topics(8))


def test_attributes_agree_with_each_other(themed):
    assert themed.components_.shape == (3, len(themed.vocabulary_)) == (3, 24)
    assert themed.components_.sum(axis=1) == pytest.approx(1, abs=1e-12)
    assert themed.topic_cooccurrence_ == pytest.approx(np.eye(3) / 3, abs=0.02)
    assert themed.topic_cooccurrence_.sum() == pytest.approx(1)
    assert [themed.vocabulary_[a] for a in themed.anchors_] == [t.anchor for t in themed.topics()]
    assert themed.diagnostics_["imbalance"] == pytest.approx(1, abs=0.01)
    assert themed.diagnostics_["cooccurrence_condition"] == pytest.approx(1, abs=0.1)


def test_every_document_keeps_its_row(themed):
    texts = ["apple pear", "", " \n", None, float("nan"), "the and of", "zebra", "drum"]
    result = themed.infer(texts)
    assert result.status == ["ok", *["empty"] * 4, *["no_known_words"] * 2, "ok"]
    assert list(result.tokens) == [2, 0, 0, 0, 0, 0, 0, 1]
    assert result.proportions.sum(axis=1) == pytest.approx(1, abs=1e-12)
    assert (result.proportions[1:7] == themed.shares_).all()
    for text, row in zip(texts, result.proportions, strict=True):
        assert np.array_equal(themed.transform([text])[0], row)
    assert themed.transform([]).shape == (0, 3)


def test_text_and_its_counts_give_the_same_model(themed):
    texts = themed_texts(90)
    counts, vocabulary = killick.count_words(iter(texts))
    by_column = {word: column for column, word in sorted(enumerate(vocabulary), reverse=True)}
    model = TopicModel(3)
    assert np.array_equal(
        model.fit_transform(counts, vocabulary=by_column), themed.transform(texts)
    )
    assert [topic.words for topic in model.topics()] == [topic.words for topic in themed.topics()]
    assert np.array_equal(model.transform(texts), model.transform(counts))


@pytest.mark.parametrize(
    "convert",
    [
        sp.csc_matrix,
        sp.coo_array,
        sp.lil_matrix,
        lambda m: m.toarray().astype(np.uint8),
        lambda m: m.toarray().tolist(),
    ],
)
def test_any_matrix_format_gives_the_same_model(convert):
    expected = TopicModel(3).fit(COUNTS).components_
    assert np.array_equal(TopicModel(3).fit(convert(COUNTS)).components_, expected)


def test_one_topic_is_the_word_frequencies():
    model = TopicModel(1).fit(COUNTS)
    assert model.components_[0] == pytest.approx(COUNTS.sum(axis=0) / COUNTS.sum(), abs=1e-4)
    assert (model.transform(COUNTS) == 1).all()


@pytest.mark.parametrize(
    ("settings", "data", "message"),
    [
        ({}, [], "no documents"),
        ({}, np.zeros((0, 5)), "no documents"),
        ({}, ["the", "and of"], "no words are left"),
        ({}, np.eye(5), "two or more words"),
        ({}, 5 * np.eye(5), "no two different words"),
        ({}, "one text", r"pass \[text\]"),
        ({}, ["fine", 7], "document 1 is of type int"),
        ({}, [[1, 2], [3]], "one string or list of tokens"),
        ({}, [[1, 2], [3, -1]], "row 1, column 1 is -1"),
        ({}, [[1, np.nan]], "is nan"),
        ({}, [[1, 1e300]], "is inf"),
        ({"n_components": 0}, COUNTS, "from 1 to 5000"),
        ({"n_components": 2.5}, COUNTS, "whole number"),
        ({"n_components": 500}, COUNTS, r"at most \d+ topics, not 500"),
        ({"n_jobs": 0}, COUNTS, "n_jobs"),
        ({"recovery": "magic"}, COUNTS, "'simplex' or 'algebraic'"),
        ({"stop_words": "klingon"}, ["a b"], "english"),
    ],
)
def test_bad_input_is_named(settings, data, message):
    with pytest.raises(KillickError, match=message):
        TopicModel(**{"n_components": 2} | settings).fit(data)


@pytest.mark.filterwarnings("ignore::killick.KillickWarning")
def test_the_most_topics_that_an_error_offers_can_be_had():
    with pytest.raises(KillickError) as error:
        TopicModel(39).fit(COUNTS)
    most = int(str(error.value).split("at most ")[1].split()[0])
    assert TopicModel(most).fit(COUNTS).components_.shape == (most, 40)
    with pytest.raises(KillickError, match=f"at most {most} topics"):
        TopicModel(most + 1).fit(COUNTS)


def test_misuse_of_a_model_is_named():
    with pytest.raises(KillickError, match="call fit first"):
        TopicModel(2).transform(COUNTS)
    model = TopicModel(3).fit(COUNTS)
    with pytest.raises(KillickError, match="39 features, but TopicModel is expecting 40"):
        model.transform(COUNTS[:, :39])
    with pytest.raises(KillickError, match="cannot read text"):
        model.transform(["apple"])
    with pytest.raises(KillickError, match="2 words, but there are 40"):
        model.fit(COUNTS, vocabulary=["a", "b"])
    assert model.components_.shape == (3, 40)


def test_a_fit_that_runs_out_of_passes_says_so():
    with pytest.warns(KillickWarning, match="still changing"):
        model = TopicModel(3, max_passes=1, tolerance=1e-6).fit(COUNTS)
    assert not model.diagnostics_["converged"]


def test_topics_from_elsewhere():
    model = TopicModel.from_topics([[3, 1, 0, 0], [0, 0, 1e300, 0]], ["aa", "bb", "cc", "dd"], 0.5)
    assert model.components_ == pytest.approx(np.array([[0.75, 0.25, 0, 0], [0, 0, 1, 0]]))
    result = model.infer(["aa bb aa cc dd", "dd"])
    assert result.proportions[0] == pytest.approx([3.5 / 5, 1.5 / 5], abs=1e-6)
    assert result.status == ["ok", "no_known_words"]
    for bad in ([[1, -1]], [[0, 0]], [[1, np.inf]], [1, 2]):
        with pytest.raises(KillickError):
            TopicModel.from_topics(bad)


def test_evaluation_matches_values_worked_by_hand():
    model = TopicModel.from_topics([[2, 2, 0, 0], [0, 0, 2, 2]], ["aa", "bb", "cc", "dd"], 1e-4)
    texts = ["aa bb " * 30, "aa bb " * 31, "aa " * 50, "cc " * 40]
    scores = model.evaluate(texts, top=2)
    assert (scores.perplexity, scores.unigram_perplexity) == pytest.approx((2, 4), rel=1e-4)
    assert scores.topic_coherence == pytest.approx([np.log(0.5 / (0.75 * 0.5)) / np.log(2), -1])
    assert (scores.diversity, scores.absent_words) == (1, ["dd"])


def test_a_test_set_twice_over_has_the_same_perplexity(themed):
    texts = themed_texts(30, seed=1)
    assert themed.evaluate(texts * 2).perplexity == pytest.approx(themed.evaluate(texts).perplexity)


def test_saving_and_pickling_keep_everything(themed, tmp_path):
    themed.save(tmp_path / "m")
    for copy in (killick.load(tmp_path / "m"), pickle.loads(pickle.dumps(themed))):
        assert copy.topics() == themed.topics()
        assert copy.diagnostics_ == themed.diagnostics_
        assert np.array_equal(copy.transform(themed_texts(5)), themed.transform(themed_texts(5)))


def test_stock_libraries_read_the_file_as_documented(themed, tmp_path):
    themed.save(tmp_path / "m")
    with safe_open(tmp_path / "m", "numpy") as file:
        field = {
            name: json.loads(text) for name, text in file.metadata().items() if name != "content"
        }
        topics, shares = file.get_tensor("topics"), file.get_tensor("shares")
        assert file.get_tensor("checksum") == zlib.crc32((tmp_path / "m").read_bytes()[:-4])
    assert field["vocabulary"] == themed.vocabulary_
    assert pytest.approx(themed.components_) == topics.T
    expected = topics * (field["tokens"] * shares + field["smoothing"] * 24) - field["smoothing"]
    counts, _ = killick.count_words(themed_texts(90))
    assert expected.sum(axis=1) == pytest.approx(np.ravel(counts.sum(axis=0)), rel=1e-4)


def test_a_file_of_format_version_3_opens_whole():
    """With a theme and one edit of each kind, as version 3 saved them. Never write it again."""
    stored = killick.load(Path(__file__).parents[1] / "data/version-3.killick")
    labels = stored.label(["apple", "harp cello", "bus tram"])
    assert [label.theme for label in labels] == ["Fruit", "Music", "Unassigned"]
    assert labels[2].status == "dropped_topic"
    assert [edit.split()[0] for edit in stored._model.edits] == ["merged", "dropped", "renamed"]
    assert [*stored._model.seeds.values()] == [[stored.vocabulary_.index("apple")]]


def fitted_components(_):
    return TopicModel(3, n_jobs=2).fit(COUNTS).components_


@pytest.mark.filterwarnings("ignore::DeprecationWarning")
@pytest.mark.skipif(sys.platform == "win32", reason="there is no fork")
def test_works_after_a_fork():
    expected = fitted_components(0)
    with multiprocessing.get_context("fork").Pool(1) as pool:
        assert np.array_equal(pool.apply_async(fitted_components, [0]).get(60), expected)


def test_a_data_frames_columns_are_the_words():
    frame = pd.DataFrame(COUNTS.toarray(), columns=[f"Gene{i}" for i in range(40)]).astype("Int64")
    model = TopicModel(3).fit(frame)
    assert model.vocabulary_ == list(frame.columns)
    assert np.array_equal(model.transform(frame), model.transform(COUNTS))
    assert model.infer(pd.Series(["Gene1 gene2", None], dtype="string")).status == ["ok", "empty"]
    with pytest.raises(KillickError, match="in that order"):
        model.transform(frame[frame.columns[::-1]])
    with pytest.raises(KillickError, match="text column alone"):
        model.transform(pd.DataFrame({"id": [1], "text": ["a b"]}))


def test_what_a_model_hands_out_cannot_change_it(themed):
    before = themed.label(["apple pear plum"])
    with pytest.raises(TypeError, match="work on a copy"):
        themed.vocabulary_.sort()
    with pytest.raises(ValueError, match="read-only"):
        themed.components_[0] = 0
    for copied in (
        themed.topic_names_,
        themed.topic_ids_,
        pickle.loads(pickle.dumps(themed.vocabulary_)),
    ):
        copied.reverse()
    assert themed.label(["apple pear plum"]) == before


def test_a_container_that_is_no_array_is_refused_before_it_is_read():
    class Annotated:
        shape = (1000, 1000)

        def __len__(self):
            return 1000

        def __getitem__(self, row):
            raise AssertionError("it was read")

    with pytest.raises(killick.KillickError, match="not a Annotated"):
        killick.TopicModel(2).fit(Annotated())


def test_a_stream_that_has_a_length_loses_no_document(themed):
    class ProgressBar:
        texts = iter(themed_texts(5))

        def __len__(self):
            return 5

        def __iter__(self):
            yield from self.texts

    assert (themed.transform(ProgressBar()) == themed.transform(themed_texts(5))).all()


def test_a_loaded_model_refits_as_it_was_fitted(tmp_path):
    settings = {
        "themes": {"Fruit": ["apple", "pear"]},
        "recovery": "algebraic",
        "tolerance": 0.0123456789,
        "max_passes": 40,
        "folds_per_round": 2,
        "stem": True,
        "min_documents": 2,
    }
    texts = themed_texts(90)
    TopicModel(3, extra_stop_words=["Plum"], **settings).fit(texts).save(tmp_path / "first")
    loaded = killick.load(tmp_path / "first")
    assert {name: loaded.get_params()[name] for name in settings} == settings
    loaded.fit(texts).save(tmp_path / "second")
    assert (tmp_path / "second").read_bytes() == (tmp_path / "first").read_bytes()


def test_a_pickle_does_not_show_the_users_stop_words():
    model = TopicModel(3, extra_stop_words=["Zorblat"])
    assert b"zorblat" not in pickle.dumps(model).lower()
    assert b"zorblat" not in pickle.dumps(model.fit(themed_texts(90))).lower()
    texts = [text + " zorblat" * (i % 3) for i, text in enumerate(themed_texts(90))]
    assert "zorblat" not in pickle.loads(pickle.dumps(model)).fit(texts).vocabulary_


@pytest.mark.parametrize(
    "settings",
    [{"stem": True}, {"max_words": 20}, {"language": "en"}, {"extra_stop_words": ["Plum"]}],
)
def test_a_setting_for_text_is_refused_with_counts_that_did_not_follow_it(settings, tmp_path):
    texts = themed_texts(90)
    for counts in (COUNTS, killick.write_corpus(texts, tmp_path / "plain")):
        with pytest.raises(killick.KillickError, match=f"{next(iter(settings))} is for text"):
            TopicModel(3, **settings).fit(counts)
    followed = killick.write_corpus(texts, tmp_path / "followed", **settings)
    expected = TopicModel(3, **settings).fit(texts).topics()
    assert TopicModel(3, **settings).fit(followed).topics() == expected
