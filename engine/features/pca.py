"""Principal components of the correlation matrix, plain or rotated so that they can carry the direction guarantee."""

from typing import Literal, Self

import numpy as np

from ..records import Array, Flags, Floats, Ints
from .stage import Stage

THRESHOLDS = (0.8, 0.85, 0.9, 0.95, 0.99)
SMALL_LOADING = 0.3  # the usual line below which a rotated loading is not read


class Components(Stage):
    kind: Literal["components"] = "components"
    threshold: float
    centre: Array
    spread: Array
    eigenvalues: Array  # all of them, largest first
    loadings: Array  # (inputs, outputs)
    vectors: Array  # the loadings at unit length, which is how z-scores are combined
    parents: Array  # the component behind each output: a trimmed component may be split into parts
    rising: Array  # the outcome may only rise with this output
    trimmed: bool = False

    @classmethod
    def fit(cls, inputs: Floats, variance: float, rising: Flags | None = None) -> Self:
        """Keep the fewest leading components that hold this share of the variance.

        If some inputs are `rising`, each output either rises with all its inputs, or holds none of the rising ones.
        """
        centre, spread, eigenvalues, vectors = _decompose(inputs)
        count = components_for(eigenvalues, variance)
        loadings = _pointing_up(vectors[:, :count] * np.sqrt(eigenvalues[:count]))
        parents: Ints = np.arange(count)
        bound: Flags = np.zeros(count, bool)
        if trimmed := rising is not None and bool(rising.any()):
            loadings, parents, bound = _trim(_pointing_up(varimax(loadings)), np.asarray(rising))
        return cls(
            threshold=variance,
            centre=centre,
            spread=spread,
            eigenvalues=eigenvalues,
            loadings=loadings,
            vectors=loadings / np.linalg.norm(loadings, axis=0),
            parents=parents,
            rising=bound,
            trimmed=trimmed,
        )

    @property
    def count(self) -> int:
        """How many components the threshold kept."""
        return int(self.parents.max()) + 1

    @property
    def shares(self) -> Floats:
        """Each component's contribution to the variance."""
        return np.asarray(self.eigenvalues / self.eigenvalues.sum())

    def apply(self, values: Floats) -> Floats:
        return np.asarray((values - self.centre) / self.spread @ self.vectors)


def components_for(eigenvalues: Floats, variance: float) -> int:
    return int(np.searchsorted(np.cumsum(eigenvalues) / eigenvalues.sum(), variance - 1e-9)) + 1


def best_threshold(inputs: Floats, targets: Floats) -> float:
    """The threshold whose components give the best straight-line fit, by generalised cross-validation.

    A component with little variance can still be the one that matters, and only the outcome can tell.
    """
    _, spread, eigenvalues, vectors = _decompose(inputs)
    rows = len(targets)
    covariances = (targets - targets.mean()) @ inputs / rows / spread @ vectors
    unexplained = targets.var() - np.cumsum(covariances**2 / eigenvalues)
    counts = np.array([components_for(eigenvalues, threshold) for threshold in THRESHOLDS])
    freedom = np.maximum(rows - counts - 1, 0)
    errors = np.where(freedom > 1, unexplained[counts - 1] / np.maximum(freedom, 1) ** 2, np.inf)
    return THRESHOLDS[int(errors.argmin())]


def _decompose(inputs: Floats) -> tuple[Floats, Floats, Floats, Floats]:
    """Means, standard deviations, and the correlation matrix's eigenvalues and eigenvectors, largest first."""
    centre, spread = inputs.mean(0), inputs.std(0)
    spread = np.where(spread > 1e-12, spread, 1.0)
    scores = (inputs - centre) / spread
    eigenvalues, vectors = np.linalg.eigh(scores.T @ scores / len(scores))
    return centre, spread, np.maximum(eigenvalues[::-1], 1e-12), vectors[:, ::-1]


def varimax(loadings: Floats) -> Floats:
    """Kaiser's rotation: the same space, with each input on as few components as possible. Largest first."""
    turn, reached = np.eye(loadings.shape[1]), 0.0
    for _ in range(200):
        turned = loadings @ turn
        left, sizes, right = np.linalg.svd(loadings.T @ (turned**3 - turned * (turned**2).mean(0)))
        if sizes.sum() <= reached * (1 + 1e-8) + 1e-12:
            break
        turn, reached = left @ right, sizes.sum()
    turned = loadings @ turn
    return np.asarray(turned[:, np.argsort(-(turned**2).sum(0), kind="stable")])


def _pointing_up(loadings: Floats) -> Floats:
    """An eigenvector's sign is arbitrary, so make its largest entry positive."""
    largest = loadings[np.abs(loadings).argmax(0), np.arange(loadings.shape[1])]
    return np.asarray(loadings * np.where(largest < 0, -1, 1))


def _trim(loadings: Floats, rising: Flags) -> tuple[Floats, Ints, Flags]:
    """Drop small loadings, then split each component into the parts that one sign of weight can serve.

    Cutting negative loadings off would silence a factor that only ever comes at a price, as low rent does with good roads.
    """
    sizes = np.abs(loadings)
    read = (sizes >= SMALL_LOADING) | (sizes == sizes.max(1, keepdims=True)) | (sizes == sizes.max(0))
    kept = np.where(read, loadings, 0.0)
    parts = [
        (part, parent, bound)
        for parent, column in enumerate(kept.T)
        for part, bound in (
            (np.maximum(column, 0) * rising, True),
            (np.maximum(-column, 0) * rising, True),
            (column * ~rising, False),
        )
        if np.abs(part).max() > 1e-9
    ]
    columns, parents, bound = zip(*parts, strict=True)
    return np.column_stack(columns), np.array(parents), np.array(bound)
