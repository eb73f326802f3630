"""Explicit heat steps in float32 on a grid of n points, which stays on the card between steps."""

import functools
import math
from typing import Any

import numpy as np

import gpubench

parameters = {"steps": [1, 100]}


def size(n: int) -> int:
    """The grid is square."""
    return max(3, round(math.sqrt(n))) ** 2


def setup(n: int, steps: int) -> tuple[np.ndarray, int]:
    side = math.isqrt(n)
    return np.random.default_rng(0).random((side, side), np.float32), steps


def items(n: int, steps: int) -> int:
    """Updates of one point. The edge is fixed."""
    return (math.isqrt(n) - 2) ** 2 * steps


def flops(n: int, steps: int) -> int:
    return 5 * items(n, steps)


def neighbours(u: Any) -> tuple[Any, ...]:
    return u[1:-1, 1:-1], u[:-2, 1:-1], u[2:, 1:-1], u[1:-1, :-2], u[1:-1, 2:]


def mean(centre: Any, north: Any, south: Any, west: Any, east: Any) -> Any:
    return (centre + north + south + west + east) * 0.2


@gpubench.cpu(effort="textbook")
def numpy(grid: np.ndarray, steps: int) -> np.ndarray:
    u = grid.copy()
    for _ in range(steps):
        u[1:-1, 1:-1] = mean(*neighbours(u))
    return u


@functools.cache
def numba_step(parallel: bool) -> Any:
    import numba

    @numba.njit(parallel=parallel, fastmath=True)
    def step(u: Any, new: Any) -> None:
        for i in numba.prange(1, u.shape[0] - 1):
            # Indexes that start at 0 cannot wrap around, so the loop is vectorised.
            north, south, west, centre, east = u[i - 1, 1:], u[i + 1, 1:], u[i], u[i, 1:], u[i, 2:]
            row = new[i, 1:]
            for j in range(u.shape[1] - 2):
                row[j] = (centre[j] + north[j] + south[j] + west[j] + east[j]) * np.float32(0.2)

    return step


@gpubench.cpu(effort="tuned")
def numba(grid: np.ndarray, steps: int) -> np.ndarray:
    """One pass a step, between two buffers."""
    step = numba_step(gpubench.threads() > 1)
    buffers = [np.empty_like(grid) for _ in range(min(steps, 2))]
    for buffer in buffers:
        buffer[[0, -1]], buffer[:, [0, -1]] = grid[[0, -1]], grid[:, [0, -1]]
    u = grid
    for number in range(steps):
        step(u, buffers[number % 2])
        u = buffers[number % 2]
    return u


@functools.cache
def cupy_step() -> Any:
    import cupy as cp

    return cp.ElementwiseKernel(
        "T centre, T north, T south, T west, T east",
        "T next",
        "next = (centre + north + south + west + east) * T(0.2)",
        "heat_step",
    )


@gpubench.gpu(effort="tuned")
def cupy(grid: np.ndarray, steps: int) -> Any:
    import cupy as cp

    first = gpubench.uploaded(cp.asarray(grid))
    buffers = [first, first.copy()]
    views = [neighbours(buffer) for buffer in buffers]
    for number in range(steps):
        cupy_step()(*views[number % 2], views[1 - number % 2][0])
    return buffers[steps % 2]


@gpubench.gpu(effort="textbook")
def torch(grid: np.ndarray, steps: int) -> Any:
    import torch

    u = gpubench.uploaded(torch.from_numpy(grid).cuda())
    for _ in range(steps):
        u[1:-1, 1:-1] = mean(*neighbours(u))
    return u


@functools.cache
def jax_steps() -> Any:
    import jax

    def step(_: Any, u: Any) -> Any:
        return u.at[1:-1, 1:-1].set(mean(*neighbours(u)))

    return jax.jit(lambda u, steps: jax.lax.fori_loop(0, steps, step, u), static_argnums=1)


@gpubench.gpu(effort="library")
def jax(grid: np.ndarray, steps: int) -> Any:
    import jax

    return jax_steps()(gpubench.uploaded(jax.device_put(grid)), steps)
