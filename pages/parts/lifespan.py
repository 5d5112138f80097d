"""What the server does as it starts and stops."""

import gc
import threading
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from importlib import import_module

_loading = threading.Lock()


def _load() -> None:
    try:
        for module in ("pages.parts.shell", "pages.parts.explorer"):
            import_module(module)
        gc.freeze()  # the libraries stay for good, so no later collection need stop the dials to walk them
    finally:
        _loading.release()


def wait_until_loaded() -> None:
    """Two threads that import the same packages can find each other's half-made modules."""
    with _loading:
        pass


@asynccontextmanager
async def running(_: object) -> AsyncIterator[None]:
    """Load the pages' code while the browser loads its own, and end the workers with the server."""
    _loading.acquire()
    threading.Thread(target=_load, daemon=True).start()
    yield
    wait_until_loaded()
    import_module("pages.parts.background").workers.clear()
