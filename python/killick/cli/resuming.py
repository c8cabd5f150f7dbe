"""Lets `fit` and `update` go on where they were stopped."""

import contextlib
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from killick._learning import Checkpoints, Settings
from killick.cli import terminal


@contextlib.contextmanager
def resumable(
    settings: Settings, checkpoints: Path | None, destination: Path
) -> Iterator[Settings]:
    """Adds checkpoints, which are deleted only if the block, which saves the model, ends well."""
    folder = (checkpoints or destination.parent) / f"{destination.name}.resume"
    told = False

    def progress(stage: str, fraction: float) -> None:
        nonlocal told
        if stage == "resuming" and not told:
            terminal.note(f"Resuming from the passes in {folder}.")
            told = True
        if settings.progress:
            settings.progress(stage, fraction)

    saved = Checkpoints(folder, every_pass=checkpoints is not None, kept=True)
    yield replace(settings, checkpoints=saved, progress=progress)
    with contextlib.suppress(OSError):
        for file in [*folder.glob("*.killick-pass"), *folder.glob(".killick-*.tmp")]:
            file.unlink()
        folder.rmdir()
