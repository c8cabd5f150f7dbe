"""Simulated documents in each form that `features.py` reads, made on first use."""

import datetime
import io
import itertools
import json
import textwrap
import zipfile
from collections.abc import Callable
from functools import cached_property
from pathlib import Path
from typing import Any

import killick
import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import scipy.sparse as sp

TOPICS = 20
WORDS = 5000
LENGTH = 80
# So that the text is taken for English, and has stop words to lose.
FUNCTION_WORDS = ("the", "of", "and", "to", "in", "that", "is", "with", "for", "was", "it", "on")
SYLLABLES = [first + second for first in "bdfgklmnprstvz" for second in "aeiou"]
FIRST_HAN, HAN_CHARACTERS = 0x4E00, 3000
WORD_NAMESPACE = "http://schemas.openxmlformats.org/wordprocessingml/2006/main"


def as_pdf(text: str) -> bytes:
    lines = "".join(f"({line})'" for line in textwrap.wrap(text, 100))
    page = f"BT /F 9 Tf 11 TL 50 760 Td {lines} ET"
    objects = (
        "<</Type/Catalog/Pages 2 0 R>>",
        "<</Type/Pages/Count 1/Kids[3 0 R]>>",
        "<</Type/Page/Parent 2 0 R/MediaBox[0 0 600 800]/Contents 4 0 R"
        "/Resources<</Font<</F<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>>>>>>>",
        f"<</Length {len(page)}>>\nstream\n{page}\nendstream",
    )
    body, index = "%PDF-1.4\n", "xref\n0 5\n0000000000 65535 f \n"
    for number, content in enumerate(objects, 1):
        index += f"{len(body):010} 00000 n \n"
        body += f"{number} 0 obj\n{content}\nendobj\n"
    return f"{body}{index}trailer\n<</Size 5/Root 1 0 R>>\nstartxref\n{len(body)}\n%%EOF".encode()


def as_word(text: str) -> bytes:
    packed = io.BytesIO()
    body = f"<body><p><r><t>{text}</t></r></p></body>"
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr(
            "word/document.xml", f'<document xmlns="{WORD_NAMESPACE}">{body}</document>'
        )
    return packed.getvalue()


def as_page(text: str) -> bytes:
    return f"<!doctype html><html><body><p>{text}</p></body></html>".encode()


def as_message(text: str) -> str:
    return (
        "From ann@example.com Mon Jan  5 10:32:00 2026\nFrom: Ann Oak <ann@example.com>\n"
        f"Date: Mon, 5 Jan 2026 10:32:00 +0000\nSubject: {text[:30]}\n\n{textwrap.fill(text)}\n\n"
    )


