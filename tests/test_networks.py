import numpy as np
import pytest
import torch
from torch import nn

from benchmarks.optimizer_peers import as_module
from engine.networks.cnn import Cnn
from engine.networks.elman import Elman
from engine.networks.mlp import Mlp
from engine.optimizers.problem import Fit

NETWORKS = [
    Cnn(inputs=23),
    Cnn(inputs=7, hidden=3, activation="tanh", output="linear"),
    Cnn(inputs=11, activation="sigmoid", output="linear"),
    Mlp(inputs=12, hidden=5, activation="sigmoid", output="sigmoid"),
    Mlp(inputs=6, hidden=11, outputs=2),
    Mlp(inputs=3, hidden=2, activation="linear", output="tanh"),
    Mlp(inputs=1, hidden=4, activation="tanh", output="sigmoid"),
    Mlp(inputs=4, hidden=0, output="sigmoid"),
    Elman(inputs=5, hidden=3),
]
each_network = pytest.mark.parametrize("network", NETWORKS, ids=lambda network: f"{network.kind}{network.inputs}")


def oracle(network, vector):
    """The network in torch.nn with these weights, in double precision, as a function of (rows, inputs)."""
    if isinstance(network, Elman):
        cell, last = nn.RNN(network.inputs, network.hidden).double(), nn.Linear(network.hidden, 1).double()
        order = [cell.weight_ih_l0, cell.bias_ih_l0, cell.weight_hh_l0, cell.bias_hh_l0, *last.parameters()]
        nn.utils.vector_to_parameters(torch.tensor(vector), order)
        return lambda rows: last(cell(torch.tensor(rows).expand(3, -1, -1))[0][-1]).detach().numpy()
    module = as_module(network).double() if network.hidden else nn.Sequential(nn.Linear(4, 1), nn.Sigmoid()).double()
    nn.utils.vector_to_parameters(torch.tensor(vector), module.parameters())
    if isinstance(network, Cnn):  # torch keeps a kernel as (channel, tap), and we as (tap, channel)
        module[4].weight.data = module[4].weight.data.transpose(1, 2)
    return lambda rows: module(torch.tensor(rows)).detach().numpy()


def oracle_error(network, vector, rows, targets, loss):
    outputs, wanted = torch.tensor(oracle(network, vector)(rows)), torch.tensor(targets)
    measure = {"absolute": nn.L1Loss, "squared": nn.MSELoss, "logistic": nn.BCEWithLogitsLoss}[loss]
    return float(measure()(outputs, wanted))


def draw(network, rows, population=3):
    rng = np.random.default_rng(1)
    return (
        rng.normal(size=(population, network.size)),
        rng.normal(size=(rows, network.inputs)),
        rng.random((rows, network.outputs)),
    )


@each_network
@pytest.mark.parametrize("count", [1, 3_000])  # large tensors take another way to their tanh
def test_the_forward_pass_equals_torch_nn_on_arrays_and_on_tensors(network, count):
    weights, rows, _ = draw(network, count)
    expected = np.array([oracle(network, vector)(rows).T for vector in weights])
    arranged = network.arrange(rows)
    np.testing.assert_allclose(network.forward(weights, arranged), expected, atol=1e-12)
    np.testing.assert_allclose(network.forward(torch.tensor(weights), torch.tensor(arranged)), expected, atol=1e-12)
    scores = expected[:, 0] - expected[:, 1] if network.outputs == 2 else expected[:, 0]
    np.testing.assert_allclose(network.score(weights, rows), scores, atol=1e-12)


@each_network
def test_each_member_can_have_its_own_rows(network):
    weights, rows, _ = draw(network, 12)
    parts = np.split(rows, 3)
    together = network.forward(weights, np.array([network.arrange(part) for part in parts]))
    for outputs, vector, part in zip(together, weights, parts, strict=True):
        np.testing.assert_allclose(outputs.T, oracle(network, vector)(part), atol=1e-12)


@each_network
@pytest.mark.parametrize("loss", ["absolute", "squared", "logistic"])
def test_a_populations_errors_equal_torch_losses_across_tiles(network, loss):
    weights, rows, targets = draw(network, 1_111, population=70)
    errors = Fit(network, rows, targets, loss, network.free_box()).errors(weights)
    expected = [oracle_error(network, vector, rows, targets, loss) for vector in weights[::23]]
    np.testing.assert_allclose(errors[::23], expected, rtol=1e-5)


@each_network
@pytest.mark.parametrize("loss", ["squared", "logistic"])
def test_gradients_equal_central_differences(network, loss):
    weights, rows, targets = draw(network, 20, population=2)
    fit = Fit(network, rows, targets, loss, network.free_box())
    errors, gradients = fit.gradients(weights)
    np.testing.assert_allclose(errors, fit.errors(weights), rtol=1e-5)
    places = np.arange(0, network.size, 1 + network.size // 40)
    differences = [
        oracle_error(network, weights[1] + nudge, rows, targets, loss)
        - oracle_error(network, weights[1] - nudge, rows, targets, loss)
        for nudge in 1e-6 * np.eye(network.size)[places]
    ]
    np.testing.assert_allclose(gradients[1, places], np.array(differences) / 2e-6, rtol=1e-3, atol=1e-5)
    np.testing.assert_allclose(2 * fit.normal_equations(weights[1])[1], gradients[1], rtol=1e-3, atol=1e-5)


@each_network
def test_the_curvature_is_that_of_a_numerical_jacobian(network):
    (vector,), rows, targets = draw(network, 9, population=1)
    nudges, arranged = 1e-6 * np.eye(network.size), network.arrange(rows)
    transposed = (network.forward(vector + nudges, arranged) - network.forward(vector - nudges, arranged)) / 2e-6
    transposed = transposed.reshape(network.size, -1)
    curvature, _ = Fit(network, rows, targets, "squared", network.free_box()).normal_equations(vector)
    np.testing.assert_allclose(curvature, transposed @ transposed.T / targets.size, rtol=1e-3, atol=1e-4)


def test_the_papers_cnn_has_159_weights():
    assert Cnn(inputs=23).size == sum(part.numel() for part in as_module(Cnn(inputs=23)).parameters()) == 159


def test_pooling_drops_no_input_for_any_number_of_inputs():
    for inputs in range(1, 201):
        network = Cnn(inputs=inputs, activation="tanh", output="linear")
        weights = np.full((1, network.size), 0.05)
        raised = network.score(weights, np.eye(inputs)) - network.score(weights, np.zeros((1, inputs)))
        assert raised.min() > 1e-9, inputs


@pytest.mark.parametrize(
    "network",
    [Cnn(inputs=10, activation="tanh", output="linear"), Mlp(inputs=10, hidden=4, outputs=2), Mlp(inputs=10, hidden=0)],
)
def test_inside_a_guarded_box_the_score_never_falls_with_a_rising_input(network):
    rng, box = np.random.default_rng(0), network.guarded_box(np.ones(10, bool))
    weights, rows = rng.uniform(box.low, box.high, (30, network.size)), rng.normal(size=(50, 10))
    for step in np.eye(10):
        assert (network.score(weights, rows + step) - network.score(weights, rows)).min() > -1e-12
