"""Workbooks are read as their sheets show them, and written back whole."""

import csv
import datetime
import gc
import logging
import re
import tempfile
import zipfile
from contextlib import contextmanager
from pathlib import Path

import openpyxl
import pyarrow.parquet as pq
import pytest
import xlsxwriter
import xlwt
from killick import KillickError, TopicModel, read_documents
from planted import themed_texts

ADDED = ["theme", "share", "theme_2", "evidence", "status"]
TEXTS = ["apple pear plum apple", "train tram bus train", "violin harp cello harp"]
THEMES = ["Fruit", "Travel", "_x0041_ Music"]
TICKETS = [["id", "text", "who"], *([n + 1, text, "ann"] for n, text in enumerate(TEXTS))]
COLUMNS = [{"header": name} for name in TICKETS[0]]
SHEET = "xl/worksheets/sheet1.xml"


@pytest.fixture(scope="module")
def model():
    themes = dict(zip(THEMES, ["apple", "train", "violin"], strict=True))
    return TopicModel(3, themes=themes, n_jobs=1).fit(themed_texts(300))


@pytest.fixture(autouse=True)
def in_an_empty_folder(tmp_path, monkeypatch, caplog):
    monkeypatch.chdir(tmp_path)
    caplog.set_level(logging.INFO, "killick")


@contextmanager
def xlsx(rows=TICKETS, top=0):
    """Makes in.xlsx. The block may add to the book and its first sheet."""
    with xlsxwriter.Workbook("in.xlsx") as book:
        sheet = book.add_worksheet("Tickets")
        for number, row in enumerate(rows, top):
            sheet.write_row(number, 0, row)
        yield book, sheet


def repack(rename=str, edit=lambda name, text: text):
    with zipfile.ZipFile("in.xlsx") as old:
        parts = {name: old.read(name).decode() for name in old.namelist()}
    with zipfile.ZipFile("in.xlsx", "w") as new:
        for name, text in parts.items():
            new.writestr(rename(name), edit(name, text))


def ods(body, styles=""):
    spaces = " ".join(
        f'xmlns:{name}="urn:oasis:names:tc:opendocument:xmlns:{name}:1.0"'
        for name in ("office", "style", "table", "text")
    )
    with zipfile.ZipFile("in.ods", "w") as archive:
        archive.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        archive.writestr(
            "content.xml",
            f"<office:document-content {spaces}>{styles}<office:body><office:spreadsheet>{body}"
            "</office:spreadsheet></office:body></office:document-content>",
        )
    return "in.ods"


def ods_cell(text, more='office:value-type="string"'):
    return f"<table:table-cell {more}><text:p>{text}</text:p></table:table-cell>"


def ods_row(*cells, more=""):
    cells = (cell if cell.startswith("<table:") else ods_cell(cell) for cell in cells)
    return f"<table:table-row {more}>{''.join(cells)}</table:table-row>"


def ods_sheet(*rows, more='table:name="Tickets"'):
    return f"<table:table {more}>{''.join(rows)}</table:table>"


def cells(column, path="in.xlsx", **options):
    return [document.id for document in read_documents(path, id=column, **options)]


def texts(path="in.xlsx", **options):
    return [document.text for document in read_documents(path, **options)]


def as_csv(model, path="in.xlsx", **options):
    model.label_table(path, "out.csv", **options)
    with Path("out.csv").open(encoding="utf-8-sig", newline="") as file:
        return [row[: -len(ADDED)] for row in csv.reader(file)]


def labelled(model, **options):
    model.label_table("in.xlsx", "out.xlsx", **options)
    return openpyxl.load_workbook("out.xlsx")["Tickets"]


def part(name):
    with zipfile.ZipFile("out.xlsx") as archive:
        return archive.read(name).decode()


def values(row):
    return [cell.value for cell in row]


