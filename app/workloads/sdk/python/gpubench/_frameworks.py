"""What differs between array libraries. None is imported here: a value's type names its own."""

from __future__ import annotations

import functools
import sys
from collections.abc import Iterator
from types import ModuleType
from typing import Any, Callable, NamedTuple

import numpy as np

from gpubench._devices import started_torch_back_ends
from gpubench._errors import WorkloadError

PLAIN_TYPES = (bool, int, float, complex, str, bytes, bytearray, type(None), np.generic)


class Device(NamedTuple):
    side: str
    name: str


class Framework:
    """Values that are on the host already."""

    def to_host(self, value: Any) -> Any:
        """Returns once the value is computed and copied."""
        return value

    def wait(self, value: Any) -> None:
        """Returns once the value is computed."""

    def device(self, value: Any) -> Device | None:
        """Nothing for host data, which may have come from anywhere."""
        return None


class Jax(Framework):
    def to_host(self, value: Any) -> Any:
        return np.asarray(value)

    def wait(self, value: Any) -> None:
        value.block_until_ready()

    def device(self, value: Any) -> Device | None:
        device = next(iter(value.devices()))
        if device.platform != "cpu":
            return Device("gpu", device.device_kind)
        return Device("cpu", "JAX") if sys.modules["jax"].default_backend() == "cpu" else None


class Torch(Framework):
    def to_host(self, value: Any) -> Any:
        on_host = value.detach().cpu()
        try:
            return on_host.numpy(force=True)
        except TypeError:  # NumPy has no bfloat16, and no sparse layout.
            return on_host

    def wait(self, value: Any) -> None:
        if value.device.type != "cpu":
            getattr(sys.modules["torch"], value.device.type).synchronize(value.device)

    def device(self, value: Any) -> Device | None:
        torch = sys.modules["torch"]
        if value.device.type != "cpu":
            return Device("gpu", getattr(torch, value.device.type).get_device_name(value.device))
        # After `.cpu()`, a result from a GPU is on the CPU too.
        return None if started_torch_back_ends() else Device("cpu", "PyTorch")


class CuPy(Framework):
    def to_host(self, value: Any) -> Any:
        return value.get()

    def device(self, value: Any) -> Device | None:
        cupy = sys.modules["cupy"]
        runtime = cupy.cuda.runtime
        # A sparse matrix has a `device` too, which only raises.
        index = value.device.id if isinstance(value, cupy.ndarray) else runtime.getDevice()
        return Device("gpu", runtime.getDeviceProperties(index)["name"].decode())


class CuDf(CuPy):
    """cuDF always loads CuPy, which names the device."""

    def to_host(self, value: Any) -> Any:
        return value.to_pandas()


class CuDfProxy(Framework):
    """Under `cudf.pandas`, what looks like pandas or NumPy may be on either side."""

    def to_host(self, value: Any) -> Any:
        return value._fsproxy_slow  # `as_cpu_object()`, which not every proxy has.


class Warp(Framework):
    def to_host(self, value: Any) -> Any:
        return value.numpy()

    def wait(self, value: Any) -> None:
        sys.modules["warp"].synchronize_device(value.device)

    def device(self, value: Any) -> Device | None:
        if not value.device.is_cpu:
            return Device("gpu", value.device.name)
        return None if sys.modules["warp"].is_cuda_available() else Device("cpu", "Warp")


class Numba(Framework):
    def to_host(self, value: Any) -> Any:
        return value.copy_to_host()

    def device(self, value: Any) -> Device | None:
        if sys.modules["numba"].config.ENABLE_CUDASIM:
            return Device("cpu", "Numba's simulator")
        name = sys.modules["numba.cuda"].get_current_device().name
        return Device("gpu", name.decode() if isinstance(name, bytes) else name)


class PyOpenCl(Framework):
    def to_host(self, value: Any) -> Any:
        return value.get()

    def wait(self, value: Any) -> None:
        value.finish()
        if value.queue is not None:
            value.queue.finish()

    def device(self, value: Any) -> Device | None:
        device = value.context.devices[0] if value.queue is None else value.queue.device
        if device.type & sys.modules["pyopencl"].device_type.CPU:
            return Device("cpu", "OpenCL")
        return Device("gpu", device.name.strip())


class ArrayInterface(Framework):
    def to_host(self, value: Any) -> Any:
        return np.asarray(value)


class DlPack(Framework):
    def to_host(self, value: Any) -> Any:
        on_host = value.__dlpack_device__()[0] == 1
        return np.from_dlpack(value) if on_host else np.from_dlpack(value, device="cpu")


class Lazy(Framework):
    def to_host(self, value: Any) -> Any:
        raise WorkloadError(
            f"it returned a {type(value).__name__}, whose work is not done yet; do it in the "
            "variant, as with `list()`, `collect()` or `result()`"
        )


