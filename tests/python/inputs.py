"""Seeded references and results, for the Python and the C++ validator alike."""

import numpy as np

KINDS = [np.float32, np.float64, np.complex64, np.complex128]


def random_reference(random, kind):
    """Of any shape and scale, and perhaps with zeros, NaN and huge values."""
    shape = random.integers(1, 40, random.integers(1, 4))
    shape[0] += 20
    values = random.uniform(1, 3, shape) * random.choice([-1, 1], shape)
    if np.dtype(kind).kind == "c":
        values = values * np.exp(1j * random.uniform(0, 6, shape))
    values *= 10 ** random.uniform(-15, 15)
    flat = values.reshape(-1)
    if random.random() < 0.5:
        flat[random.integers(1, flat.size, 3)] *= 10 ** random.choice([0.7, 1.5, *range(5, 13)])
    for filler in (0, np.nan, 1e37):
        if random.random() < 0.25:
            flat[1:][random.random(flat.size - 1) < 0.3] = filler
    return values.astype(kind)


def scale_of(reference):
    """Its first element is always an ordinary one, and those are within a factor of three."""
    return float(abs(reference.flat[0]))


def near_result(random, reference):
    roundings = random.uniform(-3, 3, reference.shape) * np.finfo(reference.dtype).eps
    return (reference * (1 + roundings)).astype(reference.dtype)


def with_one_error(random, result, error):
    wrong = result.copy()
    ordinary = np.flatnonzero(abs(result) <= 3 * scale_of(result))
    wrong.flat[random.choice(ordinary)] += error
    return wrong
