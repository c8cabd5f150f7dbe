"""What is not words goes, and what only looks like it stays."""

import killick
import pytest
from killick import _core
from killick._report import excerpts

OWN = "parcel arrived broken"
OTHER = "invoice was wrong"
WROTE = "On Mon, Jan 5, 2026 at 10:32 AM Ann Oak <ann@example.com> wrote:"
HEADER = "From: Ann Oak\nSent: Monday, January 5, 2026 10:32 AM\nTo: Bo Elm\nSubject: RE: billing"

DRESSED = [
    '<div class="a" title="b > c"><p>parcel&nbsp;<b>arr</b>ived</p><p>broken</div>',
    "<!DOCTYPE html><style>p {color: red}</style><script>if (a<b) go()</script>" + OWN,
    f"<!--[if mso]>hidden<![endif]--><p class=MsoNormal>{OWN}<o:p></o:p></p>",
    "parcel&lt;br&gt;arrived &amp;amp; &#98;r&#x6f;ken",
    f"<code>`<span class=s>{OWN}</span>`</code>",
    f"<review>{OWN}</review>",
    f'{OWN} <a href="https://example.com/cut',
    "[parcel](docs/parcel.md) **arrived** _broken_\n\n[manual]: https://example.com",
    "RT @ann_oak: #parcel arrived https://t.co/x1 t.co/y2 www.example.org broken @bo htt…",
    f"{OWN}\n\n{WROTE}\n> {OTHER}\n>> older",
    f"{WROTE}\n> {OTHER}\n\n{OWN}",
    f"{OWN}\n\n{WROTE.replace('<ann', '<' + chr(10) + 'ann')}\n\n> {OTHER}",
    f"{OWN}\r\n\r\n{WROTE}\r\n{OTHER}",
    f"{OWN} {WROTE} {OTHER}",
    f"{OWN}\nAm 05.01.2026 um 10:32 schrieb Ann Oak:\n> {OTHER}",
    f"{OWN}\nLe 5 janv. 2026 à 10:32, Ann Oak a écrit :\n{OTHER}",
    f"In article <1@example.com>, ann@example.com (Ann) writes:\n|> {OTHER}\n{OWN}",
    f"{OWN}\n-----Original Message-----\n{HEADER}\n\n{OTHER}",
    f"{OWN}\n________________\n{HEADER}\n\n{OTHER}",
    f"{OWN} {HEADER} {OTHER}".replace("\n", " "),
    f"{OWN} -----Original Message----- {OTHER}",
    f'<div>{OWN}</div><div class="gmail_quote">{WROTE}<blockquote>a\n{OTHER}</blockquote></div>',
    f"{OWN}\n-- \nAnn Oak\nthe best things in life are free",
    f"{OWN}\n\nKind regards,\nAnn Oak\nSales Manager | Example Ltd\n\nSent from my iPhone",
    f"{OWN}. Best regards, Ann Oak Sent from my iPhone",
    "From: ann@example.com\nMessage-ID: <1>\n\tfolded\nSubject: Re: parcel\n\narrived broken",
    f"> {OWN}\n>> {OTHER}",
    f"{WROTE}\n> {OWN}",
    "parcel\n\nBegin forwarded message:\n\n> From: ann@example.com\n> To: Bo\n>\n> arrived broken",
    f"---------- Forwarded message ---------\nFrom: ann@example.com\nTo: Bo\n\n{OWN}",
    f"1/5/26, 9:05\u202fPM - Ann Oak: {OWN}\n1/5/26, 9:06 PM - Bo: <Media omitted>",
    f"\u200e[05.01.26, 21:05:33] mum: {OWN}\n[05.01.26, 21:06:00] Bo: \u200eBild weggelassen",
    f"5/1/2026 9:05 p. m. - +34 600 000 000: {OWN}",
    f"2026/1/5 下午9:05 - Ann: {OWN}",
    f"[21:05] <ann> {OWN}\n[21:06] *** bo has joined #help",
    "<ann> parcel arrived\n<bo> broken",
    f"10:01:02 From Ann Oak to Everyone: {OWN}",
    f"Ann Oak  10:32 AM\n{OWN}",
    f"WEBVTT\n\n1\n00:00:01.000 --> 00:00:04.000 align:start\n<v Ann Oak>{OWN}",
    f'[QUOTE="Ann, post: 1"]{OTHER}[/QUOTE][b]parcel[/b] [url=http://a.com]arrived[/url] broken',
    "Ann: parcel\nBo Elm: arrived\nAnn: broken",
    "Agent: parcel arrived\nCustomer: broken",
    "10:32 ann: parcel\n10:33 bo: arrived\n10:34 ann: broken",
    f"{OWN} On Monday, Ann Oak wrote: > {OTHER}",
    f"{OWN} Ann Oak wrote: > {OTHER}",
    f"{OWN}\nAnn Oak wrote on 5/1/2026 10:32:\n> {OTHER}",
    f"{OWN}\n--\nAnn Oak\nHead of sales for the north",
    f"From: Ann <ann@example.com>\n{OWN}",
    f"[EXTERNAL] RE: {OWN}",
    f"Xref: example.com alt.post:1 alt.mail:2\nFrom: ann@example.com\n\n{OWN}",
]

