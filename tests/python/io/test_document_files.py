"""PDF, Word, HTML and mail, alone and in folders and archives."""

import gzip
import io
import socket
import tarfile
import zipfile
import zlib
from email.message import EmailMessage

import pytest
from killick import KillickError, TopicModel, read_documents
from killick._io import streams
from killick._io.documents import read_records
from killick._io.extraction import mail, pdf, pool, web, word
from killick._io.extraction.content import UnreadError
from killick._io.options import ReadOptions
from killick._io.readers import files

FULL = "a line that is long enough to fill the whole width of the column"
LOCK = b"/Encrypt<</Filter/Standard/V 1/R 2/P -4/O(%b)/U(%b)>>/ID[(a)(a)]" % (b"o" * 32, b"u" * 32)


def make_pdf(*pages, catalog=b"", trailer=b""):
    """Each page is a list of (left, height, text), or its packed stream."""
    kids = b" ".join(b"%d 0 R" % (3 + 2 * n) for n in range(len(pages)))
    objects = [
        b"<</Type/Catalog/Pages 2 0 R%b>>" % catalog,
        b"<</Type/Pages/Count %d/Kids[%b]>>" % (len(pages), kids),
    ]
    for page in pages:
        if not isinstance(page, bytes):
            shown = (f"BT /F 10 Tf {x} {y} Td ({text}) Tj ET\n" for x, y, text in page)
            page = zlib.compress("".join(shown).encode())
        objects += [
            b"<</Type/Page/Parent 2 0 R/MediaBox[0 0 600 800]/Contents %d 0 R/Resources<</Font<<"
            b"/F<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>>>>>>>" % (len(objects) + 2),
            b"<</Length %d/Filter/FlateDecode>>\nstream\n%b\nendstream" % (len(page), page),
        ]
    body = b"".join(b"%d 0 obj\n%b\nendobj\n" % pair for pair in enumerate(objects, 1))
    return b"%%PDF-1.4\n%btrailer\n<</Root 1 0 R%b>>\n%%%%EOF" % (body, trailer)


def zipped(members):
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return packed.getvalue()


def tarred(members):
    packed = io.BytesIO()
    with tarfile.open(fileobj=packed, mode="w:gz") as archive:
        for name, content in members.items():
            entry = tarfile.TarInfo(f"./{name}")
            entry.size = len(content)
            archive.addfile(entry, io.BytesIO(content))
    return packed.getvalue()


def make_docx(body, footnotes="", prolog=""):
    root = '<document xmlns="http://schemas.openxmlformats.org/wordprocessingml/2006/main">'
    link = '<Relationship Id="1" Type="x/footnotes" Target="notes.xml"/>'
    return zipped(
        {
            "word/document.xml": f"{prolog}{root}<body>{body}</body></document>",
            "word/_rels/document.xml.rels": f"<Relationships>{link}</Relationships>",
            "word/notes.xml": f"{root}{footnotes}</document>",
            "word/comments.xml": f"{root}{paragraph('a comment')}</document>",
        }
    )


def run(text):
    return f"<r><t>{text}</t></r>"


def paragraph(text):
    return f"<p>{run(text)}</p>"


def letter(subject, body, day=5, **content):
    message = EmailMessage()
    message["From"], message["Subject"] = "Åsa <Asa@example.org>", subject
    message["Date"] = f"{day} Mar 2024 23:30:00 -0800"
    message.set_content(body, **content)
    return message


def boxed(*messages):
    return b"".join(b"From 17@xxx Tue Mar 05 23:30:00 +0000 2024\n%b\n" % one for one in messages)


def written(folder, members):
    for name, content in members.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content)
    return folder


def test_a_pdf_gives_paragraphs_without_its_running_heads():
    bodies = [
        [(50, 700, f"First {FULL}"), (50, 688, "ends here."), (50, 664, f"Second {FULL}")],
        [(50, 700, f"{FULL} inter-"), (50, 688, f"national {FULL}."), (65, 676, f"Third {FULL}")],
        [(50, 700, f"{FULL} too"), (50, 688, "and stops.")],
    ]
    pages = [
        [(50, 770, f"Annual report, part {n}"), *body, (300, 40, str(n))]
        for n, body in enumerate(bodies, 1)
    ]
    assert pdf.extract(make_pdf(*pages), None).text.split("\n\n") == [
        f"First {FULL} ends here.",
        f"Second {FULL} {FULL} inter-\nnational {FULL}.",
        f"Third {FULL} {FULL} too and stops.",
    ]


