"""Any bytes, as any text file, are read or refused with a KillickError. Run by `make fuzz`."""

import contextlib
import sys
import tempfile
from pathlib import Path

import atheris

with atheris.instrument_imports(include=["killick"]):
    from killick import KillickError, import_model, read_documents, read_vocabulary

READERS = [
    *((name, lambda path: [*read_documents(path)]) for name in ("a.csv", "a.json", "a.txt")),
    ("a.tsv", lambda path: [*read_documents(path, "text", 1)]),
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
