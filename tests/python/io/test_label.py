"""Labels, and the user's table written back."""

import csv
import datetime
import json
import pickle
import zipfile

import openpyxl
import openpyxl.chart
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
import xlsxwriter
from killick import KillickError, TopicModel
from planted import themed_texts

ADDED = ["theme", "share", "theme_2", "evidence", "status"]


@pytest.fixture(scope="module")
def model():
    themes = {"Fruit": "apple", "Go, go": "train", "=Music": "violin"}
    return TopicModel(3, themes=themes).fit(themed_texts(300))


def test_each_reason_for_no_theme(model):
    texts = [
        "apple pear plum, pear and a tram, a bus",
        " ",
        "nothing known",
        "apple pear train bus harp cello",
        "harp cello",
    ]
    labels = model.label(texts)
    assert [label.status for label in labels] == [
        "ok",
        "empty",
        "no_known_words",
        "too_mixed",
        "ok",
    ]
    assert {label.theme for label in labels[1:4]} == {"Unassigned"}
    first = labels[0]
    assert (first.theme, first.theme_2) == ("Fruit", "Go, go")
    assert first.evidence[0] == "pear"
    assert set(first.evidence) == {"apple", "pear", "plum"}
    assert first.share == pytest.approx(model.transform(texts)[0, first.theme_id])
    assert labels[4].theme_2 is None
    assert model.label(texts, min_evidence=0)[3].status == "ok"
    dropped = pickle.loads(pickle.dumps(model)).drop("=Music", "Go, go").label(texts)
    assert (dropped[4].theme, dropped[4].status) == ("Unassigned", "dropped_topic")
    assert (dropped[0].theme, dropped[0].theme_2) == ("Fruit", None)


def test_one_telling_word_outweighs_a_few_everyday_ones_but_not_many():
    topics = [[0.5, 0.5, 0], [0.2, 0.2, 0.6], [0.45, 0.55, 0]]
    model = TopicModel.from_topics(topics, ["help", "need", "oracle"])
    labels = model.label(["help need oracle", "help need " * 200 + "oracle"], min_evidence=0)
    assert labels[0].theme_id == 1
    assert labels[0].evidence == ["oracle"]
    assert labels[1].theme_id != 1


@pytest.mark.parametrize(("mark", "ending"), [(",", "\r\n"), (";", "\n"), ("\t", "\r")])
def test_a_delimited_table_keeps_every_byte(model, tmp_path, mark, ending):
    rows = [
        ("Export of March", False),
        ("", False),
        ("id|text|Status", True),
        ('007|"apple ""pie""\r\nand pear"|=1+1', True),
        ("", False),
        ("||", True),
        ('"1.50"|harp cello| é ', True),
        ("Total||3", False),
        ("||", False),
    ]
    lines = [text.replace("|", mark) for text, _ in rows]
    source = tmp_path / "in.csv"
    source.write_bytes(before := ("\ufeff" + ending.join(lines)).encode())
    assert model.label_table(source, tmp_path / "out.csv") == {"ok": 2, "empty": 1}
    assert source.read_bytes() == before
    written = (tmp_path / "out.csv").read_bytes().decode().removeprefix("\ufeff")
    assert (tmp_path / "out.csv").read_bytes()[:3] == before[:3]
    added = []
    for line, (_, grows) in zip(lines, rows, strict=True):
        assert written.startswith(line)
        rest, _, written = written[len(line) :].partition(ending)
        assert bool(rest) == grows
        added += [next(csv.reader([rest], delimiter=mark))[1:]] if rest else []
    assert added[0] == [*ADDED[:4], "killick_status"]
    assert [row[0] for row in added[1:]] == ["Fruit", "Unassigned", "'=Music"]


