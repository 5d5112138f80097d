"""Time and peak memory of `table`, `train` and `score` as a table grows, each in a fresh process with an empty cache.

The peer is pandas reading the same file and writing it out again, which is what `table` does.
"""

import argparse
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
import pandas as pd

from engine.studies import study_keys
from engine.tables.write import csv_chunks

ROOT = Path(__file__).parents[1]
_PANDAS = "import sys, pandas; pandas.read_csv(sys.argv[1]).to_csv(sys.stdout, index=False)"
_BLOCK = 5_000  # rows made at a time: a child process starts with its parent's peak memory on its account


def write_table(path: Path, rows: int, indicators: int) -> None:
    rng = np.random.default_rng(0)
    weights = rng.normal(size=indicators - 1) / np.sqrt(indicators)
    with path.open("w", encoding="utf-8") as file:
        for start in range(0, rows, _BLOCK):
            values = rng.normal(size=(min(_BLOCK, rows - start), indicators - 1))
            risk = 1 / (1 + np.exp(-values @ weights - rng.normal(0, 0.3, len(values))))
            frame = pd.DataFrame((50 + 10 * values).round(2)).add_prefix("x")
            frame = frame.mask(rng.random(frame.shape) < 0.01).assign(
                sector=rng.choice(["Energy", "Food", "Metals"], len(frame)),
                firm=[f"Firm {start + row}" for row in range(len(frame))],
                risk=risk.round(4),
            )
            file.writelines(list(csv_chunks(frame))[bool(start) :])


def run(words: list[str], home: Path) -> tuple[float, float, float]:
    """Seconds on the clock, seconds of processor time, and peak megabytes."""
    start = time.perf_counter()
    with tempfile.TemporaryFile() as messages:
        environment = os.environ | {"RISKDIAL_HOME": str(home)}
        process = subprocess.Popen(
            [sys.executable, *words], cwd=ROOT, env=environment, stdout=subprocess.DEVNULL, stderr=messages
        )
        _, status, usage = os.wait4(process.pid, 0)
        if status:
            messages.seek(0)
            raise RuntimeError(messages.read().decode())
    per_megabyte = 2**20 if sys.platform == "darwin" else 2**10
    return time.perf_counter() - start, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / per_megabyte


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rows", type=int, nargs="+", default=[5_000, 50_000, 500_000])
    parser.add_argument("--indicators", type=int, default=23)
    parser.add_argument("--study", choices=study_keys(), default="supply-chain")
    args = parser.parse_args()
    print("| Rows | File | Job | Seconds | Processor seconds | Against pandas | Peak MB |\n" + "|---" * 7 + "|")
    for rows in args.rows:
        with tempfile.TemporaryDirectory() as name:
            folder = Path(name)
            table, model = folder / "table.csv", str(folder / "model.json")
            write_table(table, rows, args.indicators)
            jobs = {
                "pandas": ["-c", _PANDAS, str(table)],
                "table": ["-m", "engine", "table", str(table)],
                "train": [
                    "-m",
                    "engine",
                    "train",
                    args.study,
                    "--data",
                    str(table),
                    "--target",
                    "risk",
                    "--out",
                    model,
                ],
                "score": ["-m", "engine", "score", model, str(table)],
            }
            size, peer = table.stat().st_size / 2**20, 0.0
            for job, words in jobs.items():
                seconds, busy, peak = run(words, folder)
                peer = peer or busy
                print(
                    f"| {rows:,} | {size:.0f} MB | {job} | {seconds:.1f} | {busy:.1f} | {busy / peer:.2f}× | {peak:,.0f} |",
                    flush=True,
                )


if __name__ == "__main__":
    main()
