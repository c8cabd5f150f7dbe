import bz2
import csv
import gzip
import io
import json
import logging
import lzma
import random
import zipfile

import openpyxl
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from killick import KillickError, read_documents, split_documents
from killick._io import streams
from xopen import xopen

ROWS = [("000017", "null"), ("#2", 'a café, "b"; c\nd'), ("3", "")]
CLEAN = 'id,text\n000017,null\n#2,"a café, ""b""; c\nd"\n3,\n'
RECORDS = [{"id": id_, "text": text} for id_, text in ROWS]
LONG = [
    "The soup was cold; we left early",
    "Kind staff and a fine view",
    "It's far too dear for lunch",
]


@pytest.fixture
def read(tmp_path):
    def read(name, content, *columns, **options):
        (tmp_path / name).write_bytes(content if isinstance(content, bytes) else content.encode())
        return [*map(tuple, read_documents(tmp_path / name, *columns, **options))]

    return read


def texts(documents):
    return [text for _, text in documents]


def zipped(members):
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return packed.getvalue()


def workbook(**sheets):
    book, packed = openpyxl.Workbook(write_only=True), io.BytesIO()
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    book.save(packed)
    return packed.getvalue()


def parquet(records):
    packed = io.BytesIO()
    pq.write_table(pa.Table.from_pylist(records), packed)
    return packed.getvalue()


@pytest.mark.parametrize("named", ["text", None])
@pytest.mark.parametrize(
    "content",
    [
        CLEAN,
        "\ufeff" + CLEAN,
        CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("\n", "\r"),
        CLEAN.rstrip("\n"),
        *(CLEAN.encode(name) for name in ("utf-16", "utf-16-le", "utf-16-be", "cp1252")),
        "\n" + CLEAN.replace("null\n", "null\n\n") + "\n \n,\n",
        "Survey of May\n\n" + CLEAN,
        "Survey of May, final, by us\n" + CLEAN,
        "Survey,\n,\n" + CLEAN,
        CLEAN.replace("id,text", " ID , Text "),
        'sep=;\nid;text\n000017;null\n#2;"a café, ""b""; c\nd"\n3;\n',
        'id\ttext\n000017\tnull\n#2\t"a café, ""b""; c\nd"\n3\t\n',
    ],
)
def test_a_table_reads_the_same_however_it_was_saved(read, content, named):
    assert read("t.csv", content, named, "id") == ROWS


FORMATS = {
    "t.csv": CLEAN.encode(),
    "t.json": json.dumps(RECORDS, indent=1).encode(),
    "wrapped.json": json.dumps({"count": 3, "data": RECORDS}).encode(),
    "t.jsonl": "\n\n".join(map(json.dumps, RECORDS)).encode(),
    "t.xlsx": workbook(Notes=[["Made in May"]], Data=[["Survey"], [], ["id", "text"], *ROWS]),
    "t.parquet": parquet(RECORDS),
    "t.zip": zipped({"__MACOSX/._t.csv": "x", "in/t.csv": CLEAN}),
}


