"""Frames in and out, tables and figures, and the example notebooks."""

import io
import pickle
from pathlib import Path

import killick
import nbformat
import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from killick import KillickError, TopicModel
from killick._analysis import collection, structure
from nbclient import NotebookClient
from planted import nested_texts, themed_texts

TEXTS = [*themed_texts(59), None]
EXAMPLES = Path(__file__).parents[2] / "examples"


@pytest.mark.parametrize("dtype", [object, "string", "category"])
def test_each_row_gets_its_own_label(themed, dtype):
    frame = pd.DataFrame({"said": pd.Series(TEXTS, dtype=dtype), "status": range(60)})
    frame = frame.set_axis(np.arange(60) // 4).sample(frac=1, random_state=0)
    frame = frame[frame.status != 7]
    before, found = frame.copy(), themed.annotate(frame, text="said")
    assert frame.equals(before)
    assert found[["said", "status"]].equals(before)
    expected = [themed.label([TEXTS[row]])[0] for row in frame.status]
    assert [*found.theme] == [label.theme for label in expected]
    assert [*found.killick_status] == [label.status for label in expected]
    assert themed.label(frame.said).to_frame().theme.index.equals(frame.index)
    assert [*themed.annotate(frame[:0], "said")] == [*found]


@pytest.mark.parametrize(
    "make",
    [
        pl.DataFrame,
        lambda columns: pl.DataFrame(columns).cast(pl.Categorical),
        pa.table,
        pa.RecordBatch.from_pydict,
        lambda columns: pa.table({"text": pa.array(columns["text"]).dictionary_encode()}),
    ],
)
def test_the_frame_keeps_its_kind(themed, make):
    frame = make({"text": TEXTS})
    found = themed.annotate(frame)
    assert type(found) is type(frame)
    assert frame.shape == (60, 1)
    assert [*map(str, pl.DataFrame(found)["theme"])] == [one.theme for one in themed.label(TEXTS)]
    assert pl.DataFrame(found)["share"][-1] is None


def test_what_is_no_frame_is_refused(themed):
    with pytest.raises(KillickError, match="`label` takes the texts"):
        themed.annotate(TEXTS)
    with pytest.raises(KillickError, match="text=; there are a"):
        themed.annotate(pd.DataFrame({"a": TEXTS}))


def test_tables_and_figures():
    texts, leaves = nested_texts(documents=600)
    frame = pd.DataFrame({"text": texts, "side": leaves % 2, "year": 1990 + np.arange(600) % 20})
    model = TopicModel(9, n_parents=3).fit(texts).rename(0, "<b>$1 \\frac{$")
    drawable = [
        model.effects(frame, text="text", by="side"),
        model.trends(frame, text="text", date="year"),
        model.regress(frame, "side", text="text"),
        model.wording(frame, 0, text="text", by=np.arange(600) % 2),
        model.markers(texts),
        killick.choose_k(texts, [3, 9]),
    ]
    sizes = [
        (model.topics(), 9),
        (model.label(texts), 600),
        (model.infer(texts, confidence=0.9), 600),
        (model.examples(texts, 0), 5),
        (model.stability(texts, 2), 9),
        (model.diagnose(), 9),
        (pickle.loads(pickle.dumps(model)).update(texts), 9),
        *((result, len(getattr(result, "rows", [3, 9]))) for result in drawable),
    ]
    for result, size in sizes:
        assert len(result.to_frame()) == size
        assert "<table" in result._repr_html_()
        assert "<b>" not in result._repr_html_()
    assert pickle.loads(pickle.dumps(model.topics())) == model.topics()
    parents = model.parent_level()
    assert [*parents.infer(texts).to_frame()][2:] == [f"topic_{id_}" for id_ in parents.topic_ids_]

    figures = [model.plot_topics([0, 1]), model.plot_map(), model.plot_levels()]
    for figure in [*figures, model.plot_structure(frame, "side", text="text"), drawable[0].plot()]:
        drawn = io.StringIO()
        figure.savefig(drawn, format="svg")
        assert "&lt;b&gt;$1 \\frac{$" in drawn.getvalue()
    assert all(result.plot().axes for result in drawable)


def test_the_structure_plot_keeps_each_group_s_shares():
    shares = np.random.default_rng(0).dirichlet(np.full(23, 0.1), 1000)
    groups = np.array(["10", "9", "", "9"] * 250)
    documents = collection.gather(["text"] * 1000, by=groups)
    found = structure.of_proportions(
        documents, shares, np.ones(1000, bool), [*map(str, range(23))], 90
    )
    assert found.groups == [("9", 0, 500), ("10", 500, 750), ("(none)", 750, 1000)]
    assert found.bars.sum(1) == pytest.approx(1)
    assert len(found.bars) <= 90
    weights = np.diff(found.edges) * (found.edges[1:] <= 500)
    drawn = [*map(int, found.names[:-1])]
    assert (weights @ found.bars)[:-1] == pytest.approx(shares[groups == "9"].sum(0)[drawn])


def executed(notebook, folder):
    NotebookClient(notebook, resources={"metadata": {"path": folder}}).execute()
    return [output for cell in notebook.cells for output in cell.get("outputs", ())]


@pytest.mark.filterwarnings("ignore::DeprecationWarning", "ignore::ResourceWarning")
@pytest.mark.parametrize("name", ["speeches", "cells"])
def test_an_example_notebook_runs_and_shows_its_results(name, tmp_path):
    outputs = executed(nbformat.read(EXAMPLES / f"{name}.ipynb", 4), tmp_path)
    assert [output.text for output in outputs if output.get("name") == "stderr"] == []
    assert sum("image/png" in output.get("data", ()) for output in outputs) >= 3
    assert sum("<table" in output.get("data", {}).get("text/html", "") for output in outputs) >= 2


def test_progress_shows_in_a_long_cell_and_then_goes(monkeypatch):
    from IPython import display
    from killick._base import notebook_progress

    shown, ends = [], []
    line = type("Line", (), {"update": lambda _, data, raw: shown.append(data["text/plain"])})()
    monkeypatch.setattr(display, "display", lambda data, raw, **_: line.update(data, raw) or line)
    events = type("Events", (), {"register": lambda _, _name, call: ends.append(call)})()
    progress = notebook_progress.CellProgress(type("Shell", (), {"events": events}))
    progress("counting", 0.1)
    progress._due = 0
    progress("refining", 0.5)
    ends[0](None)
    assert shown == ["refining 50%", ""]
