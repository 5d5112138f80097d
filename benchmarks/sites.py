"""The site ranking on short and long lists: CPU time to open it, and for each dial move.

The peer is the plain way to answer a move: rank every candidate and make all the draws again.
"""

import time
from collections.abc import Callable
from statistics import median

import numpy as np
import pandas as pd
from threadpoolctl import threadpool_limits

from engine.analysis.overtake import challenge
from engine.analysis.ranking import Draws, Ranking
from engine.cases import Cases
from engine.charts.ranking import ranking_chart
from engine.charts.site_map import SiteMap
from engine.model import Model
from engine.studies.site_selection import STUDY, SiteSettings
from engine.tables.dataset import simulated
from engine.training import train

SIZES = (8, 2_205, 500_000)


def milliseconds(work: Callable[[], object], repeats: int) -> float:
    times = []
    for _ in range(repeats):
        start = time.process_time()
        work()
        times.append(time.process_time() - start)
    return 1_000 * median(times)


def candidates(model: Model, table: pd.DataFrame, count: int) -> pd.DataFrame:
    """Sites made by drawing each column on its own."""
    rng = np.random.default_rng(0)
    columns = table.columns.drop(model.spec.target.column)
    return pd.DataFrame({column: rng.choice(table[column].to_numpy(), count) for column in columns})


def measure(model: Model, frame: pd.DataFrame) -> tuple[float, float, float]:
    cases = Cases.of(model, frame)
    ranking = Ranking.of(cases, frame)
    draws, site_map, row = Draws(ranking), SiteMap.of(ranking, frame), int(ranking.rows[1])
    assert site_map
    values = cases.values[row] * 0.99

    def move(draws: Draws) -> None:
        standing = ranking.with_case(row, values)
        ranking_chart(model, standing.table(standing.shown), draws.chances(standing, standing.shown), row)
        site_map.figure(standing, row)
        challenge(standing)

    def afresh() -> Draws:
        return Draws(Ranking.of(Cases(model, cases.names, cases.values), frame))

    opening = milliseconds(lambda: move(afresh()), 1) + milliseconds(lambda: SiteMap.of(ranking, frame), 1)
    return opening, milliseconds(lambda: move(draws), 9), milliseconds(lambda: move(afresh()), 3)


def main() -> None:
    dataset = simulated(STUDY.key)
    model = train(STUDY.key, dataset, SiteSettings())
    print(f"{'candidates':>10} {'open, ms':>9} {'move, ms':>9} {'peer, ms':>9} {'ratio':>6}")
    with threadpool_limits(1):
        for count in SIZES:
            opening, ours, peer = measure(model, candidates(model, dataset.frame, count))
            print(f"{count:>10,} {opening:>9.0f} {ours:>9.1f} {peer:>9.1f} {peer / ours:>6.1f}")


if __name__ == "__main__":
    main()