# Each of these also has words that may go.
KEPT_AMONG_OTHERS = [
    f"Hi Ann,\n\nThanks, Bo.\n\n{OWN.capitalize()}.",
    f"It came late\nThanks, Bo.\n{OWN.capitalize()}.",
    f"Ticket 12\n{HEADER}\n\n{OWN}",
    f"Hi, can you look at this?\n{HEADER}\n\n{OWN}",
    f"A complaint came by mail\nFrom: ann@example.com\nDate: 5 Jan\n{OWN}",
    f"Subject: Delivery\nSummary: {OWN}\nPriority: high",
    f"I get this error:\n\n> {OWN}\n> again\n\nAny idea?",
    f"<p>It shows the following</p><blockquote><p>{OWN}</p></blockquote>",
    f"It fails.\n> TypeError: {OWN}",
    "Problems:\n> parcel arrived\n> broken",
    "[code]parcel[i] arrived[/code] [i]broken[/i]",
]

UNTOUCHED = [
    "C++ and C# say a < b, b > c and i<n && j>0",
    "vector<int>, List<String> and Map<String, Object>",
    "How to centre a <div>",
    "ACME <ACM> buys <Union Trading Inc>",
    "R&D; AT&T and f(&value);",
    "@Override\npublic void run() {}\n@cached\ndef go(): calls[i](x.y)\n@app.route('/')",
    "Use `<br>` or\n```\n<p>tags</p>\n> prompt\n@decorated\n```",
    "It fails:\n>>> import thing",
    "We saw\n>50% of them",
    "asp.net/mvc, amazon.com and late.The end",
    "3:10 to Yuma: a review",
    "On March 4, 1865, Lincoln wrote: with malice toward none",
    "Our trip\nFrom: London\nTo: Paris\nwas late",
    "It failed.\nThanks\nto the update it works now",
    "The photo was sent from my iPhone and never came",
    'Write to "Ann Oak"@example.com or bo@www.example.com/x',
    "How long did you wait?\n> 5 days",
    "I complained. On 05/03/2023 they wrote: we will refund you. They never did.",
    "I complained.\nOn 5 May 2023 the bank wrote:\nyour account is closed",
    "10:30 Budget Review: costs\n12:00 Lunch: soup",
    "Sent from my phone twice",
    "Flight Late 10:30 AM",
    "Good food\n--\nBad service\nCold room",
    "Pros\nBest\nCamera\nBattery life",
    "Card lost. Thanks, It works",
    "when a<b and c=d or e>f",
    'The <input type="radio"> is off',
    "Printer: jams\nScanner: works\nFax: unused",
    "a[i] and b[url] are [/not] tags",
]


def words(text: str, **settings: bool) -> dict[str, int]:
    counts, vocabulary = killick.count_words([text], stop_words=None, n_jobs=1, **settings)
    return dict(zip(vocabulary, counts.toarray()[0].tolist(), strict=True))


@pytest.mark.parametrize("text", DRESSED)
def test_only_the_writers_words_count(text):
    assert words(text) == dict.fromkeys(OWN.split(), 1)


@pytest.mark.parametrize("text", KEPT_AMONG_OTHERS)
def test_the_message_stays_whatever_surrounds_it(text):
    assert set(OWN.split()) <= set(words(text))


@pytest.mark.parametrize("text", UNTOUCHED)
def test_what_only_looks_like_markup_stays(text):
    assert _core.clean_text(text, _core.Cleaning.all()) == text


def test_each_character_is_traced_to_its_place():
    text = "<p>né caf&eacute; &#x4e2d;&#128512;</p>"
    cleaned, origins = _core.clean_text_with_origins(text, _core.Cleaning.all())
    start = cleaned.index("café")
    assert cleaned.split() == ["né", "café", "中😀"]
    assert text[origins[start] : origins[start + 4]] == "caf&eacute;"


def test_without_cleaning_only_addresses_go():
    found = words("<span>parcel</span> @bo ann@example.com", clean=False)
    assert found == {"span": 2, "parcel": 1, "bo": 1}


@pytest.mark.parametrize("clean", [True, False])
def test_a_saved_model_keeps_its_choice(clean, tmp_path):
    texts = [f"parcel courier depot n{i}x" for i in range(30)]
    texts += [f"invoice refund bank n{i}y" for i in range(30)]
    killick.TopicModel(2, clean=clean).fit(texts).save(tmp_path / "model")
    model = killick.load(tmp_path / "model")
    assert model.clean is clean
    assert model.infer(["parcel\n> invoice refund"]).tokens[0] == (1 if clean else 3)


def test_http_is_a_word_once_links_go():
    def vocabulary(clean: bool) -> list[str]:
        return killick.count_words(["http proxy"], language="en", clean=clean)[1]

    assert (vocabulary(True), vocabulary(False)) == (["http", "proxy"], ["proxy"])


def test_evidence_is_marked_in_the_text_as_it_was_and_only_where_it_counted(tmp_path):
    analyzer = killick.write_corpus([OWN], tmp_path / "corpus")._stored.analyzer
    text = "> parcel\n" * 200 + '\n<p class="parcel">My  parcel at the caf&eacute;</p>'
    pieces = excerpts.excerpt(text, ["parcel", "café"], "", analyzer)
    assert pieces[0].endswith('> parcel <p class="parcel">My ')
    assert pieces[1:] == ["parcel", " at the ", "caf&eacute;", "</p>"]
