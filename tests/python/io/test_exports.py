"""Files as survey tools, bibliographic databases and web services export them."""

import csv
import io
import json
import logging

import openpyxl
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from killick import KillickError, TopicModel, read_documents
from killick._io import streams
from killick._io.readers import tagged
from planted import themed_texts

SAID = [
    "apple pear plum and more apple, with pear",
    "the train and the bus were late, so tram",
    "a violin, a harp and a cello played",
    "plum pear apple and a plum again",
]
NUMBERED = [*enumerate(SAID)]


@pytest.fixture
def read(tmp_path):
    def read(name, content, *columns, **options):
        (tmp_path / name).write_bytes(content if isinstance(content, bytes) else content.encode())
        return [*map(tuple, read_documents(tmp_path / name, *columns, **options))]

    return read


def texts(documents):
    return [text for _, text in documents]


def delimited(rows, delimiter=","):
    written = io.StringIO()
    csv.writer(written, delimiter=delimiter).writerows(rows)
    return written.getvalue()


def saved(rows, path):
    if path.suffix == ".xlsx":
        book = openpyxl.Workbook()
        for row in rows:
            book.active.append([cell or None for cell in row])
        book.save(path)
    elif path.suffix == ".tsv":
        path.write_bytes(delimited(rows, "\t").encode("utf-16"))
    elif path.suffix == ".parquet":
        pq.write_table(pa.table({name: cells for name, *cells in zip(*rows, strict=True)}), path)
    else:
        path.write_bytes(delimited(rows).encode())
    return path


def rows_in(path):
    if path.suffix == ".xlsx":
        return [[cell or "" for cell in row] for row in openpyxl.load_workbook(path).active.values]
    with path.open(encoding="utf-8-sig", newline="") as file:
        return [*csv.reader(file, delimiter="\t" if path.suffix == ".tsv" else ",")]


def json_lines(values):
    return "".join(json.dumps(value) + "\n" for value in values)


CODES = ["StartDate", "Progress", "ResponseId", "Q1", "Q2"]
WORDING = ["Start Date", "Progress", "Response ID", "From 0 to 10, how was it?", "Tell us\nmore"]
IMPORT_IDS = [json.dumps({"ImportId": code}) for code in CODES]
ANSWERS = [[f"2024-03-0{n + 1} 10:00", "100", f"R_{n}", str(n + 5), said] for n, said in NUMBERED]
SURVEYS = {
    "three rows": ([CODES, WORDING, IMPORT_IDS], ANSWERS),
    "no import ids": ([CODES, WORDING], ANSWERS),
    "no wording": ([CODES, IMPORT_IDS], ANSWERS),
    "numbered variables": ([["V1", "V2", "V3", "Q1", "Q2"], WORDING], ANSWERS),
    "only questions": (
        [["Q1", "Q2"], ["Which plan?", "What went wrong?"]],
        [[["Free", "Paid"][n % 2], said] for n, said in NUMBERED],
    ),
    "labels under names": (
        [["CASE", "STARTED", "why"], ["Number of the interview", "Start", "Opinion"]],
        [[str(n), f"2024-03-0{n + 1}", said] for n, said in NUMBERED],
    ),
    "ids last": (
        [["Plan", "Respondent ID", "Why?"], ["Response", "", "Open-Ended Response"]],
        [[["Free", "Paid"][n % 2], str(n), said] for n, said in NUMBERED],
    ),
    "an instruction": (
        [["id", "Q1"], ["Respondent", "Please describe your visit."]],
        [[str(n), said] for n, said in NUMBERED],
    ),
    "choices under questions": (
        [
            ["Respondent ID", "Start Date", "Age?", "", "Tell us " + "very " * 15 + "much."],
            ["", "", "18-24", "25-34", "Open-Ended Response"],
        ],
        [
            [f"1100{n}", f"03/0{n + 1}/2024", "18-24" * (n % 2), "25-34" * (1 - n % 2), said]
            for n, said in NUMBERED
        ],
    ),
}


