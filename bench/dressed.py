"""Measures what a footer, HTML or a quoted reply on some rows costs in agreement with labels."""

import argparse
import csv
import gzip
import html
import random
from collections.abc import Callable, Sequence
from pathlib import Path

import killick
from sklearn.metrics import normalized_mutual_info_score

FOOTER = (
    "This message and its attachments are confidential and meant only for the addressee. If you "
    "received it by mistake, please tell the sender and delete every copy."
)
PAGES = (
    '<div dir="ltr"><p style="margin:0;font-family:Arial">{}</p><br>&nbsp;</div>',
    "<html><head><style>td {{color: gray}}</style></head><body><table><tr><td>{}</td></tr></table>",
    "<!--[if mso]><xml>Normal</xml><![endif]--><p class=MsoNormal><span>{}<o:p></o:p></span></p>",
    '<p>{}</p><a href="https://example.com/view?id=1&amp;lang=en"><img src="logo.png"></a>',
)
WROTE = "On Mon, Jan 5, 2026 at 10:32 AM Ann Oak <ann@example.com> wrote:"
HEADER = "From: Ann Oak\nSent: Monday, January 5, 2026 10:32 AM\nTo: Support\nSubject: RE: help"


def with_footer(text: str, _other: str, _chance: random.Random) -> str:
    return f"{text}\n\n{FOOTER}"


def with_html(text: str, _other: str, chance: random.Random) -> str:
    return chance.choice(PAGES).format(html.escape(text).replace("\n", "<br>"))


def with_quoted_reply(text: str, other: str, chance: random.Random) -> str:
    marked = "\n".join(f"> {line}" for line in other.splitlines())
    styles = (
        f"{text}\n\n{WROTE}\n{marked}",
        f"{WROTE}\n{marked}\n\n{text}",
        f"{text}\n\n-----Original Message-----\n{HEADER}\n\n{other}",
        f"{text} {WROTE} {' '.join(other.split())}",
        f"{html.escape(text)}<br>{html.escape(WROTE)}<blockquote>{html.escape(other)}</blockquote>",
    )
    return chance.choice(styles)


Dressing = Callable[[str, str, random.Random], str]
DRESSINGS: dict[str, Dressing] = {
    "footer": with_footer,
    "HTML": with_html,
    "quoted reply": with_quoted_reply,
}


def dressed(texts: Sequence[str], dress: Dressing, share: float) -> list[str]:
    chance = random.Random(1)
    return [
        dress(text, chance.choice(texts), chance) if chance.random() < share else text
        for text in texts
    ]


def read(path: Path) -> tuple[list[str], list[str]]:
    opener = gzip.open if path.suffix == ".gz" else open
    with opener(path, "rt", encoding="utf-8", newline="") as file:
        rows = list(csv.DictReader(file))
    return [row["text"] for row in rows], [row["label"] for row in rows]


def agreement(texts: list[str], labels: list[str], clean: bool) -> float:
    model = killick.TopicModel(len(set(labels)), clean=clean).fit(texts)
    themes = [label.theme for label in model.label(texts)]
    return float(normalized_mutual_info_score(labels, themes))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="CSV files with the columns text and label")
    parser.add_argument("--share", type=float, default=0.35, help="of the rows that are dressed")
    parser.add_argument("--no-clean", dest="clean", action="store_false")
    args = parser.parse_args()

    print("| corpus | NMI as it is |", " | ".join(DRESSINGS), "|")
    print("|---" * (2 + len(DRESSINGS)) + "|")
    for path in sorted(args.folder.glob("*.csv*")):
        texts, labels = read(path)
        forms = [texts, *(dressed(texts, dress, args.share) for dress in DRESSINGS.values())]
        scores = " | ".join(f"{agreement(form, labels, args.clean):.3f}" for form in forms)
        print(f"| {path.name.partition('.')[0]} | {scores} |", flush=True)


if __name__ == "__main__":
    main()
