import logging
import pickle
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as some
from scipy import stats

from benchmarks.optimizer_peers import stock_ga_error, stock_pso_error
from engine.errors import Cancelled, InputError
from engine.lab.landscapes import Landscape
from engine.lab.methods import TITLES, parse_method
from engine.lab.plan import least_budget
from engine.lab.preparation import prepare_course
from engine.networks.base import Box
from engine.networks.mlp import Mlp
from engine.optimizers.backprop import Adam, Backprop
from engine.optimizers.draws import unit_draws
from engine.optimizers.ga import Ga
from engine.optimizers.problem import Fit
from engine.optimizers.pso import Pso, neighbours, stable_pull
from engine.optimizers.run import GRADIENT_COST, optimize
from engine.progress import Progress
from engine.tables.dataset import simulated

VARIANTS = [
    *TITLES,
    "pso:topology=ring,schedule=linear,w=0.9,clamp=0.2",
    "pso:topology=torus,schedule=random,population=7",
    "ga:selection=rank,crossover=uniform,elites=0",
    "ga:selection=roulette,crossover=one_point,population=9",
    "ga:selection=truncation,crossover=two_point,elites=50",
    "bp:rule=adam,rate=0.02",
    "ga-bp:share=0.9,momentum=0.8",
]
each_method = pytest.mark.parametrize("text", VARIANTS)


def small_fit():
    network, rows = Mlp(inputs=3, hidden=3), np.random.default_rng(0).uniform(-1, 1, (30, 3))
    return Fit(network, rows, np.sin(2 * rows[:, 0]) + rows[:, 1] * rows[:, 2], "squared", network.free_box())


class Metered:
    """Counts the work that a method really asks for."""

    def __init__(self, problem):
        self.problem, self.box, self.work = problem, problem.box, 0

    def errors(self, population):
        self.work += len(population)
        return self.problem.errors(population)

    def gradients(self, population):
        self.work += GRADIENT_COST * len(population)
        return self.problem.gradients(population)

    def normal_equations(self, weights):
        self.work += GRADIENT_COST + len(weights) // 10
        return self.problem.normal_equations(weights)


def steps_of(method, problem, evaluations, seed=0, **options):
    seen = []
    optimize(method, problem, seed, evaluations, watch=lambda _, points, __: seen.append(points.copy()), **options)
    return seen


@pytest.mark.parametrize("topology", ["star", "ring", "torus"])
@pytest.mark.parametrize(("schedule", "clamp"), [("constant", 0), ("linear", 0.1)])
def test_given_the_same_draws_each_pso_step_is_the_textbook_update(topology, schedule, clamp):
    problem, count, steps = Landscape(name="rastrigin"), 9, 8
    method = Pso(population=count, w=0.9, w_end=0.2, schedule=schedule, c1=1.7, c2=1.5, clamp=clamp, topology=topology)
    rng = np.random.default_rng(5)
    x = problem.box.sample(rng, count)
    v, best = (problem.box.sample(rng, count) - x) / 2, x.copy()
    hears = {"star": range(count), "ring": (-1, 0, 1), "torus": (-3, -1, 0, 1, 3)}[topology]
    seen = steps_of(method, problem, count * steps, seed=5)
    assert len(seen) == steps
    for step, positions in enumerate(seen):
        np.testing.assert_allclose(positions, x, atol=1e-4)
        improved = problem.errors(x) < problem.errors(best)
        best[improved] = x[improved]
        w = 0.9 - 0.7 * step / (steps - 1) if schedule == "linear" else 0.9
        r1, r2 = unit_draws(rng, (2, count, 2))
        for i in range(count):
            heard = best[[(i + offset) % count for offset in hears]]
            leader = heard[problem.errors(heard).argmin()]
            v[i] = w * v[i] + 1.7 * r1[i] * (best[i] - x[i]) + 1.5 * r2[i] * (leader - x[i])
        if clamp:
            v = v.clip(-clamp * 10.24, clamp * 10.24)
        x = (x + v).clip(-5.12, 5.12)


def test_the_fast_draws_are_uniform_and_independent():
    draws = unit_draws(np.random.default_rng(0), (20_001,))
    assert 0 < draws.min() < draws.max() < 1
    assert stats.kstest(draws, "uniform").pvalue > 0.01
    assert abs(np.corrcoef(draws[1:], draws[:-1])[0, 1]) < 0.02


@pytest.mark.parametrize("count", [7, 40, 41])
def test_neighbours_hear_each_other(count):
    for topology, size in (("ring", 3), ("torus", 5)):
        heard = [set(row) for row in neighbours(count, topology).tolist()]
        assert all(len(row) == size and all(own in heard[other] for other in row) for own, row in enumerate(heard))


