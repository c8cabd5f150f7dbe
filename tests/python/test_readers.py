import bz2
import gzip
import lzma

import pytest
from killick import KillickError, readers
from killick.readers import Reader

ROWS = [("000017", "null"), ("#2", 'a, "b"; c\nd'), ("3", "")]
CLEAN = 'id,text\n000017,null\n#2,"a, ""b""; c\nd"\n3,\n'


def read(path, content, *columns, **options):
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return [tuple(document) for document in Reader(*columns, **options).documents([path])]


@pytest.mark.parametrize(
    "content",
    [
        CLEAN,
        "\ufeff" + CLEAN,
        CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("\n", "\r"),
        CLEAN.rstrip("\n"),
        "\n" + CLEAN.replace("null\n", "null\n\n") + "\n \n",
        "Survey of May, final\n\n".replace(",", "") + CLEAN,
        "Survey,\n,\n" + CLEAN,
        CLEAN.replace("id,text", " ID , Text "),
        'sep=;\nid;text\n000017;null\n#2;"a, ""b""; c\nd"\n3;\n',
        'id\ttext\n000017\tnull\n#2\t"a, ""b""; c\nd"\n3\t\n',
    ],
)
def test_a_table_reads_the_same_however_it_was_saved(tmp_path, content):
    assert read(tmp_path / "t.csv", content, "text", "id") == ROWS


@pytest.mark.parametrize(("suffix", "module"), [("gz", gzip), ("bz2", bz2), ("xz", lzma)])
def test_compressed_files_are_read_and_truncated_ones_refused(tmp_path, suffix, module):
    path, packed = tmp_path / f"t.csv.{suffix}", module.compress(CLEAN.encode())
    assert read(path, packed, None, "id") == ROWS
    with pytest.raises(KillickError, match="truncated"):
        read(path, packed[:-9])


@pytest.mark.parametrize("encoding", ["utf-16", "cp1252", "utf-16-le"])
def test_another_encoding_is_refused_until_it_is_named(tmp_path, encoding):
    content = "café\n".encode(encoding)
    with pytest.raises(KillickError, match="--encoding"):
        read(tmp_path / "t.txt", content)
    assert read(tmp_path / "t.txt", content, encoding=encoding) == [("1", "café\n")]


def test_blank_lines_are_documents(tmp_path):
    assert [text for _, text in read(tmp_path / "t", "a\u2028b\x0c\n\nc")] == [
        "a\u2028b\x0c\n",
        "\n",
        "c",
    ]
    assert read(tmp_path / "t.csv", "body\na\n\nc\n") == [("1", "a"), ("2", ""), ("3", "c")]


def test_a_very_long_cell(tmp_path):
    assert len(read(tmp_path / "t.csv", "id,text\n1," + "x" * 3_000_000)[0][1]) == 3_000_000


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("id,body\n1,text\n", "no column named 'text'; its columns are 'id', 'body'"),
        ("id;body\n1;x\n", "its columns are 'id', 'body'"),
        ("text,text\n1,x\n", "2 columns named 'text'"),
        ('id,text\n1,"a\nb"\n2,c,d\n', "line 4: 3 cells, but the header has 2"),
        ("id,text\n1,a\n2\n", "line 3: 1 cells"),
        ('id,text\n1,a\n2,"open\n3,b\n', "line 3: a quoted cell is not closed"),
        ("\n", "no documents"),
        ('id,body\n1,a\n2,"b; text; c"\n', "its columns are 'id', 'body'"),
        ("the first of two documents\nthe second\n", "looks like a document"),
    ],
)
def test_a_bad_table_is_refused_with_the_place(tmp_path, content, message):
    with pytest.raises(KillickError, match=message):
        read(tmp_path / "t.csv", content)


def test_other_formats_are_not_read_as_lines(tmp_path):
    with pytest.raises(KillickError, match=r"cannot read \.jsonl"):
        read(tmp_path / "t.jsonl", '{"text": "a"}\n')


def test_an_endless_line_is_refused(tmp_path, monkeypatch):
    monkeypatch.setattr(readers, "MAX_CHARACTERS", 100)
    with pytest.raises(KillickError, match="line 2: longer than the limit"):
        read(tmp_path / "t", "short\n" + "x" * 1000)


def test_a_folder_gives_its_text_files_in_order_and_names_what_it_left(tmp_path):
    (tmp_path / "sub").mkdir()
    for name in ("b.TXT", "a.txt", "sub/1790.01", ".DS_Store", "scan.pdf"):
        (tmp_path / name).write_text("one\ntwo")
    notes = []
    documents = list(Reader(on_note=notes.append).documents([tmp_path]))
    assert documents == [(name, "one\ntwo") for name in ("a.txt", "b.TXT", "sub/1790.01")]
    assert "left out 1" in notes[0]
    assert "scan.pdf" in notes[0]


def test_quotes_in_an_unquoted_tsv_are_text(tmp_path):
    cells = ['"open', "plain", 'screen 15"', '"Hello" she said', '"never closed', "last"]
    content = "id\ttext\n" + "".join(f"x\t{cell}\n" for cell in cells)
    assert [text for _, text in read(tmp_path / "t.tsv", content)] == cells
