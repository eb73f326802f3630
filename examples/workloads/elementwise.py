"""A chain of elementwise operations on n float32 values: the GELU activation."""

import functools
from typing import Any

import numpy as np

import gpubench


def setup(n: int) -> np.ndarray:
    return np.random.default_rng(0).standard_normal(n, dtype=np.float32)


def gelu(x: Any, tanh: Any) -> Any:
    return 0.5 * x * (1 + tanh(0.7978845608 * (x + 0.044715 * x * x * x)))


@gpubench.cpu(effort="textbook")
def numpy(x: np.ndarray) -> Any:
    """A pass through memory for each operation, on one thread."""
    return gelu(x, np.tanh)


# What is compiled is made once. Inside a variant, it would be compiled on every call.
@functools.cache
def jax_gelu() -> Any:
    import jax

    return jax.jit(lambda x: gelu(x, jax.numpy.tanh))


@functools.cache
def cupy_gelu() -> Any:
    import cupy as cp

    return cp.fuse(kernel_name="gelu")(lambda x: gelu(x, cp.tanh))


@gpubench.cpu(effort="library")
def jax_cpu(x: np.ndarray) -> Any:
    """One fused pass, with SIMD, on every thread."""
    return jax_gelu()(x)


@gpubench.gpu(effort="library")
def cupy(x: np.ndarray) -> Any:
    import cupy as cp

    return cupy_gelu()(gpubench.uploaded(cp.asarray(x)))


@gpubench.gpu(effort="library")
def torch(x: np.ndarray) -> Any:
    import torch

    on_device = gpubench.uploaded(torch.from_numpy(x).cuda())
    return torch.nn.functional.gelu(on_device, approximate="tanh")


@gpubench.gpu(effort="library")
def jax(x: np.ndarray) -> Any:
    import jax

    return jax_gelu()(gpubench.uploaded(jax.device_put(x)))
