"""Keeping and reopening a table, against pandas' own SQLite round trip; and the cost of one phone's poll."""

import os
import sqlite3
import tempfile
import time
from collections.abc import Callable
from contextlib import closing
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from engine.tables.dataset import Dataset, simulated
from engine.workshop import door
from engine.workshop.store import stamps
from engine.workspace import Workspace
from engine.workspace_limits import LOCAL


def cpu_seconds(work: Callable[..., object], *args: Any) -> float:
    start = time.process_time()
    work(*args)
    return time.process_time() - start


def ours(dataset: Dataset) -> None:
    Workspace().open_table(Workspace().add_table("supply-chain", "Table", dataset))


def theirs(frame: pd.DataFrame, file: Path) -> None:
    with closing(sqlite3.connect(file)) as db:
        frame.to_sql("cells", db, index=False, if_exists="replace")
        pd.read_sql("SELECT * FROM cells", db)


def poll(key: str, times: int) -> None:
    for _ in range(times):
        door.admits(key)
        stamps()


def main() -> None:
    table = simulated("supply-chain")
    with tempfile.TemporaryDirectory() as home:
        os.environ["RISKDIAL_HOME"] = home
        ours(table)  # loads Parquet's libraries
        for rows in (400, 50_000, 500_000):
            frame = table.frame.iloc[np.random.default_rng(0).integers(len(table.frame), size=rows)]
            own, peer = cpu_seconds(ours, Dataset(frame, table.spec)), cpu_seconds(theirs, frame, Path(home, "peer"))
            print(
                f"{rows:>7} rows kept and reopened: {own:.3f} CPU s, {peer / own:.1f} times as fast as to_sql and read_sql"
            )
        key = door.open_room(door.Presenter(LOCAL))
        print(f"One poll's queries: {cpu_seconds(poll, key, 1000):.2f} CPU ms")


if __name__ == "__main__":
    main()