SHOWN = [
    (17, "000000", "000017"),
    (2024.1, "0.00", "2024.10"),
    (2.675, "0.00", "2.68"),
    (0.125, "0.0%", "12.5%"),
    (1234.5, "#,##0.00", "1,234.50"),
    (5550100123, "[<=9999999]###-####;(###) ###-####", "(555) 010-0123"),
    (17, '"INV-"0000', "INV-0017"),
    (17, "[$-409]000", "017"),
    (1234567, "000", "1234567"),
    (17, "0,000", "0,017"),
    (5550100, "[<=9999999]###-####;(###) ###-####", "555-0100"),
    (-1234567.5, "#,##0_);[Red](#,##0)", "(1,234,568)"),
    (-0.5, "0.0#\\ [$€-407]", "-0.5 €"),
    (0, '"yes";;"no"', "no"),
    (1234567, "#,##0,", "1234567"),
    (123456789012345, "General", "123456789012345"),
    (123456789012345, "@", "123456789012345"),
    (123456789012345, "0.00E+00", "123456789012345"),
    (0.1 + 0.2, "General", "0.3"),
    (45323, "dd/mm/yy", "2024-02-01"),
    (45323, "mmm yyyy", "2024-02-01"),
    (45566, "yyyy\\.mm", "2024-10-01"),
    (45323.75, "m/d/yy h:mm AM/PM", "2024-02-01 18:00:00"),
    (0.75, "h:mm", "18:00:00"),
    (1.5, "[h]:mm", "36:00:00"),
]


@pytest.mark.parametrize("kind", ["xlsx", "xls"])
def test_numbers_are_read_as_shown_and_dates_in_iso_form(kind):
    rows = [["id", "text"], *([None, "apple"] for _ in SHOWN)]
    if kind == "xlsx":
        with xlsx(rows) as (book, sheet):
            for row, (value, code, _) in enumerate(SHOWN, 1):
                sheet.write(row, 0, value, book.add_format({"num_format": code}))
    else:
        book = xlwt.Workbook()
        sheet = book.add_sheet("Tickets")
        sheet.write(0, 0, "id")
        sheet.write(0, 1, "text")
        for row, (value, code, _) in enumerate(SHOWN, 1):
            sheet.write(row, 0, value, xlwt.easyxf(num_format_str=code))
            sheet.write(row, 1, "apple")
        book.save("in.xls")
    assert cells("id", f"in.{kind}", text="text") == [shown for _, _, shown in SHOWN]


@pytest.mark.parametrize("from_1904", [False, True])
@pytest.mark.parametrize("built_in_format", [14, 31, 57])
def test_dates_in_any_calendar_and_built_in_format(built_in_format, from_1904):
    with xlsxwriter.Workbook("in.xlsx", {"date_1904": from_1904}) as book:
        sheet = book.add_worksheet()
        sheet.write_row(0, 0, ["day", "text"])
        sheet.write(1, 0, datetime.date(2024, 2, 1), book.add_format({"num_format": 14}))
        sheet.write(1, 1, "apple")
    repack(edit=lambda _, xml: xml.replace('numFmtId="14"', f'numFmtId="{built_in_format}"'))
    assert cells("day") == ["2024-02-01"]


def test_another_format_gets_codes_as_shown_and_amounts_in_full(model):
    with xlsx([["id", "month", "rate", "sum", "text"]]) as (book, sheet):
        for row, numbers in enumerate([(17, 2024.1, 1 / 3, 1200), (123456, 2024.11, 0.5, 7)], 1):
            for column, code in enumerate(["000000", "0.00", "0.00", "#,##0"]):
                sheet.write(row, column, numbers[column], book.add_format({"num_format": code}))
            sheet.write(row, 4, "apple")
    assert as_csv(model)[1:] == [
        ["000017", "2024.10", str(1 / 3), "1200", "apple"],
        ["123456", "2024.11", "0.50", "7", "apple"],
    ]
    model.label_table("in.xlsx", "out.parquet")
    table = pq.read_table("out.parquet", columns=["id", "month", "rate", "sum"])
    assert [*table.to_pylist()[0].values()] == ["000017", 2024.1, 1 / 3, 1200]