@pytest.mark.parametrize("suffix", [".csv", ".tsv", ".xlsx"])
@pytest.mark.parametrize("survey", SURVEYS)
def test_a_survey_is_read_and_labelled_below_all_its_header_rows(themed, tmp_path, survey, suffix):
    header, answers = SURVEYS[survey]
    path = saved(header + answers, tmp_path / f"in{suffix}")
    for column in (None, header[0][-1], header[1][-1]):
        assert texts(read_documents(path, column)) == SAID
    width, themes = len(header[0]), [label.theme for label in themed.label(SAID)]
    for kind in {suffix, ".xlsx" if suffix == ".csv" else ".csv"}:
        themed.label_table(path, tmp_path / f"out{kind}")
        rows = rows_in(tmp_path / f"out{kind}")
        assert [row[:width] for row in rows] == header + answers
        assert [row[width] for row in rows] == ["theme", *[""] * (len(header) - 1), *themes]
        assert texts(read_documents(tmp_path / f"out{kind}", width)) == SAID


@pytest.mark.parametrize(
    "first",
    [
        ["", "", "Free", "Why is it late?"],
        ["n/a", "unknown", "Trial", "Why is it late?"],
        ["new", "soon", "Trial", "It is late"],
        ["7", "soon", "Trial", "Response"],
    ],
)
def test_an_odd_first_answer_is_no_row_of_the_header(read, first):
    rows = [[str(n), f"2024-03-0{n + 1}", ["Free", "Paid"][n % 2], said] for n, said in NUMBERED]
    content = delimited([["n", "date", "plan", "text"], first, *rows])
    assert texts(read("t.csv", content)) == [first[-1], *SAID]


PAPERS = [f"Paper {n}\n\n{said}" for n, said in NUMBERED]


@pytest.mark.parametrize("suffix", [".csv", ".xlsx", ".parquet"])
def test_a_bibliography_gives_titles_and_abstracts_however_long_its_references(tmp_path, suffix):
    rows = [[f"Paper {n}", "Acta", said, "Lee A., On things, 1990; " * 40] for n, said in NUMBERED]
    names = ["Title", "Source title", "Abstract", "References"]
    path = saved([names, *rows, ["Alone", "Acta", "", ""]], tmp_path / f"t{suffix}")
    assert texts(read_documents(path)) == [*PAPERS, "Alone"]
    assert texts(read_documents(path, "abstract")) == [*SAID, ""]


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_rows_may_end_in_a_delimiter_that_the_header_lacks(themed, read, tmp_path, encoding):
    rows = "".join(f'J\tPaper {n}\t{said}\t"Big" news\tW:{n}\t\r\n' for n, said in NUMBERED)
    assert texts(read("t.txt", f"PT\tTI\tAB\tSO\tUT\r\n{rows}".encode(encoding))) == PAPERS
    themed.label_table(tmp_path / "t.txt", tmp_path / "out.txt")
    lines = (tmp_path / "out.txt").read_text("utf-8-sig").splitlines()
    assert [line.split("\t")[10] for line in lines] == ["status", *["ok"] * 4]
    assert texts(read("t.csv", "n,said\n" + "".join(f'{n},"{t}",\n' for n, t in NUMBERED))) == SAID


@pytest.mark.parametrize("name", ["t.txt", "t.tsv"])
@pytest.mark.parametrize("title", ["Searched in May\n\n", "Searched in May\t\t\n"])
def test_a_title_may_stand_above_rows_that_end_in_a_delimiter(read, name, title):
    rows = "".join(f"Paper {n}\t{said}\tW:{n}\t\n" for n, said in NUMBERED)
    assert texts(read(name, f"{title}TI\tAB\tUT\n{rows}")) == PAPERS


def test_quotes_that_were_not_doubled_are_text_if_the_row_then_fits(read):
    cells = ['On "Parcels", and "People"', 'a screen of 15"', "plain, too"]
    content = "id,text,year,more\n" + "".join(f'"a","{cell}",2020,""\n' for cell in cells)
    assert texts(read("t.csv", content)) == cells
    with pytest.raises(KillickError, match="line 2: a quoted cell is not closed"):
        read("t.csv", 'id,text\n"a","On "this","that""\n')


TAGGED = {
    "a.ris": "{n}. \nTY  - JOUR\nAU  - Lee, A\nAU  - Oak, B\nT1  - Paper {n}\nN2  - {a}\n{b}\n"
    "Y1  - 2020/05//\nJF  - Acta\nER  -\n\n",
    "a.ciw": "FN Clarivate\nVR 1.0\nPT J\nAU Lee, A\n   Oak, B\nTI Paper\n   {n}\nSO Acta\n"
    "AB {a}\n   {b}\nCR Elm C, 1990\nPY 2020\nUT WOS:{n}\nER\n\nEF\n\ufeff",
    "a.nbib": "\nPMID- 9{n}\nDP  - 2020 May 4\nTI  - Paper {n}\nAB  - {a}\n      {b}\n"
    "FAU - Lee, A\nAU  - Lee A\nFAU - Oak, B\nPT  - Review\nJT  - Acta\n",
    "a.enw": "%0 Journal Article\n%T Paper {n}\n%A Lee, A\n%A Oak, B\n%J Acta\n%D 2020\n"
    "%X {a}\n{b}\n\n",
}


