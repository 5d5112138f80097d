"""RiskDial's page and the plain page, each on its own server over the same warm cache."""

import os
import subprocess
import sys
from contextlib import AbstractContextManager
from dataclasses import dataclass
from pathlib import Path

from .serving import ROOT, Server, serve


@dataclass(frozen=True)
class Peer:
    name: str
    path: str
    score: str  # the selector of the score on its page
    loads_torch: bool = False

    def serve(self, home: Path) -> AbstractContextManager[Server]:
        if self is OURS:
            return serve(home)
        # Started elsewhere, so that it gets Streamlit's own defaults and not this project's.
        script = str(ROOT / "benchmarks" / "plain_page.py")
        private = [
            "--server.address=127.0.0.1",
            "--browser.gatherUsageStats=false",
            "--browser.serverAddress=localhost",
        ]
        command = [sys.executable, "-m", "streamlit", "run", script, "--server.port={port}", "--server.headless=true"]
        env = {"PYTHONPATH": str(ROOT), "PLAIN_LOADS_TORCH": "1" if self.loads_torch else ""}
        return serve(home, command=command + private, env=env, cwd=home)


OURS = Peer("RiskDial", "supply-chain", '[data-testid="score"]')
PLAIN = Peer("plain page", "", '[data-testid="stMetricValue"]', loads_torch=True)
PLAIN_WITHOUT_TORCH = Peer("plain page without torch", "", PLAIN.score)


def warm(home: Path) -> None:
    command = [sys.executable, "-m", "engine", "train", "supply-chain", "--out", str(home / "model.json")]
    subprocess.run(command, cwd=ROOT, env={**os.environ, "RISKDIAL_HOME": str(home)}, check=True, capture_output=True)
