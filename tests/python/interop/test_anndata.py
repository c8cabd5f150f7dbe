import io
import re

import anndata
import h5py
import killick
import numpy as np
import pandas as pd
import pytest
from killick import KillickError, TopicModel
from simulated_cells import cells

ADATA, _ = cells(600)
MODEL = TopicModel(4).fit(ADATA.X, vocabulary=ADATA.var_names)


def normalised():
    adata = ADATA.copy()
    adata.layers["counts"] = adata.X.copy()
    adata.raw = adata.copy()
    adata.X = adata.X.log1p()
    return adata


@pytest.mark.parametrize("form", ["csr", "csc", "dense"])
@pytest.mark.parametrize("backed", [None, "r"])
def test_every_form_gives_what_the_matrix_does(form, backed, tmp_path):
    given = ADATA.copy()
    given.X = given.X.toarray() if form == "dense" else given.X.asformat(form)
    given.write_h5ad(tmp_path / "a.h5ad")
    adata = anndata.read_h5ad(tmp_path / "a.h5ad", backed=backed)
    model = TopicModel(4).fit(adata)
    assert model._model.to_bytes() == MODEL._model.to_bytes()
    assert (model.transform(adata) == MODEL.transform(ADATA.X)).all()
    assert model.annotate(adata) is adata
    assert (adata.obsm["X_killick"] == MODEL.transform(ADATA.X)).all()
    assert (adata.varm["killick_topics"] == MODEL.components_.T).all()
    assert [*adata.obs.theme] == [one.theme for one in MODEL.label(ADATA.X, min_evidence=0)]
    assert (killick.read_counts(tmp_path / "a.h5ad").counts != ADATA.X).nnz == 0


def test_normalised_values_point_to_the_counts(tmp_path):
    adata = normalised()
    adata.write_h5ad(tmp_path / "a.h5ad")
    for read in (lambda: MODEL.annotate(adata), lambda: killick.read_counts(tmp_path / "a.h5ad")):
        with pytest.raises(
            KillickError, match=r"not counts.*`layer`, which may be 'counts' or 'raw'"
        ):
            read()
    assert "theme" not in adata.obs
    for layer in ("counts", "raw"):
        assert (TopicModel(4).fit(adata, layer=layer).components_ == MODEL.components_).all()
        assert (killick.read_counts(tmp_path / "a.h5ad", layer=layer).counts != ADATA.X).nnz == 0
    with pytest.raises(KillickError, match="lacks the layer 'count'"):
        MODEL.transform(adata, layer="count")


@pytest.mark.filterwarnings("ignore:Variable names are not unique")
def test_filtered_cells_and_repeated_symbols_get_their_own_rows():
    adata = ADATA.copy()
    adata.var_names = ["TWICE" if w in (0, 25) else name for w, name in enumerate(adata.var_names)]
    adata.obs["theme"] = "mine"
    model = TopicModel(4).fit(adata)
    rows, columns = np.arange(599, 0, -3), [300, 0, *range(1, 200)]
    some = adata[rows][:, columns].copy()
    for _ in range(2):
        model.annotate(some)
    assert [*some.obs] == ["kind", "donor", "theme", "killick_theme"]
    assert {*some.obs.theme} == {"mine"}
    assert (some.varm["killick_topics"] == model.components_.T[columns]).all()
    kept = adata.X[rows].multiply(np.isin(range(400), columns)).tocsr()
    assert some.obsm["X_killick"] == pytest.approx(model.transform(kept))
    best = {row.column: row.topic for row in model.markers(adata).top(20) if row.word == "TWICE"}
    assert best.keys() == {0, 25}
    assert best[0] != best[25]


def test_obs_gives_groups_controls_and_clusters(run, tmp_path):
    normalised().write_h5ad(tmp_path / "a.h5ad")
    expected = MODEL.effects(ADATA, by="kind", cluster="donor").to_frame()
    assert expected.equals(
        MODEL.effects(ADATA.X, by=ADATA.obs.kind.to_numpy(), cluster=[*ADATA.obs.donor]).to_frame()
    )
    read = killick.read_counts(tmp_path / "a.h5ad", layer="counts")
    assert len(MODEL.effects(read, by="kind", controls=["donor"]).rows) == 16
    assert "--layer" in run("fit", "a.h5ad", "-k", 4, "-o", "m", ok=False).stderr
    run("fit", "a.h5ad", "--layer=counts", "-k", 4, "-o", "m")
    run("effects", "m", "a.h5ad", "--layer=counts", "--by=kind", "--cluster=donor", "-o", "e.csv")
    assert [*pd.read_csv(tmp_path / "e.csv").share] == pytest.approx([*expected.share], abs=1e-5)
    some = run("infer", "m", "a.h5ad", "--layer=counts", "--where=donor=3").stdout
    assert [*pd.read_csv(io.StringIO(some)).id] == [*ADATA.obs_names[3::30]]


@pytest.mark.parametrize("version", [2, 3])
def test_cell_ranger_files(version, tmp_path):
    with h5py.File(tmp_path / "a.h5", "w") as file:
        group = file.create_group("matrix" if version == 3 else "GRCh38")
        for name in ("data", "indices", "indptr"):
            group[name] = getattr(ADATA.X, name).astype(np.int64)
        group["barcodes"] = np.array(ADATA.obs_names, "S")
        group["features/name" if version == 3 else "gene_names"] = np.array(ADATA.var_names, "S")
        if version == 3:
            group["features/feature_type"] = np.array(
                ["Gene Expression"] * 398 + ["Peaks"] * 2, "S"
            )
    read, genes = killick.read_counts(tmp_path / "a.h5"), 398 if version == 3 else 400
    assert (read.counts != ADATA.X[:, :genes]).nnz == 0
    assert (read.ids, read.vocabulary) == ([*ADATA.obs_names], [*ADATA.var_names[:genes]])
    (tmp_path / "b.h5").write_bytes((tmp_path / "a.h5").read_bytes()[:9000])
    with pytest.raises(KillickError, match="truncated or damaged"):
        killick.read_counts(tmp_path / "b.h5")


def test_a_report_speaks_of_rows_and_features_but_keeps_names(tmp_path):
    model = TopicModel(4).fit(ADATA).rename(0, "My documents")
    model.report(ADATA, tmp_path / "r.html", by="kind")
    page = (tmp_path / "r.html").read_text(encoding="utf-8")
    shown = re.sub(r"<[^>]*>", " ", page[page.index("<body>") : page.index("<script type")])
    methods = re.search(r'"methods":(\[.*?"\])', page)[1].replace("My documents", "")
    assert not re.findall(r"\b(?:[dD]ocument|[wW]ord|text)s?\b", shown + methods)
    assert "My rows" not in page


def test_edited_themes_stay_and_unmatched_genes_are_noticed():
    adata = MODEL.annotate(ADATA.copy())
    adata.obs["theme"] = "curated"
    assert {*MODEL.annotate(adata).obs.theme} == {"curated"}
    assert "killick_theme" in adata.obs
    adata.var_names = [*ADATA.var_names[:8], *(f"ENSG{w}" for w in range(8, 400))]
    with pytest.warns(killick.KillickWarning, match="only 8 of the model's 400"):
        MODEL.transform(adata)
    with pytest.raises(KillickError, match="not a Raw"):
        MODEL.transform(normalised().raw)
