"""Columns from file names and side tables, and conditions on them."""

import csv
import io

import killick
import pandas as pd
import pytest
import scipy.sparse as sp
from killick import KillickError
from killick._io.documents import Record
from killick._io.metadata.conditions import Condition
from killick._io.metadata.describing import Describer, Metadata
from killick._io.metadata.name_patterns import NamePattern
from planted import themed_texts


@pytest.mark.parametrize(
    ("pattern", "name", "cells"),
    [
        ("{country}_{meeting}_{year}", "un/KEN_50_1995.txt", ("KEN", "50", "1995")),
        ("{country}_{year}.txt", "KEN_1995.txt.gz", ("KEN", "1995")),
        ("{country}_{year:d}", "New_Zealand_1995.pdf#3", ("New_Zealand", "1995")),
        ("{party}/*", "all/Whig/J.Tyler (2).docx", ("Whig",)),
        ("({a})+{b}", "(x)+1.5", ("x", "1.5")),
        ("{country}_{year}", "README.md", None),
    ],
)
def test_patterns(pattern, name, cells):
    assert NamePattern(pattern).cells(name) == cells


def test_an_ambiguous_name_or_a_pattern_without_fields_is_refused():
    with pytest.raises(KillickError, match="two ways"):
        NamePattern("{country}_{year}").cells("New_Zealand_1995.txt")
    with pytest.raises(KillickError, match="fields"):
        NamePattern("*.txt")


@pytest.mark.parametrize(
    ("condition", "met", "not_met"),
    [
        ("party = New  Whig", ["New Whig", " New Whig"], ["Whig", ""]),
        ("party!='Whig'", ["", "Tory"], ["Whig"]),
        ("code=7", ["7", "7.0"], ["007", "70"]),
        ("version=1.1", ["1.1"], ["1.10"]),
        ("year>=1990", ["1990", "10000", "1990-01-01"], ["200", "", "NA", "1989-12-31"]),
        ("day<=2024-03-31", ["2024-03-31 23:00:00", "2023-12"], ["2024-04-01"]),
        ("day!=2024-03-31", ["2024-03-30"], ["2024-03-31 00:00:00"]),
        ("x>0", ["9e-05"], ["-1E3"]),
    ],
)
def test_conditions(condition, met, not_met):
    assert [cell for cell in met + not_met if Condition(condition).holds(cell)] == met


@pytest.mark.parametrize(
    ("condition", "cell"), [("year", ""), ("party>Whig", ""), ("day>2024-01-01", "03/04/2024")]
)
def test_what_cannot_be_compared_is_refused(condition, cell):
    with pytest.raises(KillickError):
        Condition(condition).holds(cell)


def described(tmp_path, table, ids, **options):
    path = tmp_path / "side.csv"
    path.write_text(table)
    notes = []
    describer = Describer(Metadata(metadata=path, **options), [("--by", "side")], notes.append)
    records = [Record(id_, "", (), row) for row, id_ in enumerate(ids)]
    return [record.further[0] for record in describer.described(records)], notes


def test_rows_are_joined_by_id_or_file_name_and_failures_are_counted(tmp_path):
    table = "file;side\nb.txt;left\nx/a;right\nc;middle\n"
    cells, [note] = described(tmp_path, table, ["x/a.txt", "x/b.txt", "c.pdf", "d.txt"])
    assert cells == ["right", "left", "middle", ""]
    assert "1 of 4 documents, such as 'd.txt'" in note


@pytest.mark.parametrize(
    ("table", "message"),
    [
        ("id,side\n1,left\n1,right\n", "several rows whose id is '1'"),
        ("customer,side\n1,left\n2,right\n", "no column named id"),
        ("id,side\n7,left\n8,right\n", "no row for any document"),
    ],
)
def test_a_doubtful_join_is_refused(tmp_path, table, message):
    with pytest.raises(KillickError, match=message):
        described(tmp_path, table, ["1", "2"])


def test_a_folder_with_metadata_gives_what_one_table_gives(themed, run, tmp_path):
    frame = pd.DataFrame({"text": themed_texts(120, seed=1)})
    frame["country"] = [f"land{row % 20}" for row in frame.index]
    frame["year"] = 1990 + frame.index // 20
    frame["region"] = ["east" if row % 20 < 9 else "west" for row in frame.index]
    (tmp_path / "texts").mkdir()
    for row in frame.itertuples():
        (tmp_path / "texts" / f"{row.country}_{row.year}.txt").write_text(row.text)
    frame[["country", "region"]].drop_duplicates().to_excel(tmp_path / "side.xlsx", index=False)
    frame.query("1991 <= year != 1993").to_csv(tmp_path / "table.csv", index=False)
    themed.save(tmp_path / "m")

    outside = "--name-pattern={country}_{year}", "--metadata=side.xlsx"
    where = "--where=year>=1991", "--where=year!=1993"
    compared = "--by=region", "--control=year", "--cluster=country"
    from_folder = run("effects", "m", "texts", *outside, *where, *compared)
    assert from_folder.stdout == run("effects", "m", "table.csv", *compared).stdout
    assert "80 of 120 documents meet" in from_folder.stderr

    either = "--where=country=land1", "--where=country=land2"
    rows = csv.DictReader(io.StringIO(run("infer", "m", "texts", *outside, *either).stdout))
    assert sorted(row["id"][:5] for row in rows) == ["land1"] * 6 + ["land2"] * 6
    assert (
        "none of the 120" in run("infer", "m", "texts", *outside, "--where=year=1", ok=False).stderr
    )