def test_a_hidden_column_is_read_only_if_it_is_named(model, caplog):
    rows = [["id", "text", "reply"], *([n, "secret " * 20, text] for n, text in enumerate(TEXTS))]
    with xlsx(rows) as (_, sheet):
        sheet.set_column("B:B", options={"hidden": True})
    assert texts() == TEXTS
    assert "hidden columns (B)" in caplog.text
    assert as_csv(model)[:2] == [["id", "reply"], ["0", TEXTS[0]]]
    assert texts(text=3) == TEXTS
    assert texts(text="text") == texts(text=2) == ["secret " * 20] * 3
    sheet = labelled(model)
    assert sheet.column_dimensions["B"].hidden
    assert values(sheet[2])[1:4] == ["secret " * 20, TEXTS[0], "Fruit"]


def test_hidden_rows_are_read_and_counted(model, caplog):
    with xlsx() as (_, sheet):
        sheet.set_row(2, options={"hidden": True})
    assert texts() == TEXTS
    assert "filtered out were read too (1)" in caplog.text
    sheet = labelled(model)
    assert (sheet["D3"].value, sheet.row_dimensions[3].hidden) == ("Travel", True)


def test_hidden_rows_stay_out_of_outputs_that_would_show_them(model, run, caplog):
    with xlsx([*TICKETS, [4, "apple CONFIDENTIAL", "bob"], *TICKETS[1:] * 10]) as (_, sheet):
        sheet.set_row(4, options={"hidden": True})
    assert [row[1] for row in as_csv(model)[1:]] == TEXTS * 11
    assert "passed over rows that are hidden or filtered out (1)" in caplog.text
    model.save("m")
    result = run("report", "m", "in.xlsx", "-o", "r.html", "--no-stability")
    assert "passed over rows that are hidden" in result.stderr
    page = Path("r.html").read_text("utf-8")
    assert "plum" in page
    assert "CONFIDENTIAL" not in page


def test_labels_are_visible_where_every_spare_column_is_hidden(model):
    with xlsx() as (_, sheet):
        sheet.set_column("D:XFD", options={"hidden": True})
    sheet = labelled(model)
    assert values(sheet[1])[3:] == ADDED
    spans = [(span.min, span.max, span.hidden) for span in sheet.column_dimensions.values()]
    assert spans == [(4, 8, False), (9, 16384, True)]


def test_a_merged_cell_belongs_to_each_of_its_rows(model):
    with xlsx([["id", "text", "who"], [], *([n, text] for n, text in enumerate(TEXTS))]) as made:
        made[1].merge_range("B1:B2", "text")
        made[1].merge_range("C3:C4", "ann")
    assert cells("who") == ["ann", "ann", ""]
    assert [row[2] for row in as_csv(model)] == ["who", "ann", "ann", ""]


@pytest.mark.parametrize("saved", ["", 0])
def test_a_formula_without_a_result_is_refused_where_it_matters(model, saved):
    with xlsx() as (_, sheet):
        for row in (1, 2, 3):
            sheet.write_formula(row, 2, f"=B{row + 1}", None, saved)
    assert texts() == TEXTS
    assert labelled(model)["C2"].value == "=B2"
    for use in (lambda: texts(text="who"), lambda: cells("who"), lambda: as_csv(model)):
        with pytest.raises(KillickError, match="C2 was saved without its result"):
            use()


def test_results_that_are_zero_or_empty_are_results():
    with xlsx() as (_, sheet):
        for row, result in enumerate([0, "EMPTY", 2], 1):
            sheet.write_formula(row, 2, "=A1", None, result)
    repack(edit=lambda _, xml: xml.replace("EMPTY", ""))
    assert cells("who") == ["0", "", "2"]


