"""A self-organising map (Kohonen) of the hosts, on MiniSom, and the basins of its U-matrix."""

from dataclasses import dataclass

import numpy as np

from ..progress import SILENT, Progress
from ..records import Floats, Ints

RUNS = 10  # of each map size, as in the paper
SMALLEST_SHARE = 0.04  # of the hosts: fewer make no basin
_FEWEST_HOSTS = 3
_DEPTH = 0.25  # a basin lies below its lowest pass by this share of the relief's range
_STEPS_PER_CELL = 6


@dataclass(frozen=True, eq=False)
class HostMap:
    cells: Floats  # (size², features)
    relief: Floats  # the smoothed U-matrix, (size, size)
    basins: Ints  # each cell's basin, (size, size)
    winners: Ints  # each host's cell
    quantisation_error: float  # mean distance from a host to its cell
    topographic_error: float  # share of hosts whose two nearest cells are not neighbours

    @property
    def count(self) -> int:
        return int(self.basins.max()) + 1


def train_maps(hosts: Floats, size: int, rng: np.random.Generator, progress: Progress = SILENT) -> list[HostMap]:
    maps = []
    for run in range(RUNS):
        maps.append(_train_map(hosts, size, rng))
        progress((run + 1) / RUNS)
    return maps


def typical_map(maps: list[HostMap]) -> HostMap:
    """Of the runs nearest to the average count of basins, the one that fits the hosts best."""
    average = float(np.mean([found.count for found in maps]))
    return min(maps, key=lambda found: (abs(found.count - average), found.quantisation_error))


def _train_map(hosts: Floats, size: int, rng: np.random.Generator) -> HostMap:
    from minisom import MiniSom
    from scipy.ndimage import gaussian_filter
    from scipy.spatial.distance import cdist

    som = MiniSom(
        size,
        size,
        hosts.shape[1],
        sigma=size / 3,
        learning_rate=0.5,
        decay_function="linear_decay_to_zero",
        sigma_decay_function="linear_decay_to_one",
        random_seed=int(rng.integers(2**31)),
    )
    som.random_weights_init(hosts)
    steps = _STEPS_PER_CELL * max(size * size, 64)
    som.train(hosts[rng.permutation(max(steps, len(hosts)))[:steps] % len(hosts)], steps)  # it reads rows in order
    cells = som.get_weights().reshape(size * size, -1)
    distances = cdist(hosts, cells)
    first, second = np.argpartition(distances, 1)[:, :2].T
    apart = np.maximum(abs(first // size - second // size), abs(first % size - second % size)) > 1
    relief = gaussian_filter(som.distance_map(scaling="mean"), size / 20, mode="nearest")
    basins = find_basins(relief, np.bincount(first, minlength=size * size).reshape(size, size))
    return HostMap(cells, relief, basins, first, float(distances.min(1).mean()), float(apart.mean()))


def find_basins(relief: Floats, hits: Ints) -> Ints:
    """Flood the relief from its lowest cell up. Where two pools meet, a shallow or nearly empty one joins the other."""
    size, heights = len(relief), relief.ravel()
    least_depth, least_hosts = (
        _DEPTH * np.ptp(heights),
        max(_FEWEST_HOSTS, SMALLEST_SHARE * hits.sum()),
    )
    pools = np.full(relief.shape, -1)  # a pool is named after its lowest cell
    for cell in np.argsort(heights, kind="stable"):
        row, column = divmod(int(cell), size)
        around = np.s_[max(row - 1, 0) : row + 2, max(column - 1, 0) : column + 2]
        wet = pools[around] >= 0
        if not wet.any():
            pools[row, column] = cell
            continue
        pools[row, column] = pools[around][wet][relief[around][wet].argmin()]
        deepest, *others = sorted(set(pools[around][wet].tolist()), key=lambda pool: (heights[pool], pool))
        for pool in others:
            smaller = min(hits[pools == pool].sum(), hits[pools == deepest].sum())
            if heights[cell] - heights[pool] < least_depth or smaller < least_hosts:
                pools[pools == pool] = deepest
    return np.unique(pools, return_inverse=True)[1].reshape(relief.shape)


def first_partition(found: HostMap, count: int) -> Ints:
    """A group for each host, to start c-means from: its basin, or Ward's grouping of the cells for another count."""
    from scipy.cluster.hierarchy import cut_tree, ward

    if count == found.count:
        return np.asarray(found.basins.ravel()[found.winners])
    used, position = np.unique(found.winners, return_inverse=True)
    return np.asarray(cut_tree(ward(found.cells[used]), min(count, len(used)))[position, 0])