def test_a_table_beside_counts_describes_them_row_by_row(themed, run, tmp_path):
    texts = themed_texts(90, seed=2)
    counts = [[text.count(word) for word in themed.vocabulary_] for text in texts]
    sp.save_npz(tmp_path / "counts.npz", sp.csr_matrix(counts))
    frame = pd.DataFrame({"side": ["a", "b"] * 45, "size": range(90)})
    frame.to_csv(tmp_path / "side.csv", index=False)
    frame.assign(text=texts)[10:].to_csv(tmp_path / "table.csv", index=False)
    themed.save(tmp_path / "m")
    options = "--metadata=side.csv", "--where=size>=10"
    expected = run("effects", "m", "table.csv", "--by=side").stdout
    assert run("effects", "m", "counts.npz", *options, "--by=side").stdout == expected
    inferred = pd.read_csv(io.StringIO(run("infer", "m", "counts.npz", *options).stdout))
    assert inferred.id.tolist() == [*range(11, 91)]
    assert inferred.topic_0.tolist() == pytest.approx(themed.transform(counts[10:])[:, 0], abs=1e-4)
    assert "from 80 documents" in run("fit", "counts.npz", *options, "-k3", "-opart").stderr


@pytest.mark.parametrize("suffix", ["csv", "xlsx", "jsonl", "parquet", "corpus"])
def test_label_writes_only_the_rows_that_meet_a_condition(themed, run, tmp_path, suffix):
    frame = pd.DataFrame({"id": [f"r{i}" for i in range(30)], "text": themed_texts(30)})
    frame["Team"] = ["a", "b", "b"] * 10
    frame[["id"]].assign(size=range(30))[::-1].to_csv(tmp_path / "side.csv", index=False)
    frame.to_csv(tmp_path / "t.csv", index=False)
    frame.to_excel(tmp_path / "t.xlsx", index=False)
    frame.to_json(tmp_path / "t.jsonl", orient="records", lines=True)
    frame.to_parquet(tmp_path / "t.parquet")
    run("corpus", "t.csv", "--keep=Team", "-ot.corpus")
    themed.save(tmp_path / "m")
    conditions = "--where=Team=a", "--metadata=side.csv", "--where=size>10"
    assert "6 rows" in run("label", "m", f"t.{suffix}", *conditions, "-oout.xlsx").stderr
    labelled = pd.read_excel(tmp_path / "out.xlsx", engine="openpyxl")
    assert labelled.id.tolist() == [f"r{i}" for i in range(12, 30, 3)]
    assert {*labelled.Team, *labelled.theme} == {"a", themed.label(["apple pear"])[0].theme}


def test_a_split_corpus_is_described_by_whole_documents(themed, run, tmp_path):
    pd.DataFrame({"text": themed_texts(40)}).to_csv(tmp_path / "t.csv", index=False)
    pd.DataFrame({"size": range(40)}).to_csv(tmp_path / "side.csv", index=False)
    run("corpus", "t.csv", "--split=5", "-oc")
    themed.save(tmp_path / "m")
    result = run("infer", "m", "c", "--metadata=side.csv", "--where=size>=38")
    assert "2 of 40 documents" in result.stderr
    assert {id_.partition("#")[0] for id_ in pd.read_csv(io.StringIO(result.stdout)).id} == {
        "39",
        "40",
    }


def test_python_reads_listed_files_with_their_names_and_a_side_table(tmp_path):
    for name in ("Kenya_1995", "Peru_1980", "Peru_2001"):
        (tmp_path / f"{name}.txt").write_text(f"First of {name}\nSecond of {name}\n")
    (tmp_path / "side.csv").write_text("country,code,size\nPeru,007,1.5\nKenya,012,\n")
    frame = killick.read_table(
        sorted(tmp_path.glob("*.txt")),
        name_pattern="{country}_{year}",
        metadata=tmp_path / "side.csv",
        where="year>1990",
    )
    alone = killick.read_table(tmp_path / "Peru_1980.txt", name_pattern="{country}_{year}")
    assert alone.year.tolist() == [1980, 1980]
    assert [*frame] == ["id", "text", "country", "year", "code", "size"]
    assert frame.year.tolist() == [1995, 1995, 2001, 2001]
    assert frame.code.tolist() == ["012", "012", "007", "007"]
    assert frame["size"].fillna(0).tolist() == [0, 0, 1.5, 1.5]


@pytest.mark.parametrize("suffix", ["csv", "json", "jsonl", "parquet"])
def test_a_side_table_is_joined_by_ids_and_never_by_accident(themed, run, tmp_path, suffix):
    frame = pd.DataFrame({"doc": range(60, 0, -1), "side": [*"abc"] * 20, "text": themed_texts(60)})
    frame.to_csv(tmp_path / "whole.csv", index=False)
    frame[["doc", "text"]].to_csv(tmp_path / "texts.csv", index=False)
    side, path = frame[["doc", "side"]].rename(columns={"doc": "ID"}), tmp_path / f"side.{suffix}"
    if "json" in suffix:
        side.to_json(path, orient="records", lines=suffix == "jsonl")
    else:
        getattr(side, f"to_{suffix}")(path, index=False)
    themed.save(tmp_path / "m")
    arguments = "effects", "m", "texts.csv", "--by=side", f"--metadata={path}"
    assert (
        run(*arguments, "--id=doc").stdout == run("effects", "m", "whole.csv", "--by=side").stdout
    )
    if suffix == "csv":
        assert "have no ids to match" in run(*arguments, ok=False).stderr
        assert "spelling" in run(*arguments, "--id=doc", "--where=side!=A", ok=False).stderr
        assert "with side!=a were used" in run(*arguments, "--id=doc", "--where=side!=a").stderr