@pytest.mark.parametrize("w", [0.0, 0.4, 0.8])
def test_the_stability_boundary_is_where_a_particles_variance_stops_shrinking(w):
    def growth(pull):
        # Second moments of x' = (1 + w - u) x - w x_before, where u is the sum of two uniform pulls.
        mean = 1 + w - pull / 2
        square = mean**2 + 2 * (pull / 2) ** 2 / 12
        return abs(np.linalg.eigvals([[square, -2 * w * mean, w * w], [mean, -w, 0], [1, 0, 0]])).max()

    assert growth(0.99 * stable_pull(w)) < 1 < growth(1.01 * stable_pull(w))


def test_a_backpropagation_step_worked_by_hand():
    network = Mlp(inputs=2, hidden=1, activation="sigmoid")
    fit = Fit(network, np.array([[1.0, 2.0]]), np.array([1.0]), "squared", network.free_box())
    start = np.array([0.5, -0.25, 0.0, 2.0, 0.5])
    # The hidden sum is 0, so the node gives 0.5 and the output is 1.5. The error's slope there is 2 (1.5 - 1) = 1,
    # and at the hidden sum it is 1 * 2 * 0.25 = 0.5.
    gradient = np.array([0.5 * 1, 0.5 * 2, 0.5, 1 * 0.5, 1])
    first, second = steps_of(Backprop(rate=0.1), fit, 2 * GRADIENT_COST, start=start)
    np.testing.assert_allclose(first[0], start)
    np.testing.assert_allclose(second[0], start - 0.1 * gradient, atol=1e-7)


@pytest.mark.parametrize(
    ("method", "stock"),
    [
        (Backprop(rate=0.001, momentum=0.9), lambda x: torch.optim.SGD([x], 0.001, momentum=0.9)),
        (Backprop(rate=0.1, rule="adam"), lambda x: torch.optim.Adam([x], 0.1, betas=(0.9, 0.99))),
    ],
)
def test_momentum_and_adam_follow_torch_optim(method, stock):
    x = torch.tensor([1.0, 1.0], dtype=torch.float64, requires_grad=True)
    optimizer = stock(x)
    for (point,) in steps_of(method, Landscape(name="himmelblau"), 60, start=np.ones(2)):
        np.testing.assert_allclose(point, x.detach(), rtol=1e-6)
        optimizer.zero_grad()
        ((x[0] ** 2 + x[1] - 11) ** 2 + (x[0] + x[1] ** 2 - 7) ** 2).backward()
        optimizer.step()


def test_adam_treats_each_member_on_its_own():
    gradients = np.random.default_rng(0).normal(size=(4, 3, 5))
    together, alone = Adam(), Adam()
    for gradient in gradients:
        np.testing.assert_allclose(together.direction(gradient)[1], alone.direction(gradient[1]))


@pytest.mark.parametrize(("crossover", "most_switches"), [("one_point", 1), ("two_point", 2), ("uniform", 49)])
def test_a_crossed_child_takes_each_gene_from_one_parent(crossover, most_switches):
    parents = np.array([np.zeros(50), np.ones(50)])
    children = Ga(crossover=crossover, crossover_rate=1).cross(parents, (200, 50), np.random.default_rng(0))
    assert set(children.ravel()) == {0, 1}
    assert most_switches // 2 < abs(np.diff(children)).sum(1).max() <= most_switches


def test_crossover_and_mutation_happen_at_their_rates():
    rng, parents = np.random.default_rng(0), np.repeat(np.linspace(0, 1, 100)[:, None], 20, axis=1)
    children = Ga(crossover_rate=0.3).cross(parents, (4_000, 20), rng)
    assert (np.ptp(children, axis=1) > 0).mean() == pytest.approx(0.3, abs=0.03)
    assert -0.25 <= children.min() < 0 and 1 < children.max() <= 1.25
    ones = np.ones(20)
    mutated = Ga(mutation_rate=0.2, mutation_size=1).mutate(
        np.zeros((1_000, 20)), Box(-ones, ones, -ones, 2 * ones), rng
    )
    assert (mutated != 0).mean() == pytest.approx(0.2, abs=0.01)
    assert (mutated.min(), mutated.max()) == (-1, 2)


def test_the_batched_ga_takes_the_same_steps_as_pygads_own_bookkeeping(monkeypatch):
    import pygad

    fit, method = small_fit(), Ga(mutation_rate=1)  # so that no child equals an elite, which PyGAD would skip
    ours = steps_of(method, fit, 400)
    monkeypatch.setattr(
        "engine.optimizers.ga.load_pygad", lambda: lambda **given: pygad.GA(fitness_batch_size=40, **given)
    )
    np.testing.assert_array_equal(np.concatenate(ours), np.concatenate(steps_of(method, fit, 400)))


