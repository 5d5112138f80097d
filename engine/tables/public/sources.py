"""The publishers' files: where they come from, where they are kept, and that they are the right bytes."""

import csv
import hashlib
import logging
import os
from dataclasses import dataclass
from pathlib import Path

from ...errors import InputError
from ...folders import DATA, cache_folder
from ...i18n import msg
from ...progress import Progress

MANIFEST = DATA / "public" / "manifest.csv"
_TIMEOUT = 20  # seconds of silence


@dataclass(frozen=True)
class SourceFile:
    file: str
    sha256: str
    url: str
    publisher: str
    host: str
    licence: str

    @property
    def path(self) -> Path:
        return sources_folder() / self.file


def sources_folder() -> Path:
    return Path(os.environ.get("RISKDIAL_SOURCES") or cache_folder() / "sources")


def source_files(prefixes: tuple[str, ...]) -> list[SourceFile]:
    with MANIFEST.open(encoding="utf-8", newline="") as lines:
        return [SourceFile(**row) for row in csv.DictReader(lines) if row["file"].startswith(prefixes)]


def fetch(files: list[SourceFile], progress: Progress) -> None:
    """Download whatever is missing or damaged. A folder named by RISKDIAL_SOURCES is only ever read."""
    lacking = [source for source in files if not _is_sound(source)]
    if lacking and os.environ.get("RISKDIAL_SOURCES"):
        raise _by_hand(lacking, msg("Some files are missing or altered."))
    for done, source in enumerate(lacking):
        progress(done / len(lacking))
        try:
            _download(source)
        except OSError as error:  # all that requests raises is one
            raise _by_hand(lacking[done:], msg("{file} could not be downloaded.", file=source.file)) from error
        except ValueError as error:
            cause = msg("The download of {file} is not the expected file, and was discarded.", file=source.file)
            raise _by_hand(lacking[done:], cause) from error


def _is_sound(source: SourceFile) -> bool:
    return source.path.is_file() and hashlib.sha256(source.path.read_bytes()).hexdigest() == source.sha256


def _download(source: SourceFile) -> None:
    import pooch

    pooch.get_logger().setLevel(logging.WARNING)
    downloader = pooch.HTTPDownloader(timeout=_TIMEOUT)
    pooch.retrieve(source.url, source.sha256, source.path.name, source.path.parent, downloader=downloader)


def _by_hand(files: list[SourceFile], cause: object) -> InputError:
    return InputError(
        "{cause} To work without a network, save these files in {folder} under the names given:{files}",
        cause=cause,
        folder=sources_folder(),
        files="".join(f"\n{source.file}  {source.url}" for source in files),
    )
