"""Writes the State of the Union paragraphs to a folder as counts, with every tenth held out."""

import sys
from pathlib import Path

import killick
import numpy as np
import scipy.sparse as sp
from killick.demo import paragraphs


def main(folder: Path) -> None:
    counts, _ = killick.count_words(part.text for part in paragraphs())
    held_out = np.arange(counts.shape[0]) % 10 == 9
    folder.mkdir(exist_ok=True)
    sp.save_npz(folder / "train.npz", counts[~held_out])
    sp.save_npz(folder / "test.npz", counts[held_out])


if __name__ == "__main__":
    main(Path(sys.argv[1]))
