"""`killick simulate`, `killick diagnose`, and the options of `killick infer`."""

import io
import json

import killick
import numpy as np
import pandas as pd
import pytest
import scipy.sparse as sp
from planted import match


@pytest.fixture
def drawn(run, tmp_path):
    run("simulate", "-k", 4, "--words", 80, "--documents", 30, "--length", 900, "-o", "drawn")
    folder = tmp_path / "drawn"
    return killick.load(folder / "model.killick"), sp.load_npz(folder / "counts.npz")


def infer(run, *options, **settings):
    return run("infer", "drawn/model.killick", "drawn/counts.npz", *options, **settings)


def table_of(result):
    return pd.read_csv(io.StringIO(result.stdout), keep_default_na=False)


def test_a_simulated_folder_holds_what_python_draws_and_can_be_fitted(run, tmp_path):
    run("simulate", "-k", 4, "--words", 80, "--proportions", "single", "--seed", 3, "-o", "out")
    model = killick.planted_model(4, 80, seed=3)
    expected = killick.simulate(model, proportions="single", seed=3)
    assert (sp.load_npz(tmp_path / "out/counts.npz") != expected.counts).nnz == 0
    truth = pd.read_csv(tmp_path / "out/proportions.csv").filter(like="topic_")
    assert np.array_equal(truth, expected.proportions)
    run("fit", "out/counts.npz", "--vocab", "out/vocab.txt", "-k", 4, "-o", "fitted")
    assert match(model.components_, killick.load(tmp_path / "fitted").components_)[1] < 0.05
    run("simulate", "fitted", "--documents", 7, "-o", "again")
    assert sp.load_npz(tmp_path / "again/counts.npz").shape == (7, 80)


def test_simulate_overwrites_nothing_and_leaves_nothing_when_it_fails(run, tmp_path):
    run("simulate", "--length", 0, "-o", ".", ok=False)
    assert not [*tmp_path.iterdir()]
    run("simulate", "--hard", "-k", 3, "--documents", 2, "-o", ".")
    before = (tmp_path / "model.killick").read_bytes()
    assert "not empty" in run("simulate", "-o", ".", ok=False).stderr
    assert "not both" in run("simulate", "model.killick", "-k", 2, "-o", "x", ok=False).stderr
    assert (tmp_path / "model.killick").read_bytes() == before


@pytest.mark.parametrize(
    ("options", "settings"),
    [
        (
            ["tli", "--threshold", "theorem", "--no-normalise"],
            {"threshold": "theorem", "normalise": False},
        ),
        (["tli-mle", "--top", 2, "--delta", 0.1], {"top": 2, "delta": 0.1}),
        (["gibbs", "--seed", 5, "--samples", 9], {"seed": 5, "samples": 9}),
    ],
)
def test_infer_passes_a_methods_options_on(run, drawn, options, settings):
    model, counts = drawn
    found = table_of(infer(run, "--method", *options)).filter(like="topic_").to_numpy()
    assert found == pytest.approx(model.transform(counts, options[0], **settings), abs=1e-7)


def test_infer_writes_intervals_and_errors_and_states_their_assumptions(run, drawn):
    model, counts = drawn
    result = infer(run, "--bounds", "--standard-errors")
    table, expected = table_of(result), model.infer(counts, confidence=0.95, standard_errors=True)
    for prefix, block in (
        ("low", expected.low),
        ("high", expected.high),
        ("se", expected.standard_errors),
    ):
        assert table.filter(regex=f"^{prefix}_").to_numpy() == pytest.approx(block, abs=1e-7)
    certain = [[f"topic_{j}" for j in np.flatnonzero(row)] for row in expected.certain]
    assert table["certain"].str.split().tolist() == certain
    assert all(certain)
    assert "allow for words that repeat" in result.stderr
    assert "They assume that a document's words are independent draws" in result.stderr


def test_infer_gives_the_theorems_bound_by_name(run, drawn, tmp_path):
    model, counts = drawn
    sp.save_npz(tmp_path / "drawn/counts.npz", 50 * counts)
    result = infer(run, "--bound", "theorem")
    low = table_of(result).filter(regex="^low_").to_numpy()
    expected = model.infer(50 * counts, confidence=0.95, bound="theorem")
    assert low == pytest.approx(expected.low, abs=1e-7)
    assert low.sum() > model.bounds(50 * counts)[0].sum()
    assert f"{expected.misfit.sum()} rows plainly are no such draws" in result.stderr


def test_infer_warns_in_one_line_when_a_solver_runs_out(run, drawn):
    result = infer(run, "--method", "map", "--max-iterations", 1)
    assert "\nwarning: 30 documents did not pass" in result.stderr
    assert table_of(result)["converged"].tolist() == [False] * 30


def test_diagnose_prints_its_figures_and_stores_the_inverse(run, tmp_path, themed):
    themed.save(tmp_path / "model")
    expected = themed.diagnose(accuracy=0.2)
    printed = " ".join(run("diagnose", "model", "--accuracy", 0.2, "-o", "model").stdout.split())
    assert f"needs {expected.guaranteed_words:,.0f} known words" in printed
    assert f"imbalance {expected.imbalance:.3g}" in printed
    assert expected.topics[0].name in printed
    assert b"inverse_upper" in (tmp_path / "model").read_bytes()
    found = json.loads(run("diagnose", "model", "--json").stdout)
    assert found["condition"] == [*expected.condition]


def test_diagnose_names_duplicates(run, tmp_path):
    topics = [[3, 2, 1, 0], [0, 1, 2, 3], [3, 2, 1, 0]]
    killick.TopicModel.from_topics(topics, ["a", "b", "c", "d"]).save(tmp_path / "model")
    assert "topics 0 (a b c) and 2 (a b c #2)" in run("diagnose", "model", ok=False).stderr
    assert "No length guarantees" in run("diagnose", "model", "--delta", 0.5).stdout
    assert json.loads(run("diagnose", "model", "--delta", 0.5, "--json").stdout)["kappa"] is None