def test_totals_are_no_document(model):
    with xlsx() as (_, sheet):
        columns = [{"header": "id", "total_string": "All"}, *COLUMNS[1:]]
        sheet.add_table("A1:C5", {"columns": columns, "total_row": True})
    assert texts() == TEXTS
    sheet = labelled(model)
    (table,) = sheet.tables.values()
    assert (table.ref, table.autoFilter.ref, sheet["D5"].value) == ("A1:H5", "A1:H4", None)
    with xlsx([*TICKETS, ["Total", None, 3]]):
        pass
    assert texts() == TEXTS
    with xlsx() as (_, sheet):
        sheet.write_formula("A5", "=SUM(A2:A4)", None, 6)
    assert texts() == TEXTS
    with xlsx([*TICKETS, [4, "Total"]]):
        pass
    assert texts() == [*TEXTS, "Total"]


@pytest.mark.parametrize("text", [None, "q2", "text"])
def test_a_table_under_a_row_of_codes(model, text):
    with xlsx(top=1) as (_, sheet):
        sheet.write_row("A1", ["q1", "q2", "q3"])
        sheet.add_table("A2:C5", {"columns": COLUMNS})
    assert texts(text=text) == TEXTS
    sheet = labelled(model, text=text)
    (table,) = sheet.tables.values()
    assert table.column_names == values(sheet[2]) == [*TICKETS[0], *ADDED]
    assert (table.ref, sheet["D3"].value) == ("A2:H5", "Fruit")


def test_a_table_takes_in_the_columns_beside_it_and_keeps_its_names_distinct(model):
    with xlsx() as (_, sheet):
        sheet.add_table("A1:C4", {"columns": [*COLUMNS[:2], {"header": "Status"}]})
        sheet.set_column("C:C", options={"hidden": True})
        sheet.write("E1", "exported in May")
    sheet = labelled(model)
    (table,) = sheet.tables.values()
    assert table.column_names == values(sheet[1])
    assert table.column_names[3:] == ["Column4", "exported in May", *ADDED[:4], "killick_status"]


@pytest.mark.parametrize(
    ("before", "note_at", "after"),
    [
        ("$A$1:$C$4", None, "$A$1:$H$4"),
        ("$A:$C", None, "$A:$H"),
        ("$A$1:$C$4", "E1", "$A$1:$J$4"),
        ("$A$1:$C$4", "M3", "$A$1:$H$4"),
    ],
)
def test_a_filter_takes_in_the_labels_in_both_places(model, before, note_at, after):
    with xlsx() as (_, sheet):
        sheet.autofilter("A1:C4")
        if note_at:
            sheet.write(note_at, "exported")
    repack(
        edit=lambda _, xml: xml.replace("$A$1:$C$4", before).replace(
            'Filter ref="A1:C4"', f'Filter ref="{before.replace("$", "")}"'
        )
    )
    sheet = labelled(model)
    assert sheet.auto_filter.ref == after.replace("$", "")
    assert f">Tickets!{after}<" in part("xl/workbook.xml")
    assert not note_at or sheet[note_at].value == "exported"


def test_labels_beyond_a_note_touch_the_table(model):
    with xlsx() as (_, sheet):
        sheet.write("E1", "exported")
    assert values(labelled(model)[1]) == [*TICKETS[0], "Column4", "exported", *ADDED]


def test_a_folder_of_workbooks_keeps_every_shown_column(model, tmp_path):
    with xlsx() as (book, sheet):
        sheet.write("A2", 17, book.add_format({"num_format": "0000"}))
        sheet.set_column("C:C", options={"hidden": True})
    (tmp_path / "months").mkdir()
    (tmp_path / "in.xlsx").rename("months/may.xlsx")
    assert as_csv(model, "months")[:2] == [["id", "text"], ["0017", TEXTS[0]]]


def test_a_filter_is_not_stretched_over_other_cells(model):
    with xlsx() as (_, sheet):
        sheet.autofilter("A1:C4")
        sheet.write("E3", "rate")
    with pytest.raises(KillickError, match="E3 stands where"):
        labelled(model)


