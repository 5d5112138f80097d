import numpy as np
import pytest
from scipy.optimize import least_squares, minimize

from engine.networks.base import Box
from engine.networks.mlp import Mlp
from engine.optimizers.levenberg import LevenbergMarquardt
from engine.optimizers.problem import Fit
from engine.optimizers.run import optimize

NETWORK = Mlp(inputs=3, hidden=2, outputs=2)
RNG = np.random.default_rng(4)
INPUTS = RNG.normal(size=(300, 3))
PLANTED = np.array([1, -0.8, 0.3, -0.4, 0.9, 1.1, 0.2, -0.3, 1.2, -0.7, -0.5, 1, 0.1, -0.2])
START = (PLANTED + RNG.normal(0, 0.3, PLANTED.shape)).astype(np.float32)


def outputs(weights):
    """Written apart from the engine's forward pass."""
    hidden = np.tanh(INPUTS @ weights[:6].reshape(2, 3).T + weights[6:8])
    return hidden @ weights[8:12].reshape(2, 2).T + weights[12:]


TARGETS = outputs(PLANTED) + RNG.normal(0, 0.1, (300, 2))


@pytest.mark.parametrize("limit", [10, 0.95])
def test_it_finds_the_minimum_that_scipy_finds(limit):
    ends, start = np.full(NETWORK.size, limit, np.float32), np.clip(START, -0.9, 0.9)
    problem = Fit(NETWORK, INPUTS, TARGETS, "squared", Box(-ends, ends, -ends, ends))
    run = optimize(LevenbergMarquardt(), problem, 0, 300, start=start)
    oracle = least_squares(
        lambda weights: (outputs(weights) - TARGETS).ravel(), start.astype(float), bounds=(-limit, limit)
    )
    assert oracle.active_mask.any() == (limit < 1)
    assert run.error == pytest.approx(np.mean(oracle.fun**2), rel=1e-4)
    np.testing.assert_allclose(run.best, oracle.x, atol=3e-3)


def test_with_a_logistic_loss_and_decay_it_finds_the_penalised_minimum():
    yes, decay, trials = (TARGETS > 0).astype(float), 0.01, []

    def penalised(weights):
        return np.mean(np.logaddexp(0, outputs(weights)) - yes * outputs(weights)) + decay * weights @ weights

    problem = Fit(NETWORK, INPUTS, yes, "logistic", NETWORK.free_box())
    optimize(
        LevenbergMarquardt(decay=decay), problem, 0, 300, start=START, watch=lambda _, at, __: trials.append(at[0])
    )
    np.testing.assert_allclose(trials[-1], minimize(penalised, START.astype(float)).x, atol=5e-3)
