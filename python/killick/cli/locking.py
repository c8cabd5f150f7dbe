"""Makes commands that change one model file take turns."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from killick.cli import terminal


@contextmanager
def changing(model_path: Path) -> Iterator[None]:
    """Load the model inside the block, so that it holds every change made before this one."""
    import filelock

    target = model_path.resolve()
    lock_path = target.with_name(f".{target.name}.lock")
    lock = filelock.FileLock(lock_path)
    try:
        lock.acquire(blocking=False)
    except filelock.Timeout:
        terminal.note(f"Waiting for another command that is changing {model_path}.")
        lock.acquire()
    try:
        yield
    finally:
        # A command that waits on the removed file notices, and locks a new one.
        with suppress(OSError):
            lock_path.unlink()
        lock.release()