def references(name):
    halves = [(n, *said.split(" ", 1)) for n, said in NUMBERED]
    return "".join(TAGGED[name].format(n=n, a=a, b=b) for n, a, b in halves)


@pytest.mark.parametrize("name", TAGGED)
def test_tagged_references_are_one_document_each(themed, read, tmp_path, name):
    content = references(name)
    assert texts(read(name, content)) == PAPERS
    assert texts(read("t.txt", content.replace("\n", "\r\n").encode("utf-16"))) == PAPERS
    assert read("t.txt", content, "%X" if name == "a.enw" else "AB", "year")[0] == ("2020", SAID[0])
    themed.label_table(tmp_path / name, tmp_path / "out.csv")
    names, *rows = rows_in(tmp_path / "out.csv")
    last = dict(zip(names, rows[-1], strict=True))
    assert (last["authors"], last["journal"], last["status"]) == ("Lee, A; Oak, B", "Acta", "ok")


def test_a_folder_of_references_named_txt_gives_each_record(tmp_path):
    rows = "".join(f"Paper {n}\t{said}\tW:{n}\t\n" for n, said in NUMBERED)
    for notes in ("readme.txt", "my search.txt", "to do.txt"):
        (tmp_path / notes).write_text("Searched in May")
    for content in (references("a.ciw"), f"TI\tAB\tUT\n{rows}"):
        for name in ("savedrecs.txt", "savedrecs (1).txt"):
            (tmp_path / name).write_text(content, "utf-8")
        assert texts(read_documents(tmp_path, id="UT")) == PAPERS * 2


def test_tagged_records_have_limits(read, monkeypatch):
    monkeypatch.setattr(tagged, "MOST_CHARACTERS_IN_A_RECORD", 200)
    assert len(read("a.ris", references("a.ris"))) == 4
    with pytest.raises(KillickError, match=r"line 1: .*limit of 200 characters"):
        read("a.ris", "TY  - JOUR\nAB  - a\n" + "more\n" * 50)
    monkeypatch.setattr(tagged, "MOST_TAGS", 3)
    with pytest.raises(KillickError, match="3 different tags"):
        read("a.ris", references("a.ris"))
    with pytest.raises(KillickError, match="does not start as RIS"):
        read("a.ris", "\n".join(SAID))


POSTS = [{"id": f"p{n}", "text": said} for n, said in NUMBERED]
QUOTED = {"tweets": [{"text": "many words " * 99}]}
PAGES = [{"data": POSTS[:3], "includes": QUOTED}, {"data": POSTS[3:]}, {"meta": {"count": 0}}]


@pytest.mark.parametrize(
    "content",
    [
        json_lines(PAGES),
        json.dumps(PAGES),
        "".join(json.dumps(page, indent=1) for page in PAGES),
        json_lines([POSTS[:2], POSTS[2:], []]),
        json.dumps([POSTS[:2], POSTS[2:]]),
        json_lines({"message": "ok", "posts": [post]} for post in POSTS),
        json_lines({"hits": {"hits": [{"_source": post}]}} for post in POSTS),
        json.dumps({"chats": {"list": [{"name": "Ann", "messages": [post]} for post in POSTS]}}),
        "window.YTD.tweets.part0 = " + json.dumps([{"tweet": post} for post in POSTS], indent=1),
        f"const posts =\n{json.dumps(POSTS)};\n",
        f"callback({json.dumps({'items': POSTS})});",
    ],
    ids=range(11),
)
def test_records_are_found_in_pages_wrappers_and_assignments(read, content):
    assert read("unnamed", content) == [(post["id"], post["text"]) for post in POSTS]


def test_a_folder_of_pages_may_end_in_empty_ones(tmp_path):
    for number, page in enumerate([*PAGES, {"data": [], "next": None}]):
        (tmp_path / f"{number}.json").write_text(json.dumps(page))
    assert texts(read_documents(tmp_path)) == SAID