def test_a_page_that_is_shown_sideways_keeps_its_order():
    page = [(50 - n, 700 - 12 * n, f"{FULL} {n}") for n in range(5)]
    turned = make_pdf(page).replace(b"/MediaBox", b"/Rotate 90/MediaBox")
    assert pdf.extract(turned, None).text == " ".join(text for _, _, text in page)


def test_word_gives_what_its_reader_sees():
    box = f"<txbxContent>{paragraph('boxed')}</txbxContent>"
    body = (
        f'<p><pPr><pStyle val="TOC1"/></pPr>{run("contents")}</p>'
        f"<p>{run('un')}<del>{run('deleted')}</del><ins>{run('broken')}</ins>"
        f"<moveFrom>{run('moved')}</moveFrom><r><rPr><vanish/></rPr><t>hidden</t></r>"
        f"<r><instrText>PAGE</instrText><tab/><Choice>{box}</Choice><Fallback>{box}</Fallback></r>"
        f"{run('end')}</p><tbl><tr><tc>{paragraph('one')}</tc><tc>{paragraph('two')}</tc></tr></tbl>"
    )
    text = word.extract(make_docx(body, paragraph("a note")), None).text
    assert text.split("\n\n") == ["unbroken\tend", "boxed", "one\ttwo", "a note"]


def test_html_gives_its_paragraphs_without_scripts_or_menus():
    page = b"""<title>Site</title><style>p {}</style><script>a = "<p>code"</script>
        <nav>Go</nav><ul><li><a href=/>Home</a></ul><h1>Fish &amp; chips</h1><!-- note -->
        <p>un<b>broken</b> and
        <a href=x>linked</a><p hidden>secret<p>a<br>b<table><tr><td>c<td>d</table>
        <footer>Imprint</footer></html>after"""
    expected = ["Fish & chips", "unbroken and linked", "a\nb", "c d", "after"]
    assert web.extract(page, None).text.split("\n\n") == expected
    assert web.extract(b"<p>Cookies?<main>Body</main>", None).text == "Body"


@pytest.mark.parametrize(
    ("text", "declared", "actual"),
    [
        ("Привет", "koi8-r", "koi8-r"),
        ("“café”", "iso-8859-1", "cp1252"),
        ("café", "iso-8859-1", "utf-8"),
        ("café", "", "utf-16"),
        ("Возврат денег за посылку не пришёл", "nonsense", "cp1251"),
        ("日本語", "iso-2022-jp", "iso-2022-jp"),
    ],
)
def test_a_declared_encoding_is_used_if_the_bytes_bear_it_out(text, declared, actual):
    page = f'<meta charset="{declared}"><p>{text}'.encode(actual)
    assert web.extract(page, None).text == text


def test_a_charset_may_have_a_name_that_python_lacks():
    message = b"Content-Type: text/plain; charset=Windows-874\n\n" + "สวัสดี".encode("cp874")
    assert mail.extract(message, None).text == "สวัสดี"


@pytest.mark.parametrize("around", ["<div class='content sidebar'>", "<nav><a href=x>Home</a>"])
def test_a_page_is_not_lost_inside_what_seems_to_be_a_menu(around):
    article = ". ".join([FULL] * 4)
    assert web.extract(f"<p>Shop</p>{around}<p>{article}".encode(), None).text.split("\n\n") == [
        "Shop",
        article,
    ]


def test_a_page_is_known_by_its_start_unless_each_line_is_one(tmp_path):
    page = f"<!DOCTYPE html><html><p>{FULL}</p></html>\n".encode()
    whole = page.replace(b"><", b">\n<")
    written(tmp_path, {"one": whole, "two": page * 2, "asked": page + b"Why"})
    assert [document.text for document in read_documents(tmp_path / "one")] == [FULL]
    assert len([*read_documents([tmp_path / "two", tmp_path / "asked"])]) == 4


