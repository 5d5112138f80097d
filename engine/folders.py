"""Where RiskDial reads and writes."""

import contextlib
import os
from pathlib import Path

import platformdirs

from .errors import InputError

ROOT = Path(__file__).parents[1]
DATA = ROOT / "data"


def cache_folder() -> Path:
    """For what can be made again."""
    return _private(platformdirs.user_cache_path("riskdial"))


def workspace_folder() -> Path:
    """For what users saved, which a system's cache cleaner must not take."""
    return _private(platformdirs.user_data_path("riskdial"))


def _private(when_installed: Path) -> Path:
    in_checkout = (ROOT / "pyproject.toml").exists()
    folder = Path(os.environ.get("RISKDIAL_HOME") or (ROOT / "cache" if in_checkout else when_installed))
    with contextlib.suppress(OSError):
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    if not (os.access(folder, os.W_OK) and folder.is_dir()):
        raise InputError("RiskDial cannot keep its files in {path}. Set RISKDIAL_HOME to another folder.", path=folder)
    return folder