@pytest.mark.parametrize("key", ["title", "body"])
def test_records_with_replies_are_no_pages(read, key):
    threads = [{key: said, "items": [{"text": "many words " * 99}]} for said in SAID]
    assert texts(read("t.jsonl", json_lines(threads))) == SAID


def test_records_with_short_titles_and_a_few_tags_are_no_pages(read):
    records = [{"name": name, "tags": [{"note": SAID[0] * 3}]} for name in ("Red pear", "Old bus")]
    assert texts(read("t.jsonl", json_lines(records))) == ["Red pear", "Old bus"]


def test_a_wrapper_is_opened_for_a_table_and_kept_in_json(themed, read, tmp_path):
    wrapped = [{"status": post} for post in POSTS]
    for column in ("text", "status.text"):
        assert texts(read("t.jsonl", json_lines(wrapped), column)) == SAID
    themed.label_table(tmp_path / "t.jsonl", tmp_path / "out.csv")
    assert rows_in(tmp_path / "out.csv")[0][:3] == ["status.id", "status.text", "theme"]
    themed.label_table(tmp_path / "t.jsonl", tmp_path / "out.json")
    first = json.loads((tmp_path / "out.json").read_text())[0]
    assert (first["status"], first["killick_status"]) == (POSTS[0], "ok")


@pytest.mark.parametrize(
    ("record", "text"),
    [
        ({"text": ["un", {"type": "bold", "text": "paid"}, " bill"]}, "unpaid bill"),
        ({"content": [{"type": "text", "text": "a"}, {"type": "image"}, {"text": "b"}]}, "a\nb"),
        ({"n": 1, "a": {"b": {"c": {"said": SAID[0]}}}}, SAID[0]),
        (
            {"messages": [{"role": "user", "content": said} for said in SAID[:2]]},
            "\n".join(SAID[:2]),
        ),
        ({"body": "ok", "hashtags": [{"text": "many words " * 9}]}, "ok"),
    ],
)
def test_a_text_may_lie_deep_or_come_in_parts(read, record, text):
    assert texts(read("t.jsonl", json_lines([record] * 2))) == [text] * 2


@pytest.mark.parametrize(
    "record",
    [
        lambda said: {"shown": f"<p>{said}</p>", "typed": said, "comments": 3},
        lambda said: {"author": {"about": "I write of many other things"}, "post": {"text": said}},
    ],
)
def test_the_text_is_told_from_its_html_copy_and_from_other_prose(read, record):
    assert texts(read("t.jsonl", json_lines(map(record, SAID)))) == SAID


def test_replies_in_an_envelope_are_records_of_their_own(read):
    def listing(*children):
        return {"kind": "list", "data": {"children": [*children]}}

    def comment(n, *replies):
        return {"kind": "c", "data": {"body": SAID[n], "replies": replies and listing(*replies)}}

    nested = listing(comment(0, comment(1, comment(2))), comment(3))
    assert texts(read("t.json", json.dumps(nested))) == SAID
    first, *others = [{"id": f"p{n}", "snippet": {"said": said}} for n, said in NUMBERED]
    thread = {"id": "p0", "snippet": {"top": first}, "replies": {"comments": others}}
    assert read("t.json", json.dumps({"items": [thread]})) == [(p["id"], p["text"]) for p in POSTS]


def test_lists_of_users_and_channels_above_the_folders_of_messages_are_left_out(tmp_path, caplog):
    (tmp_path / "general").mkdir()
    (tmp_path / "general/day.json").write_text(json.dumps(POSTS[1:]))
    (tmp_path / "early.json").write_text(json.dumps(POSTS[:1]))
    (tmp_path / "users.json").write_text(json.dumps([{"name": "Ann", "job": "Head of the shop"}]))
    with caplog.at_level(logging.INFO):
        assert texts(read_documents(tmp_path)) == texts(read_documents(tmp_path, "text")) == SAID
    assert "such as users.json" in caplog.text


