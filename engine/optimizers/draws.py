"""Random numbers for operators that need one per weight at every step."""

import math

import numpy as np

from ..records import Floats


def unit_draws(rng: np.random.Generator, shape: tuple[int, ...]) -> Floats:
    """Uniform on (0, 1) in 65,536 steps: four from each 64-bit word, in half the time of `rng.random`."""
    count = math.prod(shape)
    draws = rng.bit_generator.random_raw(-(-count // 4)).view(np.uint16)[:count].astype(np.float32)
    draws += 0.5
    draws *= 2.0**-16
    return draws.reshape(shape)
