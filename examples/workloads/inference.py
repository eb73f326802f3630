"""A small model's inference on a batch of n sequences, with resident weights, in bf16 on a GPU."""

import functools
from typing import Any

import numpy as np

import gpubench

parameters = {"length": [32, 256]}

LAYERS, WIDTH = 4, 256
TOKENS_IN_CACHE = 2048


def setup(n: int, length: int) -> tuple[Any, np.ndarray]:
    random = np.random.default_rng(0)
    weights = random.standard_normal((LAYERS, WIDTH, WIDTH), np.float32) * (2 / WIDTH) ** 0.5
    return gpubench.resident(weights), random.standard_normal((n, length, WIDTH), np.float32)


def flops(n: int, length: int) -> int:
    return 2 * n * length * LAYERS * WIDTH**2


def model(weights: Any, x: Any, relu: Any) -> Any:
    """Dense layers on every token, and the mean over each sequence, for any library's arrays."""
    hidden = x.reshape(-1, WIDTH)  # One large product is faster than a stack of small ones.
    for layer in weights:
        hidden = relu(hidden @ layer)
    return hidden.reshape(x.shape).mean(1)


def pieces(x: Any) -> list[Any]:
    """On a CPU, each goes through all the layers while it is in the cache."""
    step = max(1, TOKENS_IN_CACHE * gpubench.threads() // x.shape[1])
    return [x[start : start + step] for start in range(0, len(x), step)]


@gpubench.cpu(effort="library")
def numpy(weights: np.ndarray, x: np.ndarray) -> np.ndarray:
    def relu(hidden: np.ndarray) -> Any:
        return np.maximum(hidden, 0, out=hidden)

    return np.concatenate([model(weights, piece, relu) for piece in pieces(x)])


@gpubench.cpu(effort="library")
def torch_cpu(weights: np.ndarray, x: np.ndarray) -> Any:
    """Unlike NumPy, it also spreads the steps between the products over the threads."""
    import torch

    layers = torch.from_numpy(weights)
    return torch.cat([model(layers, piece, torch.relu_) for piece in pieces(torch.from_numpy(x))])


def to_torch(array: np.ndarray) -> Any:
    import torch

    return torch.from_numpy(array).cuda()


def to_torch_bf16(array: np.ndarray) -> Any:
    return to_torch(array).bfloat16()


@gpubench.gpu(effort="library", prepare=to_torch)
def torch_fp32(weights: Any, x: np.ndarray) -> Any:
    import torch

    return model(weights, gpubench.uploaded(to_torch(x)), torch.relu_)


@gpubench.gpu(effort="library", prepare=to_torch_bf16, precision="bf16")
def torch_bf16(weights: Any, x: np.ndarray) -> Any:
    import torch

    return model(weights, gpubench.uploaded(to_torch_bf16(x)), torch.relu_).float()


def to_cupy(array: np.ndarray) -> Any:
    import cupy as cp

    return cp.asarray(array)


@gpubench.gpu(effort="library", prepare=to_cupy)
def cupy_fp32(weights: Any, x: np.ndarray) -> Any:
    import cupy as cp

    return model(weights, gpubench.uploaded(to_cupy(x)), lambda h: cp.maximum(h, 0, out=h))


def to_jax_bf16(array: np.ndarray) -> Any:
    import jax

    return jax.device_put(array).astype("bfloat16")


@functools.cache
def jax_model() -> Any:
    import jax

    return jax.jit(lambda weights, x: model(weights, x, jax.nn.relu).astype("float32"))


@gpubench.gpu(effort="library", prepare=to_jax_bf16, precision="bf16")
def jax_bf16(weights: Any, x: np.ndarray) -> Any:
    return jax_model()(weights, gpubench.uploaded(to_jax_bf16(x)))
