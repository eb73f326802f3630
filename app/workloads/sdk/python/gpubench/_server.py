"""Answers gpubench's requests, as docs/protocol.md defines them."""

from __future__ import annotations

import ctypes
import dataclasses
import dis
import faulthandler
import gc
import io
import json
import os
import platform
import sys
from typing import Any, Callable

import numpy as np

from gpubench import _sharing
from gpubench._arrays import byte_count, elements_of, main_float_type, narrowest_float_type
from gpubench._devices import free_device_pools
from gpubench._errors import WorkloadError, reply_to, reply_to_loading
from gpubench._timing import Trial
from gpubench._validation import Finding, compare
from gpubench._workload import Workload

PROTOCOL_VERSION = 1

Reply = dict[str, object]

_PRECISIONS = {"float32": "fp32", "float64": "fp64"}
_LIBRARIES = ("numpy", "scipy", "jax", "torch", "cupy", "numba", "pyopencl", "cudf", "warp")


def _software() -> str:
    loaded = ((name, getattr(sys.modules.get(name), "__version__", None)) for name in _LIBRARIES)
    versions = [f"{name} {version}" for name, version in loaded if version]
    return ", ".join([f"Python {platform.python_version()}", *versions])


def _can_fail(check: Callable[..., Any]) -> bool:
    """Whether it raises, asserts, or calls a function such as `assert_allclose`."""
    code = getattr(check, "__code__", None)
    return code is not None and any(
        step.opname == "RAISE_VARARGS" or (isinstance(step.argval, str) and "assert" in step.argval)
        for step in dis.get_instructions(code)
    )


def _own_check(check: Callable[..., Any], *arguments: Any) -> Finding:
    try:
        passed = check(*arguments)
    except AssertionError as error:
        said = " ".join(str(error).split())[:300]
        return Finding(False, None, "check raised AssertionError" + (f": {said}" if said else ""))
    if passed is None and not _can_fail(check):
        raise WorkloadError("check returned nothing; add a `return` of True or False")
    if passed is None:
        return Finding(True, None)
    if np.asarray(passed).dtype != bool:
        raise WorkloadError(f"check gave {passed!r:.50}; it must give True or False, or assert")
    return Finding(True, None) if np.all(passed) else Finding(False, None, "check gave False")


class Server:
    """A method for each request. Each takes the request's argument, and gives the reply."""

    def __init__(self, path: str, input_path: str, reference_path: str) -> None:
        self._path = path
        self._input_path = input_path
        self._reference_path = reference_path
        self._workload: Workload
        self._trial: Trial

    def answer(self, request: str) -> Reply:
        verb, _, argument = request.partition(" ")
        try:
            handler: Callable[[str], Reply] = getattr(self, f"_on_{verb}")
            return handler(argument)
        except BaseException as error:
            return (reply_to_loading if verb == "describe" else reply_to)(error, self._path)

    def _on_describe(self, _: str) -> Reply:
        self._workload = Workload(self._path)
        variants = [
            {"name": variant.name, "side": variant.side, "effort": variant.effort}
            for variant in self._workload.variants
        ]
        return {"variants": variants, "sizes": self._workload.sizes}

    def _on_size(self, n: str) -> Reply:
        return {"size": self._workload.nearest_size(int(n))}

    def _on_setup(self, n: str) -> Reply:
        arguments = self._workload.arguments(int(n))
        _sharing.store(arguments, self._input_path, "what setup returned")
        return {"bytes_in": byte_count(arguments), "flops": self._workload.flops(int(n))}

    def _on_open(self, name: str) -> Reply:
        self._trial = Trial(self._workload.variant(name), self._input_path)
        return {}

    def _on_run(self, count: str) -> Reply:
        times = self._trial.run(int(count))
        to_mean_ms = 1e-6 / times.calls
        reply: Reply = {"calls": times.calls, "ms": times.whole_ns * to_mean_ms}
        if times.upload_ns:
            reply["upload_ms"] = times.upload_ns * to_mean_ms
            reply["compute_ms"] = times.compute_ns * to_mean_ms
            reply["download_ms"] = times.download_ns * to_mean_ms
        return reply

    def _precision(self, result: Any) -> str | None:
        float_type = narrowest_float_type(result) or self._input_float_type()
        return _PRECISIONS.get(float_type or "")

    def _input_float_type(self) -> str | None:
        return main_float_type(_sharing.view(self._input_path))

    def _on_save(self, _: str) -> Reply:
        if self._trial.returned_nothing():
            raise WorkloadError("it returned nothing, and left its input as it was; add a `return`")
        result = self._trial.result()
        _sharing.store(result, self._reference_path, "its result")
        scalar = isinstance(result, (int, float, complex))
        size = elements_of(result, None).values.nbytes if scalar else byte_count(result)
        return {"bytes_out": size, "precision": self._precision(result)}

    def _on_check(self, _: str) -> Reply:
        result, reference = self._trial.result(), _sharing.view(self._reference_path)
        if self._workload.check is None:
            finding = compare(result, reference, self._workload.tolerance, self._input_float_type())
        else:
            inputs = _sharing.view(self._input_path)
            finding = _own_check(self._workload.check, result, reference, *inputs)
        if not finding.valid and self._trial.returned_nothing():
            finding = Finding(False, None, "it returned nothing, and left its input as it was")
        reply: Reply = dataclasses.asdict(finding)
        reply.update(precision=self._precision(result), software=_software())
        if self._trial.device is not None:
            reply["side"], reply["device"] = self._trial.device
        return reply

    def _on_release(self, _: str) -> Reply:
        vars(self).pop("_trial", None)
        gc.collect()
        # What is left is the libraries' own objects, which would slow every later collection.
        gc.freeze()
        free_device_pools()
        if trim := getattr(ctypes.CDLL(None), "malloc_trim", None):
            trim(0)
        return {}


def serve(path: str) -> None:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            # What was printed before a crash must not be lost with it.
            stream.reconfigure(line_buffering=True, errors="backslashreplace")
    faulthandler.enable(all_threads=False)
    server = Server(os.path.abspath(path), "/dev/fd/5", "/dev/fd/6")
    with open(3, encoding="utf-8") as requests, open(4, "wb") as replies:

        def send(reply: Reply) -> None:
            replies.write(json.dumps(reply, ensure_ascii=False).encode(errors="replace") + b"\n")
            replies.flush()

        send({"gpubench": PROTOCOL_VERSION})
        for request in requests:
            send(server.answer(request.rstrip("\n")))