class OtherObject(Framework):
    """Such as a fitted model. Only the file's `canonical` can say what in it is the result."""

    def to_host(self, value: Any) -> Any:
        for framework, array in arrays_in(value):
            if framework is not self:
                framework.to_host(array)
        return value


# A package, a method that its arrays have, and how to treat them. The first match decides.
_KNOWN = (
    ("cudf", "_fsproxy_slow", CuDfProxy()),
    ("cudf", "to_pandas", CuDf()),
    ("jaxlib", "block_until_ready", Jax()),
    ("jax", "block_until_ready", Jax()),
    ("torch", "numpy", Torch()),
    ("cupy", "get", CuPy()),
    ("cupyx", "get", CuPy()),
    ("numba", "copy_to_host", Numba()),
    ("pyopencl", "get", PyOpenCl()),
    ("warp", "numpy", Warp()),
    ("scipy", "tocoo", Framework()),
    ("pandas", "to_numpy", Framework()),
    ("polars", "collect", Lazy()),
    ("polars", "to_numpy", Framework()),
    ("pyarrow", "to_pylist", Framework()),
)


def packages_of(kind: type) -> set[str]:
    return {str(base.__module__).partition(".")[0] for base in kind.__mro__}


@functools.cache
def _framework_of(kind: type) -> Framework:
    for package, method, framework in _KNOWN:
        if package in packages_of(kind) and hasattr(kind, method):
            return framework
    if issubclass(kind, (np.ndarray, *PLAIN_TYPES)):
        return Framework()
    if hasattr(kind, "__array__"):
        return ArrayInterface()
    if hasattr(kind, "__dlpack__"):
        return DlPack()
    signs = ("__next__", "__await__", "__dask_graph__", "add_done_callback", "successful")
    return Lazy() if any(hasattr(kind, sign) for sign in signs) else OtherObject()


def is_plain_list(value: Any) -> bool:
    """Judged by its ends, since a look at every item would be on the variant's clock."""
    return (
        isinstance(value, list)
        and len(value) > 8
        and isinstance(value[0], PLAIN_TYPES)
        and isinstance(value[-1], PLAIN_TYPES)
    )


def _converter_for(kind: Any) -> Callable[[Any], Any]:
    if issubclass(kind, tuple):
        make = getattr(kind, "_make", tuple)
        return lambda value: make([to_host(item) for item in value])
    if issubclass(kind, list):
        return lambda value: value if is_plain_list(value) else [to_host(item) for item in value]
    if issubclass(kind, dict):
        return lambda value: {key: to_host(item) for key, item in value.items()}
    return _framework_of(kind).to_host


_converters: dict[type, Callable[[Any], Any]] = {}


def to_host(value: Any) -> Any:
    """The same structure, with every array computed and in host memory."""
    kind = type(value)
    if kind is np.ndarray:
        return value
    if kind not in _converters:
        _converters[kind] = _converter_for(kind)
    return _converters[kind](value)


def is_code(value: Any) -> bool:
    """A function, class or module. A model is callable too, but it holds data, and has no name."""
    return isinstance(value, ModuleType) or (callable(value) and hasattr(value, "__name__"))


def _attributes(value: Any) -> list[Any]:
    if is_code(value):
        return []
    slots = (getattr(value, name, None) for name in getattr(value, "__slots__", ()))
    return [*getattr(value, "__dict__", {}).values(), *slots]


def _arrays_in(value: Any, seen: set[int], in_object: bool) -> Iterator[tuple[Framework, Any]]:
    if isinstance(value, (tuple, list, dict)):
        inside = (
            value.values() if isinstance(value, dict) else () if is_plain_list(value) else value
        )
    else:
        kind: type = type(value)
        framework = _framework_of(kind)
        if not (in_object and isinstance(framework, (Lazy, OtherObject))):
            yield framework, value
        if not isinstance(framework, OtherObject):
            return
        inside, in_object = _attributes(value), True
    if id(value) not in seen:
        seen.add(id(value))
        for item in inside:
            yield from _arrays_in(item, seen, in_object)


def arrays_in(value: Any) -> Iterator[tuple[Framework, Any]]:
    """Also those in an object's attributes."""
    return _arrays_in(value, set(), False)


def is_on_host(value: Any) -> bool:
    """Whether `to_host` has nothing to do."""
    return all(type(framework) in (Framework, OtherObject) for framework, _ in arrays_in(value))


def other_object_in(value: Any) -> type | None:
    """The type of a part that gpubench cannot compare."""
    others = (part for framework, part in arrays_in(value) if isinstance(framework, OtherObject))
    return next(map(type, others), None)


def wait_for(value: Any) -> None:
    for framework, array in arrays_in(value):
        framework.wait(array)


def device_of(value: Any) -> Device | None:
    """Where a value shows that it was computed. One part on a GPU makes it a GPU."""
    devices = filter(None, (framework.device(array) for framework, array in arrays_in(value)))
    return max(devices, key=lambda device: device.side == "gpu", default=None)
