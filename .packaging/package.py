"""RiskDial, a what-if risk explorer. The wheel installs this file as `riskdial/__init__.py`; see `engine/api.py`."""

from importlib import import_module
from typing import Any


def __getattr__(name: str) -> Any:
    if name.startswith("__") and name != "__all__":
        raise AttributeError(name)
    return getattr(import_module("riskdial.engine.api"), name)  # on first use, so that the command starts quickly
