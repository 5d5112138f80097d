"""Shapley contributions against shap's KernelExplainer, on the same models and cases.

Both explain a row against the typical case. Errors are measured against exact enumeration of every mixture, as a
share of the mean size of a contribution. Where more than 20 indicators differ, the last keep their typical values,
so that enumeration stays possible.
"""

import argparse
import time
from collections.abc import Callable
from math import comb

import numpy as np
import shap
from threadpoolctl import threadpool_limits

from engine.analysis.attribution import contributions
from engine.model import Model
from engine.records import Floats
from engine.studies import study, study_keys
from engine.tables.dataset import simulated
from engine.training import train

MOST_DIFFERENT = 20


def enumerated(model: Model, start: Floats, end: Floats) -> Floats:
    changed, shares = np.flatnonzero(start != end), np.zeros(len(start))
    count = len(changed)
    by_others = np.array([1 / (count * comb(count - 1, others)) for others in range(count)])
    for numbers in np.array_split(np.arange(2**count), 2**count // 16_384 + 1):
        taken = numbers[:, None] >> np.arange(count) & 1
        rows = np.tile(start, (len(numbers), 1))
        rows[:, changed] = np.where(taken, end[changed], start[changed])
        shares[changed] += model.predict(rows) @ ((2 * taken - 1) * by_others[taken.sum(1, keepdims=True) - taken])
    return shares


def timed(explain: Callable[[Floats], Floats], cases: Floats) -> tuple[Floats, float]:
    """The contributions, and the mean milliseconds of a case once anything that is set up only once has been."""
    for case in cases:
        explain(case)
    began = time.process_time()
    return np.array([explain(case) for case in cases]), 1e3 * (time.process_time() - began) / len(cases)


def compare(key: str, count: int) -> str:
    table = simulated(key)
    model = train(key, table, study(key).settings())
    typical, cases = model.profile.typical, model.values(table.frame.sample(count, random_state=0))
    cases = np.where(np.cumsum(cases != typical, axis=1) > MOST_DIFFERENT, typical, cases)
    exact = np.array([enumerated(model, typical, case) for case in cases])
    kernel = shap.KernelExplainer(model.predict, typical[None])
    np.random.seed(0)  # noqa: NPY002  (shap draws from the global generator)
    # By default shap sets all but ten contributions to zero, which would only add to its error.
    theirs, their_time = timed(lambda case: kernel.shap_values(case, l1_reg=False, silent=True), cases)
    ours, our_time = timed(lambda case: contributions(model, typical, case), cases)
    our_error, their_error = (np.sqrt(np.mean((found - exact) ** 2)) / np.abs(exact).mean() for found in (ours, theirs))
    return (
        f"{key:<17}{(cases != typical).sum(1).mean():>7.1f}{our_time:>9.2f}{their_time:>9.1f}"
        f"{their_time / our_time:>8.1f}{our_error:>11.3%}{their_error:>12.3%}"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--studies", nargs="+", choices=study_keys(), default=study_keys())
    parser.add_argument("--cases", type=int, default=12)
    args = parser.parse_args()
    print(f"{'study':<17}{'differ':>7}{'ours ms':>9}{'shap ms':>9}{'faster':>8}{'our error':>11}{'shap error':>12}")
    with threadpool_limits(1):
        for key in args.studies:
            print(compare(key, args.cases), flush=True)


if __name__ == "__main__":
    main()
