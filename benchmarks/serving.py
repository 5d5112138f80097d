"""A Streamlit server on loopback and a Chromium to visit it, for the benchmarks and the browser tests."""

import os
import shutil
import socket
import subprocess
import sys
import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

import psutil
from playwright.sync_api import Browser, Playwright

ROOT = Path(__file__).parents[1]
_QUIET = ("--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-quic")


@dataclass(frozen=True)
class Server:
    port: int
    process: "subprocess.Popen[bytes]"
    log: Path

    @property
    def url(self) -> str:
        return f"http://127.0.0.1:{self.port}"


def free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return int(probe.getsockname()[1])


@contextmanager
def serve(
    home: Path,
    script: str = "app.py",
    *,
    port: int | None = None,
    command: Sequence[str] | None = None,
    env: Mapping[str, str] | None = None,
    cwd: Path = ROOT,
) -> Iterator[Server]:
    """Run `streamlit run script`, or a `command` in which "{port}" stands for the port, until the block ends."""
    port = port or free_port()
    usual = [sys.executable, "-m", "streamlit", "run", script, "--server.port={port}", "--server.headless=true"]
    words = [word.replace("{port}", str(port)) for word in command or usual]
    home.mkdir(parents=True, exist_ok=True)
    log = home / f"server-{port}.log"
    with log.open("ab") as output:
        process = subprocess.Popen(
            words, cwd=cwd, env={**os.environ, "RISKDIAL_HOME": str(home), **(env or {})}, stdout=output, stderr=output
        )
    try:
        _wait_until_listening(port, process, log)
        yield Server(port, process, log)
    finally:
        with suppress(psutil.NoSuchProcess):
            for started in [*psutil.Process(process.pid).children(recursive=True), psutil.Process(process.pid)]:
                with suppress(psutil.NoSuchProcess):
                    started.kill()
        process.wait()


def _wait_until_listening(port: int, process: "subprocess.Popen[bytes]", log: Path) -> None:
    deadline = time.monotonic() + 120
    while process.poll() is None and time.monotonic() < deadline:
        with suppress(OSError), socket.create_connection(("127.0.0.1", port), timeout=1):
            return
        time.sleep(0.02)
    raise RuntimeError(f"The server did not start:\n{log.read_text()}")


def find_chromium(playwright: Playwright) -> str | None:
    names = (
        os.environ.get("RISKDIAL_CHROMIUM", ""),
        "chromium",
        "chromium-browser",
        "google-chrome",
        playwright.chromium.executable_path,
    )
    return next(filter(None, map(shutil.which, names)), None)


def launch_chromium(playwright: Playwright) -> Browser:
    return playwright.chromium.launch(executable_path=find_chromium(playwright), args=_QUIET)