def test_a_workbook_changes_only_by_its_new_cells(model, tmp_path):
    with xlsxwriter.Workbook(tmp_path / "in.xlsx") as book:
        book.add_worksheet("Notes").write("A1", "read me")
        sheet = book.add_worksheet("Tickets")
        sheet.write("B2", "March")
        sheet.write_row("B4", ["id", "text", "sum"], book.add_format({"bold": True}))
        sheet.write_row("B5", [17, "apple pear"], book.add_format({"num_format": "00000"}))
        sheet.write_formula("D5", "=B5*2", None, 34)
        sheet.write_blank("F5", None, book.add_format({"bg_color": "red"}))
        sheet.write_row("B7", ["018", "harp cello", 1])
        chart = book.add_chart({"type": "bar"})
        chart.add_series({"values": "=Tickets!$D$5:$D$7"})
        sheet.insert_chart("M1", chart)
    model.label_table(tmp_path / "in.xlsx", tmp_path / "out.xlsx")
    with (
        zipfile.ZipFile(tmp_path / "in.xlsx") as old,
        zipfile.ZipFile(tmp_path / "out.xlsx") as new,
    ):
        assert old.namelist() == new.namelist()
        changed = [name for name in old.namelist() if old.read(name) != new.read(name)]
    assert changed == ["xl/worksheets/sheet2.xml"]
    sheet = openpyxl.load_workbook(tmp_path / "out.xlsx")["Tickets"]
    assert [cell.value for cell in sheet[4]] == [None, "id", "text", "sum", *ADDED]
    assert sheet["E4"].font.bold
    assert (sheet["B5"].number_format, sheet["D5"].value) == ("00000", "=B5*2")
    assert [sheet[f"E{row}"].value for row in (5, 6, 7)] == ["Fruit", "Unassigned", "=Music"]
    assert sheet["E7"].data_type == "s"
    assert 0.9 < sheet["F5"].value <= 1
    values = openpyxl.load_workbook(tmp_path / "out.xlsx", data_only=True)["Tickets"]
    assert values["D5"].value == 34


def test_parquet_keeps_its_types_and_converts_without_loss(model, tmp_path):
    table = pa.table(
        {
            "id": pa.array([2**62 + 1, None], pa.int64()),
            "text": pa.array(["=apple pear", None]).dictionary_encode(),
            "day": [datetime.date(2024, 3, 1), datetime.date(1790, 1, 8)],
            "tags": [["a"], []],
            "theme": [1.5, 2.0],
        },
        metadata={"made": "here"},
    )
    pq.write_table(table, tmp_path / "in.parquet")
    for suffix in ("parquet", "csv", "xlsx"):
        model.label_table(tmp_path / "in.parquet", tmp_path / f"out.{suffix}")
    back = pq.read_table(tmp_path / "out.parquet")
    assert back.select(range(5)).equals(pq.read_table(tmp_path / "in.parquet"))
    assert back.schema.metadata[b"made"] == b"here"
    assert back["killick_theme"].to_pylist() == ["Fruit", "Unassigned"]
    rows = [*csv.reader((tmp_path / "out.csv").read_text().splitlines())]
    assert rows[1][:5] == [str(2**62 + 1), "'=apple pear", "2024-03-01", '["a"]', "1.5"]
    sheet = openpyxl.load_workbook(tmp_path / "out.xlsx").active
    assert [cell.value for cell in sheet[2]][:3] == [
        str(2**62 + 1),
        "=apple pear",
        datetime.datetime(2024, 3, 1),
    ]
    assert (sheet["B2"].data_type, sheet["C3"].value) == ("s", "1790-01-08")
    model.label_table(tmp_path / "out.xlsx", tmp_path / "again.parquet", "text")
    again = pq.read_table(tmp_path / "again.parquet")
    assert again["theme"].to_pylist() == [1.5, 2]
    assert again["killick2_theme"].to_pylist() == ["Fruit", "Unassigned"]


def test_spark_finds_its_times_and_the_new_columns(model, tmp_path):
    key = b"org.apache.spark.sql.parquet.row.metadata"
    listed = [{"name": "text", "type": "string"}, {"name": "until", "type": "timestamp"}]
    never = datetime.datetime(9999, 12, 31)
    table = pa.table(
        {"text": ["apple"], "until": [never]}, metadata={key: json.dumps({"fields": listed})}
    )
    pq.write_table(table, tmp_path / "in.parquet", use_deprecated_int96_timestamps=True)
    model.label_table(tmp_path / "in.parquet", tmp_path / "out.parquet")
    back = pq.read_table(tmp_path / "out.parquet")
    assert back["until"].type == pa.timestamp("us", "UTC")
    assert back["until"][0].as_py() == never.replace(tzinfo=datetime.UTC)
    fields = json.loads(back.schema.metadata[key])["fields"]
    assert fields[:2] == listed
    assert [field["name"] for field in fields[2:]] == ADDED


