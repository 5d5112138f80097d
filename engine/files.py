"""Reading and writing the files that users name."""

import secrets
from pathlib import Path

from .errors import InputError


def read_whole(path: str | Path) -> bytes:
    try:
        return Path(path).read_bytes()
    except OSError as error:
        raise InputError("Cannot read {path}: {cause}", path=path, cause=error.strerror) from error


def write_whole(path: str | Path, content: bytes) -> None:
    """All or nothing, so that a failure leaves an earlier file as it was."""
    target = Path(path)
    draft = target.parent / f".{target.name}.{secrets.token_hex(4)}"
    try:
        if target.exists() and not target.is_file():  # such as /dev/stdout
            target.write_bytes(content)
            return
        draft.write_bytes(content)
        draft.replace(target)
    except OSError as error:
        if draft.exists():
            draft.unlink()
        raise InputError("Cannot write {path}: {cause}", path=path, cause=error.strerror) from error