@pytest.mark.parametrize("name", FORMATS)
def test_every_format_gives_the_same_rows_whatever_its_name_or_packing(read, tmp_path, name):
    content = FORMATS[name]
    assert read(name, content, None, "id") == ROWS
    assert read("unnamed", content, None, "id") == ROWS
    assert read(name + ".gz", gzip.compress(content), "TEXT", 1) == ROWS
    with pytest.raises(KillickError, match="line" if "json" in name or "csv" in name else "t"):
        read(name, content[: len(content) * 3 // 4])


@pytest.mark.parametrize("suffix", ["gz", "bz2", "xz", "zst"])
def test_compressed_files_are_read_and_truncated_ones_refused(read, tmp_path, suffix):
    with xopen(tmp_path / f"packed.{suffix}", "wb", threads=0) as file:
        file.write(CLEAN.encode())
    packed = (tmp_path / f"packed.{suffix}").read_bytes()
    assert read(f"t.csv.{suffix}", packed, None, "id") == ROWS
    with pytest.raises(KillickError, match="truncated"):
        read(f"t.csv.{suffix}", packed[:-9])


def test_typed_cells_become_the_text_that_they_show(read):
    assert read("t.xlsx", workbook(a=[["id", "text"], [17, "NA"], [2.5, None]]), None, "id") == [
        ("17", "NA"),
        ("2.5", ""),
    ]
    assert read("t.jsonl", '{"id": 1.10, "text": ["a", "b"]}\n{"id": 2}', None, "id") == [
        ("1.10", "a b"),
        ("2", ""),
    ]
    assert texts(read("t.json", '["one", null, "null"]')) == ["one", "", "null"]
    with pytest.raises(KillickError, match="record 2: the value is not text"):
        read("t.json", '[{"text": "a"}, {"text": {"en": "b"}}]')


def test_sheets_of_like_size_need_a_choice(read):
    content = workbook(May=[["text"], ["a"]], June=[["text"], ["b"]])
    with pytest.raises(KillickError, match=r"'May', 'June'.*`sheet`"):
        read("t.xlsx", content)
    assert texts(read("t.xlsx", content, sheet="june")) == ["b"]


@pytest.mark.parametrize(
    "content",
    [
        "n,What did you think of us?,who\n"
        + "".join(f'{i},"{t}",Ann Lee\n' for i, t in enumerate(LONG)),
        "Export\n\nn,said\n" + "".join(f'{i},"{t}"\n' for i, t in enumerate(LONG)),
        "".join(f"{text}\t{label}\n" for label, text in enumerate(LONG)),
        "food;'The soup was cold; we left early'\nfood;Kind staff and a fine view\n"
        "cost;'It''s far too dear for lunch'\n",
        "Timestamp,What did you think of it?\n"
        + "".join(f"3/1/2024 10:1{i} AM,{t}\n" for i, t in enumerate(LONG)),
        "n, said\n" + "".join(f'{i}, "{t}"\n' for i, t in enumerate(LONG)),
        "Feedback of guests\n" + "\n".join(LONG),
        "said\n" + "\n".join(LONG),
    ],
)
def test_the_text_column_and_the_header_are_found_and_the_choice_is_told(read, caplog, content):
    with caplog.at_level(logging.INFO):
        assert texts(read("t.csv", content)) == LONG
    assert "reading the column" in caplog.text


def test_a_short_first_answer_is_not_taken_for_a_header(read):
    answers = ["No comment", *LONG]
    assert texts(read("t.csv", "".join(f"R{i},{t}\n" for i, t in enumerate(answers)))) == answers


def test_a_doubtful_first_row_is_settled_by_an_option(read):
    content = "\n".join(LONG[1:])
    with pytest.raises(KillickError, match="`header=True` or `header=False`"):
        read("t.csv", content)
    assert texts(read("t.csv", content, header=False)) == LONG[1:]
    assert texts(read("t.csv", content, header=True)) == LONG[2:]


def test_a_late_accent_and_a_late_quote_are_read_like_any_other(read):
    content = (
        "id,text\n"
        + "1,many plain words come before the first surprise\n" * 30_000
        + '2,"é, “so”"\n'
    )
    for encoding in ("utf-8", "cp1252"):
        assert read("t.csv", content.encode(encoding))[30_000:] == [("2", "é, “so”")]
    assert texts(read("t.txt", "a" + "é" * 600_000)) == ["a" + "é" * 600_000]


@pytest.mark.parametrize(
    ("encoding", "text"),
    [
        ("gbk", "银行降低了贷款利率，市场反应平淡"),
        ("cp932", "注文した商品がまだ届いていません"),
        ("cp949", "주문한 상품이 아직 도착하지 않았습니다"),
        ("cp1251", "Банк снизил ставку по кредитам"),
        ("cp1253", "Η τράπεζα μείωσε το επιτόκιο"),
        ("cp1250", "Zamówiłam książkę, ale wciąż jej nie dostałam"),
        ("cp1254", "Siparişim hâlâ gelmedi, değişim için ne yapmalıyım"),
        ("mac-roman", "Die Größe passt nicht, ich möchte die Ware zurückgeben"),
        ("cp1252", "They took €20 and I don’t know why"),
    ],
)
@pytest.mark.parametrize("before", [0, 40, 87_380])
def test_the_encoding_is_found_wherever_its_first_letter_comes(read, encoding, text, before):
    content = ("plain words\n" * before + f"{text}\n" * 12).encode(encoding)
    assert texts(read("t.txt", content))[before:] == [text] * 12


def test_each_file_of_a_folder_has_its_own_encoding_unless_one_is_named(read):
    said = {"a.txt": "Sent back – no €9 yet", "b.txt": "Zwrot pieniędzy"}
    files = {"a.txt": said["a.txt"].encode("cp1252"), "b.txt": said["b.txt"].encode()}
    assert dict(read("t.zip", zipped(files))) == said
    assert texts(read("t.txt", b"\xe9", encoding="cp1251")) == ["й"]
    with pytest.raises(KillickError, match="line 2: this is not text in utf-8"):
        read("t.txt", b"a\n\xe9\n", encoding="utf-8")


def test_windows_text_may_be_dense_in_accents_but_damaged_utf_8_does_not_pass_for_it(read):
    for text in ("não ação coração São João é avô", "It’s “great” – €5 … ½ off™ ©"):
        assert texts(read("t.txt", f"{text}\n".encode("cp1252") * 30)) == [text] * 30
    with pytest.raises(KillickError, match="line 31"):
        read("t.txt", "we don’t go to the café\n".encode() * 30 + b"\xe9 x")


def test_blank_lines_are_documents_but_not_rows(read):
    assert texts(read("t", "a\u2028b\x0c\n\nc\n")) == ["a\u2028b\x0c", "", "c"]
    assert read("t.csv", 'body\r\r\na, b\r\r\n""\n\nc\n') == [("1", "a, b"), ("2", ""), ("3", "c")]


@pytest.mark.parametrize("cell", ["x" * 3_000_000, '"' + "x,\n" * 1_000_000 + '"'], ids=len)
def test_a_very_long_cell(read, cell):
    assert [*map(len, texts(read("t.csv", f"id,text\n1,{cell}\n2,y")))] == [3_000_000, 1]


@pytest.mark.parametrize(
    ("content", "column", "message"),
    [
        ("id;body\n1;x\n", "text", "no column named 'text'; its columns are 'id', 'body'"),
        ("text,text\n1,x\n", None, "2 columns named 'text'"),
        ("n,left,right\n1,a b,c d\n", None, "no one column.*`text`"),
        ('id,text\n1,"a\nb"\n2,c,d\n', None, "line 4: 3 cells, but the first row has 2"),
        ("id,text\n1,a,b\n2,c,d\n3,e,f\n", None, "line 2: 3 cells"),
        ("id,text\n1,a\n2\n", None, "line 3: 1 cells"),
        ('id,text\n1,a\n2,"open\n3,b\n', None, "line 3: a quoted cell is not closed"),
        ("id,text\n1,a\n2,b\0\n", None, "line 3: it has a zero byte"),
        ("\n", None, "no documents"),
    ],
)
def test_a_bad_table_is_refused_with_the_place(read, content, column, message):
    with pytest.raises(KillickError, match=message):
        read("t.csv", content, column)


@pytest.mark.parametrize("size", range(1, 8))
def test_line_breaks_may_fall_across_chunks(read, monkeypatch, size):
    monkeypatch.setattr(streams, "_CHUNK_BYTES", size)
    assert texts(read("t", "ab\r\nc\r\r\nd\n\re\r")) == ["ab", "c", "", "d", "", "e"]


def test_a_quote_that_never_closes_is_refused_before_the_end(read, monkeypatch):
    monkeypatch.setattr(streams, "MAX_LINES_IN_A_CELL", 10)
    with pytest.raises(KillickError, match=r"line 2: .*limit of 10 lines"):
        read("t.csv", 'id,text\n1,"' + "a\n" * 20 + '"')


def test_markup_is_not_read_as_lines(read):
    with pytest.raises(KillickError, match=r"cannot read \.odt"):
        read("t.odt", zipped({"content.xml": "<p/>"}))


@pytest.mark.parametrize(("name", "line"), [("t", "line 2: longer"), ("t.json", "JSON Lines")])
def test_an_endless_line_or_value_is_refused(read, monkeypatch, name, line):
    monkeypatch.setattr(streams, "MAX_CHARACTERS", 100)
    with pytest.raises(KillickError, match=line):
        read(name, "short\n" + "x" * 1000 if name == "t" else "[\n" + '"a",\n' * 99)


@pytest.mark.parametrize(
    ("name", "pack"),
    [
        ("t.gz", gzip.compress),
        ("t.bz2", bz2.compress),
        ("t.xz", lzma.compress),
        ("t.zip", lambda data: zipped({"a.txt": data})),
        ("t.xlsx", lambda data: zipped({"xl/workbook.xml": data})),
        (
            "t.zip",
            lambda data: zipped({f"{i}.txt.gz": gzip.compress(data[:500_000]) for i in range(9)}),
        ),
        ("t.parquet", lambda data: parquet([{"text": data[:40_000].decode()}] * 100)),
    ],
)
def test_what_unpacks_without_end_is_refused(read, monkeypatch, name, pack):
    monkeypatch.setattr(streams, "FREE_BYTES", 2 << 20)
    with pytest.raises(KillickError, match="limit of 100 times"):
        read(name, pack(b"a\n" * 1_500_000))


def test_a_folder_or_archive_gives_its_text_files_in_order_and_names_what_it_left(
    read, tmp_path, caplog
):
    names = ("b.TXT", "a.txt", "sub/1790.01", ".DS_Store", "scan.png")
    (tmp_path / "in/sub").mkdir(parents=True)
    for name in names:
        (tmp_path / "in" / name).write_bytes(b"one\r\ntwo")
    expected = [(name, "one\ntwo") for name in ("a.txt", "b.TXT", "sub/1790.01")]
    with caplog.at_level(logging.INFO):
        assert [*read_documents(tmp_path / "in")] == expected
        assert read("t.zip", zipped(dict.fromkeys(names, "one\r\ntwo"))) == expected
    assert caplog.text.count("left out 1 (not documents), such as scan.png") == 2


def test_several_inputs_and_a_folder_of_tables_are_read_in_order(tmp_path):
    for name, content in FORMATS.items():
        (tmp_path / name).write_bytes(content)
    assert [*read_documents(sorted(tmp_path.iterdir()), id="id")] == ROWS * 7
    assert [id_ for id_, _ in read_documents(tmp_path)] == [id_ for id_, _ in ROWS] * 6


def test_quotes_in_an_unquoted_tsv_are_text(read):
    cells = ['"open', "plain", 'screen 15"', '"Hello" she said', '"never closed', "last"]
    content = "id\ttext\n" + "".join(f"x\t{cell}\n" for cell in cells)
    assert texts(read("t.tsv", content, quote="none")) == cells
    assert texts(read("t.tsv", content.replace('"open', "open")))[1:] == cells[1:]
    with pytest.raises(KillickError, match=r'line 2: .*`quote="none"`'):
        read("t.tsv", content)
    assert texts(read("t.tsv", 'id\ttext\tn\n1\t"a\nb"\t2\n')) == ["a\nb"]


@pytest.mark.parametrize("orient", ["columns", "records", "index", "split", "table", "values"])
def test_json_as_pandas_writes_it(read, orient):
    frame = pd.DataFrame({"n": [7, 8, 9], "said": LONG})
    assert texts(read("t.json", frame.to_json(orient=orient))) == LONG


def test_json_records_with_inner_parts(read):
    assert texts(read("t.json", '{"id": 1, "text": "a b", "tags": ["c", "d"]}')) == ["a b"]
    assert texts(read("t.json", '[{"user": "Ann Lee", "data": {"text": "fine"}}]')) == ["fine"]


def test_a_stray_cell_is_refused_and_an_error_cell_is_text(read):
    assert texts(read("t.xlsx", workbook(a=[["Survey results"], [], ["text"], ["#N/A"]]))) == [
        "#N/A"
    ]
    with pytest.raises(KillickError, match="stray cells"):
        read("t.xlsx", workbook(a=[["text"], *[[]] * 3000, [None] * 3000 + ["x"]]))


def test_sparks_marker_is_no_document_and_counts_are_not_text(tmp_path):
    (tmp_path / "_SUCCESS").touch()
    (tmp_path / "part-0.parquet").write_bytes(FORMATS["t.parquet"])
    assert [*read_documents(tmp_path, id="id")] == ROWS
    (tmp_path / "docword.txt").write_text("1\n1\n1\n1 1 1\n")
    with pytest.raises(KillickError, match="holds counts"):
        list(read_documents(tmp_path))


@pytest.mark.parametrize("seed", range(20))
def test_any_table_that_csv_writes_reads_back(read, seed):
    draw = random.Random(seed)
    rows = [
        [str(i), "".join(draw.choices("ab ,;\t\"'\né#=", k=draw.randrange(12))), "z"]
        for i in range(40)
    ]
    written = io.StringIO()
    quoting = draw.choice([csv.QUOTE_MINIMAL, csv.QUOTE_ALL])
    csv.writer(written, delimiter=draw.choice(",;\t|"), quoting=quoting).writerows(
        [["id", "text", "more"], *rows]
    )
    assert read("t.csv", written.getvalue(), None, "id") == [(id_, text) for id_, text, _ in rows]


@pytest.mark.parametrize(
    ("name", "cells", "ids"),
    [
        ("ID", "31", "31"),
        ("_id", "33", "33"),
        ("ticketId", "31", "31"),
        ("customer_id", "33", "12"),
        ("paid", "31", "12"),
    ],
)
def test_a_column_that_is_plainly_the_id_is_used(read, name, cells, ids):
    records = [{name: cell, "text": "a b"} for cell in cells]
    for file, content in [
        ("t.csv", pd.DataFrame(records).to_csv(index=False)),
        ("t.json", json.dumps(records)),
        ("t.parquet", parquet(records)),
    ]:
        for column in (None, "text"):
            assert "".join(id_ for id_, _ in read(file, content, column)) == ids


def test_the_keys_of_json_records_are_their_ids(read):
    content = json.dumps({"b7": {"text": "a b"}, "a2": {"text": "c d"}})
    assert read("t.json", content) == [("b7", "a b"), ("a2", "c d")]


SAID = [{"text": text} for text in LONG]


@pytest.mark.parametrize(
    "value",
    [
        {"message": "success", "data": SAID},
        {"description": "All of March", "tickets": SAID, "errors": []},
        {"text": "OK", "results": SAID, "links": [{"rel": "next"}]},
        {"header": {"status": 0}, "response": {"found": 3, "docs": SAID}},
        {"message": "success", "data": LONG},
    ],
)
def test_the_records_are_found_inside_an_envelope(read, value):
    assert texts(read("t.json", json.dumps(value))) == LONG


def test_a_record_with_replies_is_no_envelope_and_two_arrays_need_a_choice(read):
    assert texts(read("t.json", json.dumps({"text": "Lunch", "replies": SAID}))) == ["Lunch"]
    with pytest.raises(KillickError, match="not one array"):
        read("t.json", json.dumps({"train": SAID, "test": SAID}))


def test_rows_between_stray_quotes_are_pointed_out(read, caplog):
    content = 'id,text\n1,fine\n2,"Good she said\n3,late\n4,a screen of 15"\n5,last\n'
    with caplog.at_level(logging.INFO):
        read("t.csv", 'id,text\n1,"Hello\nthanks, Ann"\n')
        assert "warning" not in caplog.text
        read("t.csv", content)
    assert "line 3: this could be one quoted row or 3 rows" in caplog.text
    assert len(read("t.csv", content, quote="none")) == 5


@pytest.mark.parametrize(
    "content",
    [
        'text\nfine\n"Good she said\nlate\na screen of 15"\nlast\n',
        'id,text\n1,fine\n2,"Good she said\n3,late, again\n4,a screen of 15"\n',
        'id\ttext\n1\tfine\n2\t"Good she said\n3\tlate\tagain\n4\ta screen of 15"\n',
    ],
)
def test_stray_quotes_are_pointed_out_in_one_column_and_among_uneven_rows(read, caplog, content):
    with caplog.at_level(logging.INFO):
        read("t.csv", 'text\n"Say ""hi""\nto Ann"\nfine\n')
        read("t.csv", 'id,text\n1,"Dear Bo,\nit came, at last.\nYours,\nAnn"\n')
        assert "warning" not in caplog.text
        read("t.csv", content)
    assert "line 3: this could be one quoted row or 3 rows" in caplog.text


WRAPPED = "We meet at a hard time, and with\nsome 3,000 men, women and children\nlost, we ask, now."


@pytest.mark.parametrize(
    "rows",
    [
        [["id", "text"], *([n, WRAPPED] for n in range(9))],
        [["text", "land"], *([WRAPPED, "Chile"] for _ in range(9))],
        [["text"], *([WRAPPED] for _ in range(9))],
        [["text"], [WRAPPED], *([said] for said in ["late, again", "fine"] * 9)],
    ],
)
def test_wrapped_prose_in_sound_quotes_draws_no_warning(read, caplog, rows):
    written = io.StringIO()
    csv.writer(written).writerows(rows)
    with caplog.at_level(logging.INFO):
        assert texts(read("t.csv", written.getvalue()))[0] == WRAPPED
    assert "warning" not in caplog.text


def test_a_header_that_may_be_a_document_is_pointed_out(read, caplog):
    rows = "".join(f"web,{text}\n" for text in LONG)
    with caplog.at_level(logging.INFO):
        read("t.csv", "channel,message\n" + rows)
        assert "warning" not in caplog.text
        read("t.csv", "phone,Call me\n" + rows)
    assert "line 1: 'phone | Call me' is taken for the header" in caplog.text


def test_units_and_totals_are_no_documents_but_an_empty_answer_is(read):
    rows = "a,one two,5\nb,,6\nTotal,three,7\n"
    content = f"id,text,cost\n,,(EUR)\n{rows}Total,,18\n"
    assert read("t.csv", content) == [("a", "one two"), ("b", ""), ("Total", "three")]
    assert len(read("t.csv", f"id,text,cost\nb,,n/a\n{rows}")) == 4


@pytest.mark.parametrize(
    "line",
    ['1,"{}",z', '"{}",,z', '1,y,"a ""b"", {}"""', '"1","{}",z', '1,5" {} 6",z', '1,"{}\nb",z'],
)
def test_a_long_row_reads_as_csv_reads_it(read, line):
    line = line.format("word " * 100)
    documents = read("t.csv", f"a,b,c\n0,x,y\n{line}\r\n", "b", "c")
    assert documents[1] == tuple(next(csv.reader([line]))[:0:-1])


def test_quotes_as_spark_writes_them(read):
    cells = ['"say \\"hi\\", then go"', '"a, 15\\""', "C:\\dir", '"b\\", c"', '"D:\\"']
    content = "id,text\n" + "".join(f"1,{cell}\n" for cell in cells)
    assert texts(read("t.csv", content)) == [
        'say "hi", then go',
        'a, 15"',
        "C:\\dir",
        'b", c',
        "D:\\",
    ]


def test_zstd_may_start_with_a_frame_to_skip(read, tmp_path):
    with xopen(tmp_path / "packed.zst", "wb", threads=0) as file:
        file.write(CLEAN.encode())
    frame = b"\x50\x2a\x4d\x18\x04\0\0\0size"
    assert read("t.csv.zst", frame + (tmp_path / "packed.zst").read_bytes()) == ROWS


def test_a_dictionary_is_counted_once_against_the_limit(read, monkeypatch):
    monkeypatch.setattr(streams, "FREE_BYTES", 1 << 20)
    said = [f"ticket {n} " + "word " * 10 for n in range(10_000)] * 5
    packed = io.BytesIO()
    pq.write_table(pa.table({"text": pa.array(said).dictionary_encode()}), packed)
    assert texts(read("t.parquet", packed.getvalue())) == said


@pytest.mark.parametrize("name", FORMATS)
def test_a_damaged_file_is_read_or_refused_but_never_crashes(read, name):
    draw, refused = random.Random(name), 0
    for _ in range(150):
        content = bytearray(FORMATS[name])
        for _ in range(draw.randrange(1, 4)):
            content[draw.randrange(len(content))] = draw.randrange(256)
        try:
            read(name, bytes(content))
        except KillickError:
            refused += 1
    assert refused > 10


def test_parts_remember_their_source():
    documents = ["One\nline.\r\n \r\nTwo.\n", None, "a\nb"]
    assert [*split_documents(documents)] == [
        (0, 1, "One\nline."),
        (0, 2, "Two."),
        (1, 1, ""),
        (2, 1, "a"),
        (2, 2, "b"),
    ]
    windows = split_documents(["a b c d e f g h i", "a b c d e f", "银行利率下调市场反应平淡"], 4)
    assert [part.text for part in windows] == [
        "a b c d",
        "e f g h i",
        "a b c d",
        "e f",
        "银行利率下调市场",
        "反应平淡",
    ]