@pytest.mark.parametrize(
    ("rename", "edit"),
    [
        (lambda name: name.replace("/", "\\"), str),
        (lambda name: name.replace("sheet1", "Sheet1"), str),
        (lambda text: text.replace("workbook.xml", "workbook2.xml"),) * 2,
    ],
)
def test_parts_under_unusual_names_keep_their_sheets_and_charts(model, rename, edit):
    with xlsx() as (book, sheet):
        book.add_worksheet("Notes").write("A1", "read me")
        chart = book.add_chart({"type": "bar"})
        chart.add_series({"values": "=Tickets!$A$2:$A$4"})
        sheet.insert_chart("M1", chart)
    repack(rename, lambda _, xml: edit(xml))
    model.label_table("in.xlsx", "out.xlsx")
    assert cells("theme", "out.xlsx") == THEMES
    assert texts("out.xlsx", sheet="Notes", header=False) == ["read me"]
    assert "Tickets!$A$2:$A$4" in part("xl/charts/chart1.xml")


def test_text_that_looks_like_markup_stays_text(model, tmp_path):
    odd = ["_x0041_", "<r>a & b</r>", "a\x0bb"]
    (tmp_path / "in.csv").write_text("id,text\n" + "".join(f"{id_},harp\n" for id_ in odd))
    model.label_table("in.csv", "out.xlsx", "text")
    assert cells("id", "out.xlsx") == odd
    assert cells("theme", "out.xlsx") == [THEMES[2]] * 3


@pytest.mark.parametrize("small", [[["text"], ["bus"], ["tram"]], [["bus"]] * 20])
def test_a_short_month_is_not_taken_for_notes(small):
    with xlsx([["text"], *[["apple pear"]] * 200]) as (book, _):
        book.add_worksheet("February").write_column("A1", [row[0] for row in small])
    with pytest.raises(KillickError, match=r"'Tickets', 'February'.*`sheet`"):
        texts()


def test_a_codebook_is_taken_for_notes():
    with xlsx([*TICKETS, *TICKETS[1:] * 20]) as (book, _):
        notes = book.add_worksheet("Columns")
        notes.write_column("A1", TICKETS[0])
        notes.write_column("B1", ["a number", "what they wrote", "the agent"])
    assert len(texts()) == 63


@pytest.mark.parametrize(
    "edit",
    [
        str,
        lambda xml: re.sub(r"<(/?)(?=\w)", r"<\1x:", xml).replace("xmlns=", "xmlns:x="),
        lambda xml: xml.replace('<c r="XFD1048576"', "<c s='0' r='XFD1048576'"),
    ],
)
def test_a_stray_cell_is_refused_however_it_is_spelled(edit):
    with xlsx() as (_, sheet):
        sheet.write("XFD1048576", 1)
    repack(edit=lambda name, xml: edit(xml) if name == SHEET else xml)
    with pytest.raises(KillickError, match="'Tickets', that reaches to XFD1048576"):
        texts()


@pytest.mark.parametrize("chunk_bytes", [50, 1 << 20])
@pytest.mark.parametrize("unplaced", ["", ' r="B[0-9]"', ' r="[A-C][0-9]"'])
def test_cells_are_found_wherever_the_xml_is_cut_and_however_they_are_placed(
    monkeypatch, chunk_bytes, unplaced
):
    monkeypatch.setattr("killick._io.workbooks.xlsx._CHUNK_BYTES", chunk_bytes)
    with xlsx([["text", "id"], *([text] for text in TEXTS)]) as (book, sheet):
        sheet.write_column("B2", [7, 8, 9], book.add_format({"num_format": "000"}))
    repack(edit=lambda name, xml: re.sub(unplaced, "", xml) if name == SHEET else xml)
    assert [*read_documents("in.xlsx")] == [*zip(["007", "008", "009"], TEXTS, strict=True)]


def test_a_stray_cell_on_another_sheet_does_no_harm():
    with xlsx() as (book, _):
        other = book.add_worksheet()
        other.write("A1", "x")
        other.write("XFD1048576", "x")
    assert texts() == TEXTS


