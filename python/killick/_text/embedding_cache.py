"""Embeddings that an encoder has made, kept on disk under the hashes of their texts."""

from __future__ import annotations

import hashlib
import sqlite3
from collections.abc import Iterable
from types import TracebackType
from typing import Self

import numpy as np
from numpy.typing import NDArray

from killick._core import KillickError

Vector = NDArray[np.float32]

_SECONDS_TO_WAIT = 60


def _key_of(text: str) -> bytes:
    return hashlib.sha256(text.encode()).digest()


class EmbeddingCache:
    """One encoder's file. Several processes may use it at once."""

    def __init__(self, identity: str) -> None:
        from huggingface_hub import cached_assets_path

        folder = cached_assets_path("killick", "embeddings")
        folder.chmod(0o700)  # Much of a text can be recovered from its embedding.
        self._path = folder / f"{identity}.sqlite"

    def __enter__(self) -> Self:
        self._file = sqlite3.connect(self._path, timeout=_SECONDS_TO_WAIT)
        return self

    def __exit__(
        self, kind: type[BaseException] | None, error: BaseException | None, _: TracebackType | None
    ) -> None:
        self._file.close()
        if isinstance(error, sqlite3.Error):
            raise KillickError(
                f"the cache of embeddings cannot be used ({error}); delete {self._path}, or set "
                "HF_ASSETS_CACHE to another folder"
            ) from error

    def find(self, texts: Iterable[str]) -> dict[str, Vector]:
        self._file.execute("CREATE TABLE IF NOT EXISTS vectors (key BLOB PRIMARY KEY, vector BLOB)")
        query = "SELECT vector FROM vectors WHERE key = ?"
        rows = ((text, self._file.execute(query, [_key_of(text)]).fetchone()) for text in texts)
        return {text: np.frombuffer(row[0], np.float32) for text, row in rows if row}

    def add(self, vectors: dict[str, Vector]) -> dict[str, Vector]:
        """Returns what the cache then holds, which another process may have put there first."""
        with self._file:
            self._file.executemany(
                "INSERT OR IGNORE INTO vectors VALUES (?, ?)",
                ((_key_of(text), vector.tobytes()) for text, vector in vectors.items()),
            )
        return self.find(vectors)
