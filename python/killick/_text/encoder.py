"""Sentence encoders in ONNX form, from Hugging Face or a folder. None of a model's code is run."""

from __future__ import annotations

import functools
import hashlib
import importlib.util
import json
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from killick._base import checks
from killick._base.resources import Resources
from killick._core import KillickError, usable_processors
from killick._text.embedding_cache import EmbeddingCache
from killick._text.legibility import Legibility

Vectors = NDArray[np.float32]

# A quantised network would give a text other numbers in each batch.
_NETWORKS = ("onnx/model.onnx", "model.onnx")
_POOLING = "1_Pooling/config.json"
_DOWNLOADED = [*_NETWORKS, "onnx/model.onnx_data", "tokenizer.json", _POOLING]
# Sentence encoders are trained on passages of about this many pieces, whatever they can take.
_MOST_PIECES = 256
_PIECES_IN_BATCH = 2048
# So many texts are sorted by length together, and are kept if the work is then stopped.
_TEXTS_AT_ONCE = 2048


class RecordedEncoder(str):
    """A name that a model's file gave and its user did not, so nothing is downloaded for it."""


def _check_extra() -> None:
    if not all(map(importlib.util.find_spec, ("onnxruntime", "tokenizers", "huggingface_hub"))):
        raise KillickError(
            'an encoder needs an extra; run pip install "killick[embeddings]", or give `embeddings`'
        )


def _downloaded(name: str) -> Path:
    import huggingface_hub

    fetch = functools.partial(huggingface_hub.snapshot_download, name, allow_patterns=_DOWNLOADED)
    # A copy that is here already is used as it is, so that a model's encoder never changes.
    for is_local in (True,) if isinstance(name, RecordedEncoder) else (True, False):
        try:
            folder = Path(fetch(local_files_only=is_local))
        except Exception as error:  # The hub and its HTTP library have no base in common.
            reason = type(error).__name__
            continue
        if not is_local or _network_in(folder):
            return folder
    if isinstance(name, RecordedEncoder):
        raise KillickError(
            f"this model was fitted with the encoder {name}, which is not on this machine; name it "
            "or its folder with `encoder` to fetch it, or give `embeddings`"
        )
    raise KillickError(
        f"the encoder {name} is no folder, and could not be fetched from Hugging Face ({reason}); "
        "check its name and the connection, or download it elsewhere and give its folder"
    )


def _network_in(folder: Path) -> Path | None:
    found = (folder / name for name in _NETWORKS if (folder / name).is_file())
    return next(found, None) if (folder / "tokenizer.json").is_file() else None


