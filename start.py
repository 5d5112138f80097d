"""`python start.py` installs RiskDial into .venv and opens it. `python start.py test` runs its tests.

Anything else after `start.py` is passed to the command line, as in `python start.py train ofdi --out model.json`.
"""

from __future__ import annotations

import hashlib
import os
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent
ENVIRONMENT = ROOT / ".venv"
PYTHON = ENVIRONMENT / ("Scripts/python.exe" if os.name == "nt" else "bin/python")


def install(requirements: str) -> None:
    """Does nothing, and needs no network, while the lists are as they were at the last install."""
    lists = b"".join(
        file.read_bytes() for file in sorted([ROOT / "requirements.txt", *ROOT.glob("[!.]*/requirements*.txt")])
    )
    stamp, digest = ENVIRONMENT / f"installed-{requirements.replace('/', '-')}", hashlib.sha256(lists).hexdigest()
    if stamp.exists() and stamp.read_text() == digest:
        return
    if not PYTHON.exists():
        venv.create(ENVIRONMENT, with_pip=True)
    print("Installing. The first time takes a few minutes.", file=sys.stderr, flush=True)
    if subprocess.call([PYTHON, "-m", "pip", "install", "--quiet", "-r", ROOT / requirements], stdout=sys.stderr):
        sys.exit("The install failed; pip's message is above.")
    stamp.write_text(digest)


def main(words: list[str]) -> int:
    if sys.version_info < (3, 11):  # noqa: UP036  (this file is what an older Python meets first)
        sys.exit("RiskDial needs Python 3.11 or newer.")
    if words[:1] == ["test"]:
        install("tests/requirements.txt")
        return subprocess.call([PYTHON, "-m", "pytest", "-n", "2", "--dist", "loadfile", *words[1:]], cwd=ROOT)
    install("requirements.txt")
    try:
        return subprocess.call([PYTHON, "-m", "engine", *words], env={**os.environ, "PYTHONPATH": str(ROOT)})
    except KeyboardInterrupt:
        return 130


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
