"""Writes a file so that no reader, crash or power cut ever finds half of it. Every stored file goes through here."""

import os
import secrets
from functools import partial
from pathlib import Path

PRIVATE = 0o600
"""The mode of a file that only its owner may read."""


def write_whole(path: Path, content: str | bytes, *, mode: int = 0o666, durable: bool = True) -> None:
    """Replaces the file or leaves it as it was. Raises OSError.

    Unless it is `durable`, it does not wait for the disk, and a power cut may leave the file empty.
    """
    draft = path.with_name(f".{secrets.token_hex(6)}.unfinished")
    try:
        with open(draft, "wb", opener=partial(os.open, mode=mode)) as file:
            file.write(content.encode(errors="replace") if isinstance(content, str) else content)
            file.flush()
            if durable:
                os.fsync(file.fileno())
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)