def test_json_keeps_its_ids_and_fields(model, tmp_path):
    lines = [
        '{"id": "3", "text": "apple", "cost": -1.10, "user": {"tags": ["é", 2.50, null]}}',
        '{"id": "1", "text": "bus", "cost": 2, "late": true, "n": 12345678901234567890}',
    ]
    (tmp_path / "in.jsonl").write_text("\n".join(lines), "utf-8")
    for suffix in ("jsonl", "json", "csv", "parquet"):
        model.label_table(tmp_path / "in.jsonl", tmp_path / f"out.{suffix}")
    written = (tmp_path / "out.jsonl").read_text("utf-8").splitlines()
    assert [line.partition(', "theme"')[0] + "}" for line in written] == lines
    assert json.loads((tmp_path / "out.json").read_text("utf-8")) == [*map(json.loads, written)]
    assert [
        row[:7] for row in csv.reader((tmp_path / "out.csv").read_text("utf-8").splitlines())
    ] == [
        ["id", "text", "cost", "user", "late", "n", "theme"],
        ["3", "apple", "-1.10", '{"tags": ["é", 2.50, null]}', "", "", "Fruit"],
        ["1", "bus", "2", "", "True", "12345678901234567890", "Go, go"],
    ]
    back = pq.read_table(tmp_path / "out.parquet").to_pydict()
    assert (back["id"], back["cost"], back["late"]) == (["3", "1"], [-1.1, 2], [None, True])


def test_text_cells_stay_text_in_other_formats(model, tmp_path):
    (tmp_path / "in.csv").write_bytes(b'id,text\n007,"apple\r\npear caf\xe9"\n')
    model.label_table(tmp_path / "in.csv", tmp_path / "out.parquet")
    row = pq.read_table(tmp_path / "out.parquet").to_pylist()[0]
    assert (row["id"], row["text"], row["theme"]) == ("007", "apple\r\npear café", "Fruit")
    (tmp_path / "one.csv").write_text("text\napple, pear, plum\nbus tram\n")
    model.label_table(tmp_path / "one.csv", tmp_path / "out.csv")
    rows = [*csv.DictReader((tmp_path / "out.csv").read_text().splitlines())]
    assert [(r["text"], r["theme"]) for r in rows] == [
        ("apple, pear, plum", "Fruit"),
        ("bus tram", "Go, go"),
    ]


def test_a_failure_leaves_every_file_as_it_was(model, tmp_path):
    source, old = tmp_path / "in.csv", tmp_path / "old.xlsx"
    source.write_text("id,text\n1,pear\n")
    model.label_table(source, old)
    earlier = old.read_bytes()
    (tmp_path / "link.csv").hardlink_to(source)
    for content, target, message in [
        ("id,text\n1,apple\n", "link.csv", "also an input"),
        ("id,text\n1,apple\n", "out.pdf", "end it in"),
        ("id,text\n", "old.xlsx", "no rows"),
        ("id,text\n1,apple\n2,pear\n3,bus,x\n", "old.xlsx", "line 4"),
        (f"id,text\n1,{'apple ' * 6000}\n", "old.xlsx", "32,767"),
    ]:
        source.write_text(content)
        with pytest.raises(KillickError, match=message):
            model.label_table(source, tmp_path / target)
        assert (source.read_text(), old.read_bytes()) == (content, earlier)
    assert len([*tmp_path.iterdir()]) == 3


def test_the_command_takes_lines_too(model, run, tmp_path):
    model.save(tmp_path / "m")
    result = run("label", "m", "-", "-o", "out.tsv", input="apple pear\n\nbus\n")
    assert "2 ok, 1 empty" in result.stderr
    assert (tmp_path / "out.tsv").read_text().splitlines()[1].startswith("1\tapple pear\tFruit\t")


def test_filters_and_tables_take_in_the_new_columns_and_merges_are_passed(model, tmp_path):
    with xlsxwriter.Workbook(tmp_path / "in.xlsx") as book:
        sheets = {name: book.add_worksheet(name) for name in ("table", "filter", "merged")}
        sheets["table"].add_table("A1:B2", {"columns": [{"header": "id"}, {"header": "text"}]})
        sheets["filter"].autofilter("A1:B2")
        sheets["merged"].merge_range("B2:C2", "")
        sheets["merged"].set_column("D:E", options={"hidden": True})
        for sheet in sheets.values():
            sheet.write_row("A1", ["id", "text"])
            sheet.write_row("A2", [1, "apple pear"])

    def labelled(name):
        model.label_table(tmp_path / "in.xlsx", tmp_path / "out.xlsx", "text", sheet=name)
        return openpyxl.load_workbook(tmp_path / "out.xlsx")[name]

    (table,) = labelled("table").tables.values()
    assert (table.ref, table.autoFilter.ref, table.column_names[2:]) == ("A1:G2", "A1:G2", ADDED)
    assert labelled("filter").auto_filter.ref == "A1:G2"
    assert labelled("merged")["F2"].value == "Fruit"
