"""Time per iteration of our PSO and GA against their peers, and the errors they end at against the stock libraries.

python -m benchmarks.optimizers [--no-evox] [--only cnn|mlp|quality]

Population 40, one thread, processor time, the best of several repeats. EvoX's compile time is not counted.
"""

import argparse
import time

import numpy as np
from threadpoolctl import threadpool_limits

from engine.lab.preparation import prepare_course
from engine.lab.statistics import duels
from engine.networks.cnn import Cnn
from engine.networks.mlp import Mlp
from engine.optimizers.ga import Ga
from engine.optimizers.problem import Fit, load_torch
from engine.optimizers.pso import Pso
from engine.optimizers.run import Method, optimize
from engine.tables.dataset import simulated

from .optimizer_peers import POPULATION, Peers, Steps, stock_ga_error, stock_pso_error

_SIGMOID_MLP = Mlp(inputs=12, hidden=5, activation="sigmoid", output="sigmoid")
CASES: dict[str, list[tuple[str, Cnn | Mlp, int]]] = {
    "cnn": [("CNN, 23 inputs", Cnn(inputs=23), rows) for rows in (45, 700)],
    "mlp": [
        *(("MLP 12-5-1", _SIGMOID_MLP, rows) for rows in (45, 700, 50_000)),
        ("MLP 80-4-1", Mlp(inputs=80, hidden=4), 50_000),
    ],
}
_REPEATS, _SECONDS_A_REPEAT = 7, 0.15
_SEEDS, _EVALUATIONS = 20, 4_000


def milliseconds(contenders: dict[str, Steps]) -> dict[str, float]:
    """Contenders take turns, so that a busy spell on the machine touches all of them."""

    def once(steps: Steps, count: int) -> float:
        started = time.process_time()
        steps(count)
        return (time.process_time() - started) / count

    for steps in contenders.values():
        steps(3)  # loads and compiles
    counts = {name: int(np.clip(_SECONDS_A_REPEAT / once(steps, 3), 4, 200)) for name, steps in contenders.items()}
    repeats = [[once(steps, counts[name]) for name, steps in contenders.items()] for _ in range(_REPEATS)]
    return dict(zip(contenders, 1e3 * np.min(repeats, axis=0), strict=True))


def speed(title: str, network: Cnn | Mlp, rows: int, with_evox: bool) -> None:
    rng = np.random.default_rng(0)
    fit = Fit(network, rng.random((rows, network.inputs)), rng.random(rows), "absolute", network.free_box(spread=3))
    peers = Peers(network, fit)

    def ours(method: Method, later_steps: int) -> Steps:
        return lambda count: optimize(method, fit, 0, POPULATION + later_steps * (count - 1))

    swarms = {
        "pyswarms, a loop over particles": peers.pyswarms_looped(),
        "pyswarms, torch.vmap": peers.pyswarms_mapped(),
    }
    if with_evox:
        swarms["EvoX, compiled"] = peers.evox_compiled()
    print(f"{title}, {rows:,} rows")
    for name, own, others in (
        ("our PSO", ours(Pso(), POPULATION), swarms),
        ("our GA", ours(Ga(), POPULATION - Ga().elites), {"pygad.torchga": peers.torchga()}),
    ):
        times = milliseconds({name: own} | others)
        for contender, taken in times.items():
            ratio = f"{taken / times[name]:7.1f} times ours" if contender != name else ""
            print(f"  {contender:34}{taken:9.3f} ms{ratio}", flush=True)


def quality() -> None:
    print(f"Median training error on simulated tables, {_SEEDS} seeds, {_EVALUATIONS:,} evaluations")
    for study, rows in (("supply-chain", 45), ("project-finance", 200)):
        fit = prepare_course(study, simulated(study), rows).problem()
        for method, stock, library in ((Pso(), stock_pso_error, "pyswarms"), (Ga(), stock_ga_error, "PyGAD")):
            ours = [optimize(method, fit, seed, _EVALUATIONS).error for seed in range(_SEEDS)]
            theirs = [stock(fit, seed, _EVALUATIONS) for seed in range(_SEEDS)]
            (duel,) = duels(np.array([ours, theirs]))
            finding = ("ours is lower", "ours is higher")[duel.better] if duel.is_clear else "no clear difference"
            medians = f"ours {np.median(ours):.4f}, stock {library} {np.median(theirs):.4f}"
            print(f"  {study}, {rows} rows: {medians}; {finding} (p = {duel.p:.2g})", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--no-evox", action="store_true", help="EvoX needs a C++ compiler and minutes to compile")
    parser.add_argument("--only", choices=[*CASES, "quality"])
    args = parser.parse_args()
    with threadpool_limits(1), load_torch().no_grad():
        for family, cases in CASES.items():
            for case in cases if args.only in (None, family) else ():
                speed(*case, with_evox=not args.no_evox)
        if args.only in (None, "quality"):
            quality()


if __name__ == "__main__":
    main()