def test_a_text_that_was_cut_short_is_read_whole_unless_it_is_named(read, caplog):
    whole, cut = SAID[0], SAID[0][:20] + "\u2026"
    records = [
        {"text": cut + " https://t.co/a", "extended_tweet": {"full_text": whole}},
        {"text": "RT @ann: " + cut, "retweeted_status": {"extended_tweet": {"full_text": whole}}},
        {"text": whole[:20], "note_tweet": {"text": whole}},
        {"full_text": whole},
        {"text": cut, "quoted": {"text": SAID[1] * 2}, "signed": cut + " Ann"},
    ]
    assert texts(read("t.jsonl", json_lines(records))) == [whole] * 4 + [cut]
    retweet = {"full_text": "RT @ann: " + cut, "retweeted_status": {"full_text": whole}}
    assert texts(read("t.jsonl", json_lines([retweet] * 2))) == [whole] * 2
    with caplog.at_level(logging.INFO):
        assert texts(read("t.jsonl", json_lines(records[:1]), "text")) == [records[0]["text"]]
    assert "fuller text in 'extended_tweet.full_text'" in caplog.text


def test_half_an_emoji_is_no_word_and_is_written_back(themed, read, tmp_path):
    cut = SAID[0] + "\ud83d"
    assert read("t.json", json.dumps([{"id": "\ud83d", "text": cut}])) == [
        ("\ufffd", SAID[0] + "\ufffd")
    ]
    for suffix in (".json", ".csv", ".xlsx", ".parquet"):
        assert themed.label_table(tmp_path / "t.json", tmp_path / f"out{suffix}") == {"ok": 1}
    assert json.loads((tmp_path / "out.json").read_text())[0]["text"] == cut
    assert themed.label([cut]) == themed.label([cut.split()]) == themed.label(SAID[:1])
    halved = TopicModel(3).fit([text + " \udc80" for text in themed_texts(90)])
    assert halved.vocabulary_ == themed.vocabulary_


UNREADABLE = [
    ("BibTeX", "% Mine\n", "@article{{k{n},\n  title = {{{t}}},\n  year = 2020\n}}\n"),
    ("BibTeX", "", "@book{{k{n}, title={{{t}}}}}\n"),
    ("XML", '<?xml version="1.0"?>', "<a>{t}</a>"),
    ("XML", "", '<doc id="{n}">\n{t}\n{t}\n</doc>\n'),
    ("XML", "<posts>\n", '  <row id="{n}" body="{t}" />\n'),
    ("LexisNexis", "", "   {n} of 4 DOCUMENTS\n\nThe Post\n\n{t}\n\n"),
    ("LexisNexis", "", "The Post\n\nBody\n\n{t}\n\nEnd of Document\n"),
    ("Factiva", "", "News\n412 words\n{t}\n\nDocument EXPO000020200504eg540000{n}\n"),
    ("PubMed", "", "1. Acta. 2020 May.\n\n{t}\n\nPMID: 9{n}\n\n"),
    ("PubMed", "", "1: Lee A. {t}\nActa. 2020 May. PMID: 9{n}.\n\n"),
    ("unknown tags", "", "<{n}. >\nVN  - Ovid\nTI  - {t}\n\n"),
    ("vCard", "", "BEGIN:VCARD\nNOTE:{t}\nEND:VCARD\n"),
    ("iCalendar", "BEGIN:VCALENDAR\n", "BEGIN:VEVENT\nSUMMARY:{t}\nEND:VEVENT\n"),
    ("YAML", "---\n", "- id: {n}\n  said: {t}\n"),
    ("YAML", "posts:\n", "  - said: {t}\n"),
    ("SQL", "-- MySQL dump 10.13\n", "INSERT INTO `t` VALUES ({n},'{t}');\n"),
    ("SQL", "CREATE TABLE t (\n  n int\n);\n", "INSERT INTO t VALUES ({n},'{t}');\n"),
    ("RTF", "{\\rtf1\\ansi\n", "{t}\\par\n"),
    ("LaTeX", "\\documentclass{book}\n\\begin{document}\n", "\\section{{{n}}}\n{t}\n"),
    ("subtitles", "", "{n}\n00:00:0{n},000 --> 00:00:09,000\n{t}\n\n"),
    ("TOML", "", '[[post]]\nid = {n}\nsaid = "{t}"\n'),
    ("JavaScript", "var posts = [\n", "  {{\n    said: '{t}',\n  }},\n"),
    ("Python", "", "{{'id': {n}, 'said': '{t}'}}\n"),
    ("a field on each line", "", "review/score: {n}\nreview/text: {t}\n\n"),
    ("a field on each line", "", "RT Journal Article\nA1 Lee\nT1 Paper\nAB {t}\n\n"),
]


