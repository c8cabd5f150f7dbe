"""Any bytes, as any text file, are read or refused with a KillickError. Run by `make fuzz`."""

import contextlib
import sys
import tempfile
from pathlib import Path

import atheris

with atheris.instrument_imports(include=["killick"]):
    from killick import KillickError, import_model, read_documents, read_vocabulary
    from killick._io.extraction import mail, pdf, web, word
    from killick._io.extraction.content import UnreadError


def in_this_process(extractor, *damage):
    """A worker would hide the extractor's branches, and count any error of ours as damage."""

    def reader(path):
        with contextlib.suppress(UnreadError, *damage):
            extractor.extract(path.read_bytes(), None).text.encode()

    return reader


READERS = [
    *((name, lambda path: [*read_documents(path)]) for name in ("a.csv", "a.json", "a.txt")),
    ("a.ris", lambda path: [*read_documents(path)]),
    ("a.tsv", lambda path: [*read_documents(path, "text", 1)]),
    *((name, lambda path: [*read_documents(path)]) for name in ("a.mbox", "a.tar")),
    # The email package raises these for broken parameters.
    ("a.eml", in_this_process(mail, ValueError, TypeError)),
    ("a.html", in_this_process(web)),
    ("a.pdf", in_this_process(pdf, pdf.pypdfium2.PdfiumError)),
    ("a.docx", in_this_process(word, Exception)),
    ("words", read_vocabulary),
    ("model", import_model),
]


def read(data, folder):
    name, reader = READERS[data[0] % len(READERS)] if data else READERS[0]
    (folder / name).write_bytes(data[1:])
    with contextlib.suppress(KillickError):
        reader(folder / name)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        atheris.Setup(sys.argv, lambda data: read(data, Path(scratch)))
        atheris.Fuzz()
