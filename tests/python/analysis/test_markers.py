import numpy as np
import pytest
from killick import KillickError, TopicModel
from planted import THEMES, match, themed_texts
from simulated_cells import MARKERS_EACH, cells


@pytest.mark.parametrize(("dispersion", "mixing"), [(0.01, 0.05), (0.5, 0.2), (1, 0.05), (0.5, 1)])
def test_false_discoveries_power_and_coverage(dispersion, mixing):
    false, covered = [], []
    for seed in range(6):
        adata, truth = cells(dispersion=dispersion, mixing=mixing, seed=seed)
        model = TopicModel(4).fit(adata)
        order, _ = match(truth, model.components_)
        frame = model.markers(adata).to_frame()
        assert (frame.low < frame.high).all()
        is_null, found = frame.column >= 4 * MARKERS_EACH, frame.q < 0.05
        false.append(np.mean(is_null[found]))
        covered.append(np.mean(((frame.low <= 0) & (frame.high >= 0))[is_null]))
        own = frame[~is_null & (frame.topic == order[np.minimum(frame.column // MARKERS_EACH, 3)])]
        assert np.mean((own.q < 0.05) & (own.log_ratio > 0)) > 0.95
    assert np.mean(false) <= 0.05
    assert np.mean(covered) >= 0.94


def test_the_ratios_are_those_of_the_true_topics():
    adata, truth = cells(3000, dispersion=0.1)
    frame = TopicModel.from_topics(truth, alpha=0.2).markers(adata).to_frame()
    own = frame[frame.topic == frame.column // MARKERS_EACH]
    assert np.exp(own.log_ratio.median()) == pytest.approx(8, rel=0.15)
    assert np.mean((own.low < np.log(8)) & (own.high > np.log(8))) > 0.9


def test_words_are_markers_too(themed, tmp_path, run):
    texts = themed_texts(300)
    markers = themed.markers(texts)
    found = [{row.word for row in markers.top(20) if row.topic == id_} for id_ in themed.topic_ids_]
    assert sorted(map(sorted, found)) == sorted(map(sorted, THEMES))
    assert all(row.low <= row.log_ratio <= row.high and row.p <= row.q for row in markers.rows)
    assert themed.markers(texts * 3).rows == markers.rows
    assert themed.markers(texts, topics=[1]).rows == [row for row in markers.rows if row.topic == 1]
    with pytest.raises(KillickError, match="more than two documents"):
        themed.markers(texts[:4])

    themed.save(tmp_path / "m")
    (tmp_path / "t.txt").write_text("\n".join(texts))
    assert "violin" in run("markers", "m", "t.txt").stdout
    for _ in range(2):
        run("markers", "m", "t.txt", "-o", "a.csv", "-o", "a.svg", "-o", "a.tex")
    assert len((tmp_path / "a.csv").read_text().splitlines()) == 1 + len(markers.rows)


def test_threads_change_nothing():
    adata, _ = cells()
    model = TopicModel(4, n_jobs=3).fit(adata)
    assert model.markers(adata).rows == model.set_params(n_jobs=1).markers(adata).rows