class Inputs:
    def __init__(self, documents: int, folder: Path, threads: int) -> None:
        self.documents, self.threads, self._folder = documents, threads, folder

    def _drawn(self, documents: int, seed: int) -> list[list[int]]:
        """Each document's words in a random order."""
        planted = killick.planted_model(TOPICS, WORDS)
        counts = killick.simulate(planted, documents, LENGTH, seed=seed).counts
        words = np.repeat(counts.indices, counts.data.astype(int)).reshape(documents, LENGTH)
        drawn: list[list[int]] = np.random.default_rng(seed).permuted(words, axis=1).tolist()
        return drawn

    def _english(self, documents: int, seed: int) -> list[str]:
        spellings = [*map("".join, itertools.product(SYLLABLES, repeat=3))][::61]
        chance = np.random.default_rng(seed)
        return [
            " ".join(
                f"{FUNCTION_WORDS[before]} {spellings[word]}"
                for before, word in zip(
                    chance.integers(len(FUNCTION_WORDS), size=LENGTH).tolist(), words, strict=True
                )
            )
            for words in self._drawn(documents, seed)
        ]

    def _file(self, name: str, text: str) -> Path:
        (self._folder / name).write_text(text, encoding="utf-8")
        return self._folder / name

    def _files(self, suffix: str, encode: Callable[[str], bytes]) -> Path:
        folder = self._folder / suffix
        folder.mkdir()
        for number, text in enumerate(self.texts):
            (folder / f"{number}.{suffix}").write_bytes(encode(text))
        return folder

    @cached_property
    def texts(self) -> list[str]:
        return self._english(self.documents, seed=1)

    @cached_property
    def lines(self) -> Path:
        return self._file("lines.txt", "\n".join(self.texts))

    @cached_property
    def embeddings(self) -> Any:
        """Of 384 dimensions, as the sums of a random vector for each word."""
        meanings = np.random.default_rng(1).standard_normal((WORDS, 384), np.float32)
        return np.array([meanings[words].sum(axis=0) for words in self._drawn(self.documents, 1)])

    @cached_property
    def embeddings_file(self) -> Path:
        np.save(path := self._folder / "embeddings.npy", self.embeddings)
        return path

    @cached_property
    def more_lines(self) -> Path:
        """A tenth as many new documents."""
        return self._file("more.txt", "\n".join(self._english(self.documents // 10, seed=2)))

    @cached_property
    def chinese(self) -> Path:
        """About as many bytes as `lines`, with three random characters for each word."""
        codes = np.random.default_rng(1).integers(HAN_CHARACTERS, size=(WORDS, 3)) + FIRST_HAN
        spellings = ["".join(map(chr, word)) for word in codes.tolist()]
        texts = (
            "".join(spellings[word] + "的的的，"[place % 4] for place, word in enumerate(words))
            for words in self._drawn(self.documents, seed=1)
        )
        return self._file("chinese.txt", "\n".join(texts))

    @cached_property
    def table(self) -> Any:
        rows, first_day = range(self.documents), datetime.date(2025, 1, 1)
        days = [str(first_day + datetime.timedelta(row % 365)) for row in rows]
        groups = ["abc"[row % 3] for row in rows]
        return pd.DataFrame({"text": self.texts, "group": groups, "day": days})

    @cached_property
    def csv(self) -> Path:
        return self._file("table.csv", self.table.to_csv(index=False))

    @cached_property
    def jsonl(self) -> Path:
        return self._file("table.jsonl", "\n".join(map(json.dumps, self.table.to_dict("records"))))

    @cached_property
    def parquet(self) -> Path:
        pq.write_table(pa.Table.from_pandas(self.table), path := self._folder / "table.parquet")
        return path

    @cached_property
    def workbook(self) -> Path:
        self.table.to_excel(path := self._folder / "table.xlsx", index=False, engine="xlsxwriter")
        return path

    @cached_property
    def folder(self) -> Path:
        return self._files("txt", str.encode)

    @cached_property
    def pdf(self) -> Path:
        return self._files("pdf", as_pdf)

    @cached_property
    def word(self) -> Path:
        return self._files("docx", as_word)

    @cached_property
    def pages(self) -> Path:
        return self._files("html", as_page)

    @cached_property
    def mail(self) -> Path:
        return self._file("mail.mbox", "".join(map(as_message, self.texts)))

    @cached_property
    def counts(self) -> Path:
        counts, vocabulary = killick.count_words(self.texts)
        self._file("counts.vocab", "\n".join(vocabulary))
        sp.save_npz(path := self._folder / "counts.npz", counts, compressed=False)
        return path

    @cached_property
    def corpus(self) -> Path:
        killick.write_corpus(self.texts, path := self._folder / "texts.corpus")
        return path

    @cached_property
    def saved(self) -> Path:
        killick.TopicModel(TOPICS).fit(self.texts).save(path := self._folder / "model.killick")
        return path

    @cached_property
    def exported(self) -> Path:
        self.model.export(path := self._folder / "topics.csv")
        return path

    @cached_property
    def theme(self) -> str:
        """Two words of one topic."""
        return ",".join(self.model.topics()[0].words[:2])

    @property
    def model(self) -> killick.TopicModel:
        """A new copy each time, so that no run finds the work of another."""
        return killick.load(self.saved).set_params(n_jobs=self.threads)

    @property
    def new(self) -> killick.TopicModel:
        return killick.TopicModel(TOPICS, n_jobs=self.threads)
