"""The options of a fit are checked, saved and shown by one table, and the plan is recorded."""

from pathlib import Path

import killick
import numpy as np
import pytest
from killick import KillickError, TopicModel

PLANTED = killick.simulate(killick.planted_model(4, 120), documents=900, length=50).counts


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"tolerance": 2}, "tolerance must be a number from 0 to 1, not 2"),
        ({"tolerance": float("nan")}, "tolerance must be a number"),
        ({"tolerance": "0.1"}, "tolerance must be a number"),
        ({"max_passes": 0}, "max_passes must be a whole number"),
        ({"max_passes": True}, "max_passes must be a whole number"),
        ({"max_passes": 10**30}, "max_passes must be a whole number"),
        ({"max_passes": None}, "max_passes must be a whole number"),
        ({"n_components": None}, "the number of topics must be a whole number"),
        ({"folds_per_round": 3}, "1, 2 or 4"),
        ({"refine": "no"}, "refine must be true or false"),
        ({"tuning": {"momentum": -1}}, "momentum must be a number from 0 to 1"),
        ({"tuning": {"inertia": 1}}, "no number named inertia"),
        ({"tuning": 0.5}, "tuning must be a dict"),
    ],
)
def test_a_bad_option_is_refused_before_any_document_is_read(settings, message):
    texts = iter(["first text", "second text"])
    with pytest.raises(KillickError, match=message):
        TopicModel(**settings).fit(texts)
    assert next(texts) == "first text"


def test_numpy_scalars_count_as_numbers():
    given = {"refine": np.False_, "max_passes": np.int32(7), "tolerance": np.float32(0.5)}
    saved = TopicModel(np.int64(4), **given).fit(PLANTED)._model.options().keywords()
    assert (saved["refine"], saved["max_passes"], saved["tolerance"]) == (False, 7, 0.5)


def test_the_tuning_steers_the_fit_and_comes_back_from_the_file(tmp_path):
    tuning = {"clear_gap": 0.0, "background_epochs": 2}
    tuned = TopicModel(4, tuning=tuning).fit(PLANTED)
    plain = TopicModel(4).fit(PLANTED)
    assert plain.diagnostics_["plan"]["clear_gap"]
    assert not plain.diagnostics_["plan"]["tries_background"]
    assert tuned.diagnostics_["plan"]["tries_background"]
    assert not np.array_equal(tuned.components_, plain.components_)

    tuned.save(tmp_path / "model")
    loaded = killick.load(tmp_path / "model")
    assert loaded.tuning == tuning
    assert loaded.diagnostics_["plan"] == tuned.diagnostics_["plan"]
    assert np.array_equal(loaded.fit(PLANTED).components_, tuned.components_)


def test_the_options_of_format_3_are_migrated():
    loaded = killick.load(Path(__file__).parents[1] / "data/released/model-3.killick")
    assert (loaded.tolerance, loaded.max_passes, loaded.recovery) == (0.02, 50, "simplex")
    assert loaded.tuning is None
    assert loaded.diagnostics_["plan"] is None