def test_mail_gives_its_subject_and_one_body_without_attachments():
    message = letter("Re: [list] Grüße aus Köln", "schön", charset="latin-1", cte="base64")
    message.add_alternative("<p>schön</p>", subtype="html")
    message.add_attachment("attached", filename="a.txt")
    message.add_attachment(letter("inner", "forwarded"))
    assert mail.extract(bytes(message), None)[:4] == (
        "Grüße aus Köln\n\nschön",
        "2024-03-05 23:30:00",
        "asa@example.org",
        "Re: [list] Grüße aus Köln",
    )
    html = "<div>Yes</div>\n<div>thanks</div><blockquote>Shall<br>we?</blockquote>"
    text = mail.extract(bytes(letter("Plan", html, subtype="html")), None).text
    assert text == "Plan\n\nYes\nthanks\n\n> Shall\n> we?"


def test_an_mbox_is_cut_only_where_a_message_starts(tmp_path, monkeypatch):
    monkeypatch.setattr(streams, "_CHUNK_BYTES", 700)
    body = "x\n\nFrom 9:30 on\nRoom: 4\n>From here"
    box = boxed(*(bytes(letter(f"S{day}", body, day)) for day in range(1, 29)))
    path = written(tmp_path, {"March.txt.gz": gzip.compress(box)})
    options = ReadOptions(further=(("--date", "Date"), ("--by", "subject")))
    assert [(r.id, r.text, *r.further) for r in read_records([path], options)] == [
        (
            f"March.txt.gz#{n}",
            f"S{n}\n\n{body.replace('>', '')}",
            f"2024-03-{n:02} 23:30:00",
            f"S{n}",
        )
        for n in range(1, 29)
    ]


@pytest.mark.parametrize("end", [b"\n", b"\r\n", b"\r"])
def test_an_mbox_may_have_any_line_break_and_no_times(end):
    box = b"From -\nSubject: one\n\na\n\nFrom -\nSubject: two\n\nb\n".replace(b"\n", end)
    source = streams.Source("a.mbox", io.BytesIO(box), streams.Budget("a.mbox"))
    texts = [mail.extract(message, None).text for message in files._messages_of(source)]
    assert texts == ["one\n\na", "two\n\nb"]


GOOD = {
    "Mail/.Sent/cur/1709680000.M1P2.host:2,S": (bytes(letter("sent", "")), "sent"),
    "a.PDF": (make_pdf([(50, 700, "apple")]), "apple"),
    "b.txt": (b"plain", "plain"),
    "c/d.docx": (make_docx(paragraph("bus")), "bus"),
    "e.html": (b"<p>page", "page"),
    "f.eml": (bytes(letter("subject", "body")), "subject\n\nbody"),
}
BAD = {
    "scan.pdf": (make_pdf([]), "scanned"),
    "locked.pdf": (make_pdf([(50, 700, "x")], trailer=LOCK), "encrypted"),
    "cut.docx": (GOOD["c/d.docx"][0][:99], "damaged"),
    "old.doc": (b"\xd0\xcf\x11\xe0", "does not read"),
    "core": (b"\x7fELF\2\1\1" + bytes(99), "could not be read"),
}
CLUTTER = ("c/~$d.docx", "__MACOSX/._a.PDF", "e_files/frame.html", "Mail/dovecot-uidlist", "l.csv")


@pytest.mark.parametrize("pack", [None, zipped, tarred])
def test_bad_files_are_named_and_the_rest_are_read_in_order(tmp_path, caplog, pack):
    members = dict.fromkeys(CLUTTER, b"clutter") | {n: one[0] for n, one in (BAD | GOOD).items()}
    path = written(tmp_path, {"in": pack(members)}) / "in" if pack else written(tmp_path, members)
    assert [*read_documents(path)] == [(name, text) for name, (_, text) in GOOD.items()]
    warnings = [record.message for record in caplog.records if record.levelname == "WARNING"]
    assert len(warnings) == len(BAD)
    for name, (_, reason) in BAD.items():
        assert any(name in line and reason in line and "left out 1 " in line for line in warnings)


