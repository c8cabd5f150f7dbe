"""Lets `fit` and `update` go on where they were stopped."""

import contextlib
from collections.abc import Iterator
from pathlib import Path

from killick._model import TopicModel
from killick.cli import terminal


@contextlib.contextmanager
def resumable(model: TopicModel, checkpoints: Path | None, destination: Path) -> Iterator[None]:
    """The saved passes go only if the block, which saves the model, ends well."""
    model.checkpoints = folder = (checkpoints or destination.parent) / f"{destination.name}.resume"
    model._saves_every_pass, model._keeps_checkpoints = checkpoints is not None, True
    shown, told = model.progress, False

    def progress(stage: str, fraction: float) -> None:
        nonlocal told
        if stage == "resuming" and not told:
            terminal.note(f"Resuming from the passes in {folder}.")
            told = True
        if shown:
            shown(stage, fraction)

    model.progress = progress
    yield
    with contextlib.suppress(OSError):
        for file in [*folder.glob("*.killick-pass"), *folder.glob(".killick-*.tmp")]:
            file.unlink()
        folder.rmdir()