def test_stray_and_endless_cells_in_other_kinds():
    gap = ods_row("<table:table-cell/>", more='table:number-rows-repeated="90000"')
    stray = ods_row('<table:table-cell table:number-columns-repeated="1000"/>', "x")
    with pytest.raises(KillickError, match="reaches to ALM90003"):
        texts(ods(ods_sheet(ods_row("text"), ods_row("apple"), gap, stray)))
    wide = ods_cell("x", 'table:number-columns-repeated="16000"')
    with pytest.raises(KillickError, match="limit"):
        texts(ods(ods_sheet(ods_row(wide, more='table:number-rows-repeated="1000000"'))))
    book = xlwt.Workbook()
    sheet = book.add_sheet("Tickets")
    sheet.write(0, 0, "text")
    sheet.write(65535, 255, "x")
    book.save("in.xls")
    with pytest.raises(KillickError, match="reaches to IV65536"):
        texts("in.xls")


def test_an_ods_sheet_is_read_as_shown(model):
    day = ods_cell("01/02/24", 'office:value-type="date" office:date-value="2024-02-01"')
    path = ods(
        ods_sheet(
            '<table:table-column/><table:table-column table:visibility="collapse"/>',
            ods_row("id", "salary", "day", "text"),
            ods_row(
                ods_cell("000017", 'office:value-type="float" office:value="17"'),
                "secret",
                day.replace(">", ' table:number-rows-spanned="3">', 1),
                'apple<text:s text:c="2"/><text:span>pear</text:span></text:p><text:p>plum',
            ),
            ods_row(
                *("b", "secret", "<table:covered-table-cell/>", "bus"),
                more='table:number-rows-repeated="2"',
            ),
            ods_row("<table:table-cell/>", more='table:number-rows-repeated="1048000"'),
        )
        + ods_sheet(*[ods_row("old")] * 40, more='table:name="Old" table:style-name="ta2"'),
        '<style:style style:name="ta2"><style:table-properties table:display="false"/>'
        "</style:style>",
    )
    assert as_csv(model, path) == [
        ["id", "day", "text"],
        ["000017", "2024-02-01", "apple  pear\nplum"],
        *[["b", "2024-02-01", "bus"]] * 2,
    ]


def test_an_xls_sheet_is_read_as_shown(model):
    book = xlwt.Workbook()
    sheet = book.add_sheet("Tickets")
    for row, (id_, text, _) in enumerate(TICKETS):
        sheet.write(row, 0, id_)
        sheet.write(row, 1, text)
    sheet.write(0, 2, "who")
    sheet.write_merge(1, 2, 2, 2, "ann")
    sheet.col(0).hidden = True
    book.save("in.xls")
    assert as_csv(model, "in.xls") == [
        ["text", "who"],
        *map(list, zip(TEXTS, ["ann", "ann", ""], strict=True)),
    ]


@pytest.mark.parametrize("source", ["in.csv", "in.xlsx"])
@pytest.mark.parametrize(("rows", "room"), [(1, 3000), (1, 7500), (400, 3000)])
def test_a_full_disk_gives_its_error_and_leaves_nothing(
    model, tmp_path, monkeypatch, source, rows, room
):
    resource = pytest.importorskip("resource")
    table = [["id", "text"], *([n, f"apple {n**99:x}"] for n in range(2, rows + 2))]
    if room > 3000:  # Enough for each temporary file, and then the output fails.
        if not Path("/dev/full").exists():
            pytest.skip("this system has no /dev/full")
        (tmp_path / "out.xlsx").symlink_to("/dev/full")
    with xlsx(table):
        (tmp_path / "in.csv").write_text("".join(f"{id_},{text}\n" for id_, text in table))
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    before = set(tmp_path.iterdir())
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (room, limits[1]))
    try:
        with pytest.raises(OSError, match=r"too large|No space"):
            model.label_table(source, "out.xlsx")
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    gc.collect()  # Whatever was left open complains now.
    assert set(tmp_path.iterdir()) == before
