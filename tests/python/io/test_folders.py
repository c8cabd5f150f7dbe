"""Folders as Spark, Hive and Databricks write them."""

import csv
import gzip
import io
import json

import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from killick import KillickError, TopicModel, read_documents
from killick._io.documents import read_records
from killick._io.options import ReadOptions

SAID = ["apple and pear and plum", "the bus or the tram"]


def parquet(**columns):
    packed = io.BytesIO()
    pq.write_table(pa.table(columns), packed)
    return packed.getvalue()


@pytest.fixture
def folder(tmp_path):
    def write(files):
        for name, content in {"_SUCCESS": "", "._SUCCESS.crc": "crc", **files}.items():
            path = tmp_path / "in" / name
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return tmp_path / "in"

    return write


WHOLE = parquet(text=SAID)
NO_ROWS = parquet(n=pa.array([], pa.int64()), details=pa.array([], pa.string()))


@pytest.mark.parametrize(
    "files",
    [
        {"part-00000-c000.snappy.parquet": WHOLE, "_committed_12": "{}", "_started_12": ""},
        {"part-00000.parquet": WHOLE, "_temporary/0/part-00001.parquet": WHOLE},
        {"000000_0": WHOLE, "000001_0": ""},
        {"20240301_0001_bucket": WHOLE},
        {"part-00000.parquet": NO_ROWS, "part-00001.parquet": parquet(n=[1, 2], details=SAID)},
        {
            "part-00000.csv": "",
            "part-00001.csv": "n,details\n",
            "part-00002.csv": f"n,details\n1,{SAID[0]}\n2,{SAID[1]}",
        },
        {"part-00000.json": "", "part-00001.json": json.dumps(SAID)},
        {"part-00000-c000.txt": "\n".join(SAID)},
        {"part-r-00000": SAID[0], "part-r-00001": SAID[1]},
    ],
)
def test_the_rows_of_the_parts_are_the_documents(folder, files):
    assert [*read_documents(folder(files))] == [("1", SAID[0]), ("2", SAID[1])]


@pytest.mark.parametrize("suffix", ["parquet", "csv", "json"])
def test_parts_share_their_text_column_and_get_their_partitions(folder, tmp_path, suffix):
    def part(subject, details):
        row = {"n": 1, "subject": subject, "details": details}
        return {
            "parquet": parquet(n=[1], subject=[subject], details=pa.array([details], pa.string())),
            "csv": f"n,subject,details\n1,{subject},{details or ''}\n",
            "json": json.dumps([{key: cell for key, cell in row.items() if cell}]),
        }[suffix]

    path = folder(
        {
            f"party=a%20b/part-00000.{suffix}": part("help", " ".join(SAID * 2)),
            f"party=c/part-00000.{suffix}": part("please help me", None),
        }
    )
    records = read_records([path], ReadOptions(further=(("--by", "party"),)))
    assert [(r.text, *r.further) for r in records] == [(" ".join(SAID * 2), "a b"), ("", "c")]
    model = TopicModel.from_topics([[0.9, 0.1], [0.1, 0.9]], ["apple", "bus"])
    model.label_table(path, tmp_path / "out.csv")
    rows = csv.DictReader((tmp_path / "out.csv").read_text().splitlines())
    assert [(row["subject"], row["party"]) for row in rows] == [
        ("help", "a b"),
        ("please help me", "c"),
    ]


def test_unrelated_tables_are_each_read_by_themselves(folder):
    path = folder({"a.parquet": WHOLE, "b.parquet": parquet(body=["harp"])})
    assert [text for _, text in read_documents(path)] == [*SAID, "harp"]


def test_a_column_that_only_a_later_part_has_is_kept(folder):
    path = folder({"a.parquet": WHOLE, "b.parquet": parquet(text=["harp"], team=["x"])})
    records = read_records([path], ReadOptions(further=(("--by", "team"),)))
    assert [record.further[0] for record in records] == ["", "", "x"]


@pytest.mark.parametrize(
    ("log", "name"),
    [("_delta_log/0.json", "Delta Lake"), ("metadata/v1.metadata.json", "Iceberg")],
)
def test_a_table_with_a_log_is_refused_by_name(folder, log, name):
    with pytest.raises(KillickError, match=name):
        list(read_documents(folder({"part-00000.parquet": WHOLE, log: "{}"})))


def test_each_of_many_small_files_is_read_as_what_it_is(folder):
    text = "Le café était déjà fermé, et la crème brûlée a été très chère.\nÀ bientôt"
    files = {
        "a.txt": text.encode(),
        "b.txt": text.replace("\n", "\r\n").encode("utf-8-sig"),
        "c.txt": text.encode("utf-16"),
        "d.txt": text.encode("cp1252"),
        "e.txt": gzip.compress(text.encode()),
        "f": b"<html><body><p>harp</p></body></html>",
        "g.txt": b"long " * 20_000,
        **{f"h{number}.txt": b"bus\n" for number in range(5)},
    }
    expected = [text] * 5 + ["harp", "long " * 20_000] + ["bus"] * 5
    assert [document.text for document in read_documents(folder(files))] == expected


def test_chapters_are_not_parts_of_a_table(folder):
    files = {"_preface.txt": "a\nb", "part-1.txt": "c\nd"}
    assert dict(read_documents(folder(files))) == files
