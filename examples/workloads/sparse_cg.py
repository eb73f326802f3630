"""Conjugate gradients in float64 with a resident matrix, for a heat step on n points."""

import functools
import math
from typing import Any

import numpy as np
import scipy.sparse

import gpubench

RESIDUAL = 1e-8  # Relative to the right-hand side.


def size(n: int) -> int:
    """The grid is square."""
    return max(2, round(math.sqrt(n))) ** 2


def setup(n: int) -> tuple[Any, np.ndarray]:
    side = math.isqrt(n)
    line = scipy.sparse.diags([-1.0, 2.05, -1.0], [-1, 0, 1], shape=(side, side))
    matrix = scipy.sparse.kronsum(line, line, "csr")
    return gpubench.resident(matrix), np.random.default_rng(0).standard_normal(n)


def check(x: np.ndarray, reference: np.ndarray, a: Any, b: np.ndarray) -> bool:
    """Solvers stop at different iterations, so each is judged by its own residual."""
    return bool(np.linalg.norm(a @ x - b) <= 2 * RESIDUAL * np.linalg.norm(b))


def solve(multiply: Any, b: Any) -> Any:
    """For any library whose arrays have the usual operators."""
    x, residual, direction = 0 * b, 1 * b, 1 * b
    squared = residual @ residual
    goal = RESIDUAL**2 * float(squared)
    while squared > goal:
        product = multiply(direction)
        step = squared / (direction @ product)
        x += step * direction
        residual -= step * product
        previous, squared = squared, residual @ residual
        direction = residual + squared / previous * direction
    return x


@gpubench.cpu(effort="library", name="scipy")
def with_scipy(a: Any, b: np.ndarray) -> Any:
    import scipy.sparse.linalg

    return scipy.sparse.linalg.cg(a, b, rtol=RESIDUAL)[0]


@functools.cache
def numba_solver() -> Any:
    """Three fused passes an iteration, on every thread. SciPy's product uses one."""
    import numba

    @numba.njit(parallel=True, fastmath=True)
    def solver(starts: Any, columns: Any, values: Any, b: Any) -> Any:
        x, residual, direction, product = np.zeros(b.size), b.copy(), b.copy(), np.empty(b.size)
        squared = (b * b).sum()
        goal = RESIDUAL**2 * squared
        while squared > goal:
            curvature = 0.0
            for row in numba.prange(b.size):
                total = 0.0
                for entry in range(starts[row], starts[row + 1]):
                    total += values[entry] * direction[columns[entry]]
                product[row] = total
                curvature += total * direction[row]
            step = squared / curvature
            next_squared = 0.0
            for row in numba.prange(b.size):
                x[row] += step * direction[row]
                residual[row] -= step * product[row]
                next_squared += residual[row] ** 2
            ratio, squared = next_squared / squared, next_squared
            for row in numba.prange(b.size):
                direction[row] = residual[row] + ratio * direction[row]
        return x

    return solver


@gpubench.cpu(effort="tuned")
def numba(a: Any, b: np.ndarray) -> Any:
    return numba_solver()(a.indptr, a.indices, a.data, b)


def to_cupy(a: Any) -> Any:
    import cupyx.scipy.sparse

    return cupyx.scipy.sparse.csr_matrix(a)


@gpubench.gpu(effort="library", prepare=to_cupy)
def cupy(matrix: Any, b: np.ndarray) -> Any:
    import cupy as cp

    return solve(matrix.dot, gpubench.uploaded(cp.asarray(b)))


def to_torch(a: Any) -> Any:
    import torch

    arrays = [torch.from_numpy(array).cuda() for array in (a.indptr, a.indices, a.data)]
    return torch.sparse_csr_tensor(*arrays, a.shape)


@gpubench.gpu(effort="library", prepare=to_torch)
def torch(matrix: Any, b: np.ndarray) -> Any:
    import torch

    return solve(matrix.mv, gpubench.uploaded(torch.from_numpy(b).cuda()))


def to_jax(a: Any) -> Any:
    import jax

    jax.config.update("jax_enable_x64", True)  # Otherwise JAX computes in float32.
    return jax.device_put((a.data, a.indices, a.indptr))


@functools.cache
def jax_solver() -> Any:
    import jax
    from jax.experimental import sparse

    def solver(values: Any, columns: Any, starts: Any, b: Any) -> Any:
        matrix = sparse.BCSR((values, columns, starts), shape=(b.size, b.size))
        return jax.scipy.sparse.linalg.cg(lambda x: matrix @ x, b, tol=RESIDUAL)[0]

    return jax.jit(solver)


@gpubench.gpu(effort="library", prepare=to_jax)
def jax(arrays: Any, b: np.ndarray) -> Any:
    import jax

    return jax_solver()(*arrays, gpubench.uploaded(jax.device_put(b)))
