"""Waits for the devices that the loaded libraries use, and frees what they keep there."""

from __future__ import annotations

import contextlib
import functools
import sys
from typing import Any, Callable

Wait = Callable[[], object]

# PyOpenCL's calls that can fill host memory after they return, as a kernel does through a buffer
# over a host array. Each takes its queue first.
_OPENCL_DOWNLOADS = {
    "pyopencl": ("enqueue_map_buffer", "enqueue_map_image", "enqueue_nd_range_kernel"),
    "pyopencl._cl": (
        "_enqueue_read_buffer",
        "_enqueue_read_buffer_rect",
        "_enqueue_read_image",
        "_enqueue_svm_map",
        "_enqueue_svm_memcpy",
        "enqueue_nd_range_kernel",
    ),
}
_downloading_queues: set[Any] = set()


def _noting_its_queue(enqueue: Callable[..., Any]) -> Callable[..., Any]:
    def noting(queue: Any, *arguments: Any, **keywords: Any) -> Any:
        _downloading_queues.add(queue)
        return enqueue(queue, *arguments, **keywords)

    return noting


def _finish_downloads() -> None:
    while _downloading_queues:
        _downloading_queues.pop().finish()


@functools.cache
def _opencl_wait() -> Wait:
    """OpenCL cannot wait for a whole device, and a NumPy array does not show a pending copy."""
    for module_name, names in _OPENCL_DOWNLOADS.items():
        module = sys.modules[module_name]
        for name in names:
            if hasattr(module, name):  # SVM needs a build for OpenCL 2.
                setattr(module, name, _noting_its_queue(getattr(module, name)))
    return _finish_downloads


def started_torch_back_ends() -> list[Any]:
    back_ends = (getattr(sys.modules.get("torch"), name, None) for name in ("cuda", "xpu"))
    return [back_end for back_end in back_ends if back_end and back_end.is_initialized()]


def _gpu_wait() -> Wait | None:
    """The libraries share the device's primary context, so one call serves them all."""
    candidates: list[Wait] = []
    if "cupy" in sys.modules:
        candidates.append(sys.modules["cupy"].cuda.runtime.deviceSynchronize)
    candidates.extend(back_end.synchronize for back_end in started_torch_back_ends())
    for name in ("numba.cuda", "warp"):
        if synchronize := getattr(sys.modules.get(name), "synchronize", None):
            candidates.append(synchronize)
    for wait in candidates:
        # A file may import a library that has no driver, and use another.
        with contextlib.suppress(Exception):
            wait()
            return wait
    return None


def device_wait(on_gpu: bool) -> Wait | None:
    """A call that returns once the work that a variant queued is done, if it can have any."""
    gpu_wait = _gpu_wait() if on_gpu else None
    opencl_wait = _opencl_wait() if "pyopencl" in sys.modules else None
    if gpu_wait and opencl_wait:
        return lambda: (gpu_wait(), opencl_wait())
    return gpu_wait or opencl_wait


def free_device_pools() -> None:
    """Gives back the device and page-locked memory that the libraries keep for reuse.

    JAX and TensorFlow have no call for this.
    """
    if cupy := sys.modules.get("cupy"):
        with contextlib.suppress(Exception):  # Both need a driver.
            cupy.fft.config.get_plan_cache().clear()
        with contextlib.suppress(Exception):
            cupy.get_default_memory_pool().free_all_blocks()
            cupy.get_default_pinned_memory_pool().free_all_blocks()
    for back_end in started_torch_back_ends():
        back_end.empty_cache()
    if cuda := sys.modules.get("numba.cuda"):
        with contextlib.suppress(Exception):
            context = cuda.current_context()
            context.deallocations.clear()  # Streams, events and modules.
            context.memory_manager.deallocations.clear()  # Arrays.