@given(some.sampled_from(VARIANTS), some.integers(1, 400))
def test_a_budget_is_counted_truly_and_never_exceeded(text, budget):
    method, problem = parse_method(text), Metered(small_fit())
    if budget < least_budget(method):
        with pytest.raises(InputError, match="budget is too small"):
            optimize(method, problem, 0, budget)
        return
    run = optimize(method, problem, 0, budget)
    assert problem.work == run.spent <= budget
    assert method.kind == "lm" or run.spent > budget - 40


@each_method
def test_every_method_improves_stays_in_its_box_and_reports_its_best_point(text):
    fit = small_fit()
    run = optimize(parse_method(text), fit, 0, 600)
    spent, errors = np.array(run.curve).T
    assert (np.diff(spent) > 0).all() and (np.diff(errors) <= 0).all() and errors[-1] < errors[0]
    assert run.error == pytest.approx(fit.errors(run.best[None])[0], rel=1e-5)
    assert abs(run.best).max() <= 10


def test_all_methods_start_from_the_same_point():
    starts = [steps_of(parse_method(kind), small_fit(), 50, seed=3)[0][0] for kind in TITLES]
    np.testing.assert_array_equal(starts, [starts[0]] * len(starts))


def test_a_hybrid_hands_its_best_point_to_backpropagation():
    fit = small_fit()
    steps = steps_of(parse_method("pso-bp:share=0.25"), fit, 800)
    swarm = np.concatenate([points for points in steps if len(points) > 1])
    assert len(swarm) == 200
    np.testing.assert_array_equal(steps[5][0], swarm[fit.errors(swarm).argmin()])


def test_one_seed_gives_one_result_across_threads_and_processes(tmp_path):
    fit, methods = small_fit(), [parse_method(text) for text in VARIANTS]

    def best(method, seed=7):
        return optimize(method, fit, seed, 300).best

    alone = [best(method) for method in methods]
    assert not any(np.array_equal(own, best(method, 8)) for own, method in zip(alone, methods, strict=True))
    with ThreadPoolExecutor(6) as threads:
        np.testing.assert_array_equal(list(threads.map(best, methods * 2)), alone * 2)
    script = f"""
import pickle, sys
sys.path.insert(0, {str(Path(__file__).parents[1])!r})
from engine.optimizers.run import optimize
fit, methods = pickle.load(sys.stdin.buffer)
pickle.dump([optimize(method, fit, 7, 300).best for method in methods], sys.stdout.buffer)
"""
    fresh = subprocess.run(
        [sys.executable, "-c", script],
        input=pickle.dumps((fit, methods)),
        capture_output=True,
        cwd=tmp_path,
        check=True,
    )
    np.testing.assert_array_equal(pickle.loads(fresh.stdout), alone)
    assert not fresh.stderr and not list(tmp_path.iterdir())  # pyswarms would leave a report.log


@pytest.mark.parametrize("kind", TITLES)
def test_a_run_is_cancelled_at_its_next_step_and_quietly(kind, capsys, caplog):
    problem, work_when_cancelled = Metered(small_fit()), []

    def listener(share, *_):
        if share > 0.01:
            work_when_cancelled.append(problem.work)
            raise Cancelled

    with pytest.raises(Cancelled), caplog.at_level(logging.INFO):
        optimize(parse_method(kind), problem, 0, 10_000, progress=Progress(listener))
    assert work_when_cancelled == [problem.work]
    assert not caplog.text and capsys.readouterr() == ("", "")


@pytest.mark.parametrize("kind", TITLES)
def test_a_watcher_can_stop_a_run(kind):
    assert len(optimize(parse_method(kind), small_fit(), 0, 10_000, watch=lambda run, *_: run.stop()).curve) <= 2


@pytest.mark.parametrize(("study", "rows"), [("supply-chain", 45), ("project-finance", 45)])
@pytest.mark.parametrize(("method", "stock"), [(Pso(), stock_pso_error), (Ga(), stock_ga_error)])
def test_over_20_seeds_we_end_no_worse_than_the_stock_library(study, rows, method, stock):
    fit = prepare_course(study, simulated(study), rows).problem()
    ours = [optimize(method, fit, seed, 2_000).error for seed in range(20)]
    theirs = [stock(fit, seed, 2_000) for seed in range(20)]
    assert stats.wilcoxon(ours, theirs, alternative="greater").pvalue > 0.05