def test_files_that_are_named_one_by_one_are_read_as_a_folder_is(tmp_path):
    written(tmp_path, {name: one[0] for name, one in (BAD | GOOD).items()})
    paths = [tmp_path / name for name in ("scan.pdf", "old.doc", "c/d.docx")]
    assert [*read_documents(paths)] == [("d.docx", "bus")]
    with pytest.raises(KillickError, match=r"no documents; left out 1 scanned.*scan\.pdf"):
        list(read_documents(paths[0]))


def test_a_table_with_its_codebook_is_still_read_as_a_table(tmp_path):
    written(tmp_path, {"codebook.pdf": GOOD["a.PDF"][0], "data.csv": b"id,text\n7,bus\n"})
    assert [*read_documents(tmp_path)] == [("7", "bus")]


def test_labelled_mail_keeps_its_columns(tmp_path):
    written(tmp_path, {"in": boxed(bytes(letter("bus", "")))})
    model = TopicModel.from_topics([[0.9, 0.1], [0.1, 0.9]], ["apple", "bus"])
    model.label_table(tmp_path / "in", tmp_path / "out.csv")
    header, row = (tmp_path / "out.csv").read_text().splitlines()
    assert header.startswith("id,date,sender,subject,text,theme")
    assert row.startswith("in#1,2024-03-05 23:30:00,asa@example.org,bus,bus,")


def test_what_is_past_a_limit_is_refused(monkeypatch):
    monkeypatch.setattr(pdf, "MAX_PAGES", 2)
    monkeypatch.setattr(streams, "FREE_BYTES", 1 << 16)
    parts = (b"Content-Type: multipart/mixed; boundary=%d_\n\n--%d_\n" % (n, n) for n in range(60))
    for extractor, data in [
        (pdf, make_pdf([], [], [])),
        (word, make_docx(" " * 1_000_000)),
        (word, make_docx("<p>" * 300 + "</p>" * 300)),
        (web, b"<div>" * 100_000),
        (mail, b"".join(parts)),
    ]:
        with pytest.raises(UnreadError, match="limit"):
            extractor.extract(data, None)


def test_a_file_that_exhausts_its_worker_costs_only_itself(tmp_path, monkeypatch, caplog):
    lower = (
        "import killick._io.extraction.worker as w; "
        "w.MAX_MEMORY, w.FREE_SECONDS, w.SECONDS_PER_MEGABYTE = 60 << 20, 0.2, 0; serve()"
    )
    monkeypatch.setattr(pool, "_START", pool._START.removesuffix("serve()") + lower)
    monkeypatch.setattr(files, "MAX_BYTES", 2_000_000)
    members = {
        "bomb.pdf": make_pdf(zlib.compress(bytes(70 << 20), 1)),
        "large.html": b"a" * 2_000_001,
        "slow.html": b"<i>" * 4000 + b"</b>" * 400_000,
        "z.html": b"<p>fine",
    }
    assert [*read_documents(written(tmp_path, members))] == [("z.html", "fine")]
    assert "bomb.pdf" in caplog.text
    assert "limit of 2 MB: large.html" in caplog.text
    assert "limit of time: slow.html" in caplog.text


def test_nothing_that_a_file_points_to_is_opened(tmp_path):
    (secret := tmp_path / "secret").write_text("hunter")
    with socket.create_server(("127.0.0.1", 0)) as server:
        url = f"http://127.0.0.1:{server.getsockname()[1]}/"
        doctype = f'<!DOCTYPE d SYSTEM "{url}" [<!ENTITY e SYSTEM "{secret.as_uri()}">]>'
        page = f'{doctype}<p>&e;<img src="{url}"><iframe src="{secret.as_uri()}"></iframe>'
        action = f"/OpenAction<</S/URI/URI({url})>>".encode()
        members = {
            "a.docx": make_docx(paragraph("&e;"), prolog=doctype),
            "b.html": page.encode(),
            "c.eml": bytes(letter("s", page, subtype="html")),
            "d.pdf": make_pdf([(50, 700, "apple")], catalog=action),
        }
        read = dict(read_documents(written(tmp_path / "in", members)))
        server.setblocking(False)
        with pytest.raises(BlockingIOError):
            server.accept()
    assert [*read] == ["b.html", "c.eml", "d.pdf"]
    assert "hunter" not in str(read)
