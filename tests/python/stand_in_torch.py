"""As much of PyTorch as the manual's inference needs, on NumPy, with a made-up card's clock."""

import types

import numpy as np

import gpubench._resident
import gpubench._timing

LAUNCH_NS, BYTES_PER_NS, FLOPS_PER_NS = 100_000, 10, 20_000
now_ns = 0


def spend(ns):
    global now_ns
    now_ns += int(ns)


def rounded_to_bf16(values):
    bits = np.ascontiguousarray(values, np.float32).view(np.uint32)
    return ((bits + 0x8000) & 0xFFFF0000).view(np.float32)


class Tensor:
    device = types.SimpleNamespace(type="cuda")

    def __init__(self, values, is_bf16=False):
        self._values = rounded_to_bf16(values) if is_bf16 else values
        self._is_bf16 = is_bf16
        self.shape = values.shape

    def _launch(self, values):
        spend(LAUNCH_NS)
        return Tensor(values, self._is_bf16)

    def cuda(self):
        spend(self._values.nbytes / BYTES_PER_NS)
        return self._launch(self._values.copy())

    cpu = cuda

    def bfloat16(self):
        return Tensor(self._values, True)

    def float(self):
        return Tensor(self._values)

    detach = float

    def numpy(self, force):
        return self._values

    def reshape(self, *shape):
        return Tensor(self._values.reshape(*shape), self._is_bf16)

    def clip(self, least):
        return self._launch(self._values.clip(least))

    def mean(self, axis):
        return self._launch(self._values.mean(axis))

    def __iter__(self):
        return (Tensor(part, self._is_bf16) for part in self._values)

    def __matmul__(self, other):
        spend(2 * self._values.size * other.shape[1] / FLOPS_PER_NS)
        return self._launch(self._values @ other._values)


from_numpy = Tensor
cuda = types.SimpleNamespace(
    is_initialized=lambda: True,
    synchronize=lambda device=None: None,
    empty_cache=lambda: None,
    get_device_name=lambda device: "a stand-in",
)


def use_own_clock():
    global now_ns
    now_ns = gpubench._timing.perf_counter_ns()
    gpubench._timing.perf_counter_ns = gpubench._resident.perf_counter_ns = lambda: now_ns


use_own_clock()
