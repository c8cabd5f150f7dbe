"""Each kind of container reaches the engine, and its faults are named in its own terms."""

import gc
import re
import weakref

import killick
import numpy as np
import pandas as pd
import pytest
from killick import KillickError, TopicModel, _core
from planted import themed_texts

pytestmark = pytest.mark.filterwarnings("ignore::killick.KillickWarning")

TEXTS = themed_texts(60)
COUNTS, WORDS = killick.count_words(TEXTS)
FOR_SCIKIT_LEARN = "Reshape your data|feature"


@pytest.mark.parametrize(
    "data",
    [
        [*TEXTS, 7],
        pd.Series([*TEXTS, 7.5]),
        pd.DataFrame({"id": range(60), "text": TEXTS}),
        np.array([TEXTS, TEXTS]).T,
        np.array(TEXTS[0]),
        [*enumerate(TEXTS)],
    ],
)
def test_text_in_the_wrong_shape_is_not_told_of_features(themed, data):
    for use in (TopicModel(2).fit, themed.transform, themed.evaluate):
        with pytest.raises(KillickError) as error:
            use(data)
        assert not re.search(FOR_SCIKIT_LEARN, str(error.value))


def test_nor_is_text_for_a_model_without_words_or_a_corpus_of_one_word(tmp_path):
    with pytest.raises(KillickError, match=r"fit it again with a vocabulary$"):
        TopicModel(3).fit(COUNTS).transform(TEXTS)
    corpus = killick.write_corpus(["apple apple"] * 3, tmp_path / "one")
    with pytest.raises(KillickError, match=r"there is only one$"):
        TopicModel(1).fit(corpus)
    with pytest.raises(KillickError, match="1 columns, but the model has"):
        TopicModel(3).fit(COUNTS).transform(corpus)


def test_one_row_of_counts_is_told_to_be_a_matrix(themed):
    with pytest.raises(KillickError, match="Reshape your data"):
        themed.transform(COUNTS.toarray()[0])
    assert themed.infer(np.array([np.nan])).status == ["empty"]


def test_a_series_of_matrices_is_read_as_their_rows():
    model = TopicModel(3).fit(COUNTS, vocabulary=WORDS)
    parts = [COUNTS[:20], COUNTS[20:]]
    np.testing.assert_array_equal(model.transform(parts), model.transform(COUNTS))
    assert model.evaluate(iter(parts)) == model.evaluate(COUNTS)


def test_a_models_words_are_prepared_once_and_go_with_it(monkeypatch):
    model, made, make = TopicModel(3).fit(TEXTS), [], _core.Vectorizer
    monkeypatch.setattr(_core, "Vectorizer", lambda core: made.append(1) or make(core))
    assert model.infer(["apple"]).tokens == model.infer(["pear"]).tokens == 1
    assert len(made) == 1
    old = weakref.ref(model._model)
    model.update([f"{text} quince" for text in TEXTS[::3]])
    assert model.infer(["quince"]).tokens == 1
    gc.collect()
    assert old() is None