class OnnxEncoder:
    """A long text is cut into windows, and its embedding is their mean by length.

    A text in a script that the encoder cannot read gets zeros, which stand for no embedding.
    """

    def __init__(self, folder: Path, network: Path, threads: int) -> None:
        import onnxruntime
        from tokenizers import Tokenizer

        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = threads
        try:
            self._session = onnxruntime.InferenceSession(network, options)
            self._tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json")).compile()
        except Exception as error:  # Neither library has a class for its errors.
            raise KillickError(f"the encoder in {folder} is damaged; fetch it again") from error
        described = json.loads((folder / "tokenizer.json").read_bytes())
        cut, pieces = described.get("truncation") or {}, described["model"]
        unknown = pieces.get("unk_token", pieces.get("unk_id"))
        self._legibility = Legibility(self._tokenizer.get_vocab(), unknown)
        marks = self._tokenizer.encode_batch([""], padding=None)[0].ids
        self._before, self._after = [*marks[:-1]], [*marks[-1:]]
        self._window = min(cut.get("max_length", _MOST_PIECES), _MOST_PIECES) - len(marks)
        pooling = (
            json.loads((folder / _POOLING).read_bytes()) if (folder / _POOLING).is_file() else {}
        )
        self._takes_first_piece = bool(pooling.get("pooling_mode_cls_token"))

    def encode(self, texts: Sequence[str], report: Callable[[float], None]) -> Vectors:
        pieces = self._tokenizer.encode_batch(
            [*texts], add_special_tokens=False, padding=None, truncation=None
        )
        legible = [
            ids if self._legibility.can_read(text, ids) else None
            for text, ids in zip(texts, ([*one.ids] for one in pieces), strict=True)
        ]
        windows = [
            (row, ids[start : start + self._window])
            for row, ids in enumerate(ids or [] for ids in legible)
            for start in range(0, max(len(ids), 1), self._window)
        ]
        windows.sort(key=lambda window: -len(window[1]))
        sums, done = None, 0
        while done < len(windows):
            report(done / len(windows))
            batch = windows[done : done + max(_PIECES_IN_BATCH // (len(windows[done][1]) + 2), 1)]
            vectors = self._run([self._before + ids + self._after for _, ids in batch])
            if sums is None:
                sums = np.zeros((len(texts), vectors.shape[1]), np.float32)
            weights = np.array([max(len(ids), 1) for _, ids in batch], np.float32)
            np.add.at(sums, [row for row, _ in batch], _unit(vectors) * weights[:, None])
            done += len(batch)
        assert sums is not None
        sums[[ids is None for ids in legible]] = 0
        return _unit(sums)

    def _run(self, windows: list[list[int]]) -> Vectors:
        ids = np.zeros((len(windows), len(windows[0])), np.int64)
        mask = np.arange(ids.shape[1]) < np.array([*map(len, windows)])[:, None]
        ids[mask] = np.concatenate(windows)
        known = {
            "input_ids": ids,
            "attention_mask": mask.astype(np.int64),
            "token_type_ids": 0 * ids,
        }
        wanted = [one.name for one in self._session.get_inputs()]
        if not known.keys() >= {*wanted}:
            raise KillickError(f"this network is no sentence encoder: it takes {', '.join(wanted)}")
        outputs = [one.name for one in self._session.get_outputs()]
        output = "sentence_embedding" if "sentence_embedding" in outputs else outputs[0]
        states = self._session.run([output], {name: known[name] for name in wanted})[0]
        if states.ndim == 3:
            states = states[:, 0] if self._takes_first_piece else (states * mask[..., None]).sum(1)
        return np.asarray(states, np.float32)


def _unit(vectors: Vectors) -> Vectors:
    lengths = np.linalg.norm(vectors, axis=1, keepdims=True)
    return np.asarray(vectors / np.maximum(lengths, 1e-30), np.float32)


@functools.lru_cache(1)
def _loaded(folder: Path, network: Path, _identity: str, threads: int) -> OnnxEncoder:
    return OnnxEncoder(folder, network, threads)


def _identity_of(folder: Path, network: Path) -> str:
    files = [network, folder / "tokenizer.json", folder / _POOLING]
    facts = [(f.resolve(), f.stat().st_size, f.stat().st_mtime_ns) for f in files if f.is_file()]
    return hashlib.sha256(repr(facts).encode()).hexdigest()[:32]


def _encode_by_name(name: str, texts: Sequence[str], resources: Resources) -> Vectors:
    _check_extra()
    folder = Path(name) if Path(name).is_dir() else _downloaded(name)
    network = _network_in(folder)
    if network is None:
        raise KillickError(
            f"the encoder {name} lacks tokenizer.json or onnx/model.onnx; name one that has them, "
            "such as Xenova/all-MiniLM-L6-v2"
        )
    identity = _identity_of(folder, network)
    threads = checks.threads(resources.n_jobs) or usable_processors()

    def report(first: int, count: int, part: float) -> None:
        if listener := resources.listener:
            listener("encoding", (first + count * part) / len(texts))

    vectors = np.zeros((0, 2), np.float32)
    with EmbeddingCache(identity) as cache:
        for first in range(0, len(texts), _TEXTS_AT_ONCE):
            some = texts[first : first + _TEXTS_AT_ONCE]
            found = cache.find(some)
            if missing := sorted({*some} - found.keys()):
                encoder = _loaded(folder, network, identity, threads)
                new = encoder.encode(missing, functools.partial(report, first, len(some)))
                found |= cache.add(dict(zip(missing, new, strict=True)))
            if first == 0:
                vectors = np.empty((len(texts), len(found[some[0]])), np.float32)
            vectors[first : first + len(some)] = [found[text] for text in some]
    return vectors


def name_of(encoder: Any) -> str:
    """What a model records. An object has no name by which it could be found again."""
    return str(encoder) if isinstance(encoder, str | Path) else ""


def encode(encoder: Any, texts: Sequence[str], resources: Resources) -> Any:
    """An array with a row for each text."""
    if isinstance(encoder, str | Path):
        return _encode_by_name(
            encoder if isinstance(encoder, str) else str(encoder), texts, resources
        )
    if isinstance(encoder, bytes) or not callable(getattr(encoder, "encode", None)):
        raise KillickError(
            "`encoder` must be a model's name on Hugging Face, a folder, or an object with encode()"
        )
    return encoder.encode([*texts])