@pytest.mark.parametrize(("kind", "top", "form"), UNREADABLE, ids=lambda value: value[:8])
def test_records_and_markup_are_refused_as_what_they_are(read, kind, top, form):
    content = top + "".join(form.format(n=n, t=said) for n, said in NUMBERED)
    with pytest.raises(KillickError, match=f'seems to be .*{kind}.*`format="lines"`'):
        read("t.txt", content)
    assert texts(read("t.txt", content, format="lines")) == content.splitlines()


@pytest.mark.parametrize(
    "form",
    [
        "<p>{t}</p>\n",
        '<div class="a"><b>{t}</b></div>\n',
        "<ann> {t}\n<bo> {t}\n",
        "Ann: {t}\nBo: {t}\nCy: {t}\n\n",
        "Q: {t}\nA: {t}\n",
        "Subject: {t}\n",
        "1/{n}/24, 9:00 PM - Ann: {t}\n",
        "[{n}] {t}\n",
        "RT @ann: {t}\n@bo {{{t}}}\nPT J\n{t}\n",
        "- {t}\n  - {t}\n",
        "INSERT INTO fails with {t}\nCREATE TABLE and {t}\n",
        "{n} of 4 documents say {t}\n",
        "TX  - {t}\nAB  - {t}\n",
        "Review: {t}\nComment: {t}\n",
    ],
)
def test_ordinary_lines_stay_lines(read, form):
    content = "".join(form.format(n=n, t=said) for n, said in NUMBERED)
    assert texts(read("t.txt", content)) == content.splitlines()


@pytest.mark.parametrize(
    "first", ['foo({"a": 1})', '{"a": 1} is wrong', '["a", "b"] too', '<?xml version="1.0"?> fails']
)
def test_a_first_line_that_starts_like_code_is_a_document(read, first):
    assert texts(read("t.txt", "\n".join([first, *SAID]))) == [first, *SAID]


@pytest.mark.parametrize(
    ("form", "held"),
    [
        ("   {n} of 4 DOCUMENTS\n\n{t}\n\n", "articles"),
        ("{t}\r\nEnd of Document\r\n", "articles"),
        ("{t}\nDocument EXPO000020200504eg540000{n}\n", "articles"),
        ("@article{{k{n},\n  title = {{{t}}}\n}}\n", "references"),
    ],
)
def test_a_file_of_many_records_is_not_one_document_of_a_folder(tmp_path, caplog, form, held):
    records = [form.format(n=n, t=said) for n, said in NUMBERED]
    (tmp_path / "many.txt").write_text("".join(records))
    (tmp_path / "one.txt").write_text(records[0])
    assert [document.id for document in read_documents(tmp_path)] == ["one.txt"]
    assert f"left out 1 with many {held}" in caplog.text
    assert len([*read_documents(tmp_path, format="lines")]) == 2


def test_a_codebook_does_not_hide_its_table(tmp_path):
    (tmp_path / "Codebook.txt").write_text("The text is what was said")
    saved([["text"], *zip(SAID)], tmp_path / "answers.csv")
    assert texts(read_documents(tmp_path)) == SAID


def test_a_chat_is_read_beside_its_attachments_and_in_blocks(read, tmp_path):
    messages = [f"[02.01.24, 21:05:0{n}] Ann: {said}" for n, said in NUMBERED]
    (tmp_path / "_chat.txt").write_text("\n".join(messages))
    (tmp_path / "menu.pdf").write_text("not opened")
    assert texts(read_documents(tmp_path)) == messages
    blocks = ["Channel: shop", *(f"[1/2/2024 9:0{n} PM] ann\n{said}" for n, said in NUMBERED)]
    assert [*map(str.strip, texts(read("t.txt", "\n\n".join(blocks))))] == blocks


@pytest.mark.parametrize(
    "stamp", ["1/2/24, 9:05\u202fPM - ", "\u200e[02.01.24, 21:05:09] ", "2024/1/2 下午9:05 - "]
)
def test_a_chat_message_may_take_several_lines(read, monkeypatch, stamp):
    messages = [f"{stamp}Ann: {said}" for said in SAID]
    messages[1] += "\n\nand 3/4 more"
    assert texts(read("chat.txt", "\n".join(messages))) == messages
    monkeypatch.setattr(streams, "MAX_LINES_IN_A_CELL", 2)
    with pytest.raises(KillickError, match="line 2: the message is over the limit"):
        read("chat.txt", "\n".join(messages))
