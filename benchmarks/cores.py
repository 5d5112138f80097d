"""Runs per second of the compare command on one core and on two, each from an empty cache.

python -m benchmarks.cores [--seeds N]

The time is that of the whole command, so it includes starting Python, the workers and their libraries.
"""

import argparse
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

METHODS = ("pso", "pso:topology=ring", "ga")


def timed(seeds: int, jobs: int) -> tuple[float, bytes]:
    words = [
        "compare",
        "supply-chain",
        "--rows=300",
        "--evaluations=8000",
        f"--seeds={seeds}",
        f"--jobs={jobs}",
        "--json",
    ]
    with tempfile.TemporaryDirectory() as home:
        started = time.perf_counter()
        done = subprocess.run(
            [sys.executable, "-m", "engine", *words, *(f"--method={method}" for method in METHODS)],
            cwd=Path(__file__).parents[1],
            env=os.environ | {"RISKDIAL_HOME": home},
            capture_output=True,
            check=True,
        )
        return time.perf_counter() - started, done.stdout


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seeds", type=int, default=100)
    seeds = parser.parse_args().seeds
    runs = seeds * len(METHODS)
    (one, alone), (two, shared) = timed(seeds, 1), timed(seeds, 2)
    print(f"{runs} runs on the supply-chain CNN, 300 rows, 8,000 evaluations each")
    print(f"  one core   {one:6.1f} s  {runs / one:6.1f} runs a second")
    print(f"  two cores  {two:6.1f} s  {runs / two:6.1f} runs a second, {one / two:.2f} times as many")
    print("  the outputs are identical" if alone == shared else "  THE OUTPUTS DIFFER")


if __name__ == "__main__":
    main()
