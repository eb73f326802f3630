"""Answers gpubench's requests, as docs/protocol.md defines them."""

from __future__ import annotations

import contextlib
import ctypes
import dataclasses
import faulthandler
import gc
import io
import json
import os
import platform
import signal
import sys
from typing import Any, Callable

from gpubench import _probes, _sharing
from gpubench._arrays import byte_count, elements_of, main_float_type, narrowest_float_type
from gpubench._compiling import compilations, watch_compilers
from gpubench._devices import free_device_pools
from gpubench._errors import WorkloadError, reply_to, reply_to_loading
from gpubench._judge import Judge
from gpubench._modules import OwnModules, is_own
from gpubench._resident import Prepared
from gpubench._rule import FLOAT_TYPE_OF
from gpubench._timing import Trial
from gpubench._validation import Finding, is_all_nan
from gpubench._versions import keep_to_own_checkout, other_version, shuffle_heap
from gpubench._workload import COUNTS, Workload

PROTOCOL_VERSION = 1

Reply = dict[str, object]

_PRECISIONS = {float_type: name for name, float_type in FLOAT_TYPE_OF.items()}
_LIBRARIES = (
    "numpy",
    "scipy",
    "jax",
    "torch",
    "cupy",
    "numba",
    "pyopencl",
    "cudf",
    "warp",
    "pandas",
    "polars",
    "sklearn",
)


def _software() -> str:
    loaded = ((name, getattr(sys.modules.get(name), "__version__", None)) for name in _LIBRARIES)
    versions = [f"{name} {version}" for name, version in loaded if version]
    return ", ".join([f"Python {platform.python_version()}", *versions])


def _precision(result: Any) -> str | None:
    float_type = narrowest_float_type(result) or main_float_type(_sharing.view_input())
    return _PRECISIONS.get(float_type or "")


class Server:
    """A method for each request. Each takes the request's argument, and gives the reply."""

    def __init__(self, path: str) -> None:
        self._path = path
        keep_to_own_checkout(path)
        self._modules = OwnModules(path)
        self._workload: Workload
        self._judge: Judge
        self._trial: Trial
        self._kept: Prepared | None = None

    def answer(self, request: str) -> Reply:
        verb, _, argument = request.partition(" ")
        try:
            handler: Callable[[str], Reply] = getattr(self, f"_on_{verb}")
            return handler(argument)
        except KeyboardInterrupt:
            raise
        except BaseException as error:
            reply = (reply_to_loading if verb == "describe" else reply_to)(error, self._path)
            # A search tries size after size until setup takes one, and setup uses no device.
            return {**reply, "recoverable": verb == "setup"}

    def _on_describe(self, _: str) -> Reply:
        workload = self._workload = Workload(self._path)
        self._judge = Judge(workload)
        variants = [
            {key: getattr(one, key) for key in ("name", "side", "effort", "device", "precision")}
            for one in workload.variants
        ]
        return {
            "variants": variants,
            "sizes": workload.sizes,
            "parameters": [
                {"name": str(name), "values": list(values)}
                for name, values in workload.parameters.lists.items()
            ],
            "plain_comparison": workload.check is None and workload.canonical is None,
            "lists_modules": True,
            "restores": True,
            "counts_operations": True,
        }

    def _on_modules(self, _: str) -> Reply:
        return {"modules": self._modules.digests(self._workload.names)}

    def _on_parameter(self, setting: str) -> Reply:
        name, _, text = setting.partition("=")
        return {"value": self._workload.parameters.choose(name, text)}

    def _on_size(self, n: str) -> Reply:
        return {"size": self._workload.nearest_size(int(n))}

    def _on_setup(self, n: str) -> Reply:
        arguments = self._workload.arguments(int(n))
        _sharing.store(arguments, _sharing.INPUT, "what setup returned")
        return {
            "bytes_in": byte_count(arguments.per_call),
            "resident_bytes": byte_count(arguments.resident) if arguments.resident else None,
            "argument_bytes": [byte_count(argument) for argument in _sharing.in_order(*arguments)],
            "precision": _PRECISIONS.get(main_float_type(tuple(arguments)) or ""),
            **{name: self._workload.count(name, int(n)) for name in COUNTS},
            "has_own_objects": other_version() is not None and self._input_has_own_objects(),
            "imported": self._modules.newly_imported(),
        }

    def _input_has_own_objects(self) -> bool:
        modules = _sharing.modules_named_in(_sharing.INPUT)
        return self._workload.names["__name__"] in modules or any(map(is_own, modules))

    def _on_open(self, name: str) -> Reply:
        shuffle_heap()
        self._trial = Trial(self._workload.variant(name), _sharing.INPUT, self._kept)
        return {"prepare_ms": self._trial.prepared.ms} if self._trial.prepared else {}

    def _on_restore(self, _: str) -> Reply:
        self._trial.restore_for_call()
        return {}

    def _on_run(self, count: str) -> Reply:
        watch_compilers()
        compiled_before = compilations()
        times = self._trial.run(int(count))
        to_mean_ms = 1e-6 / times.calls
        reply: Reply = {"calls": times.calls, "ms": times.whole_ns * to_mean_ms}
        reply["compilations"] = compilations() - compiled_before
        if times.upload_ns:
            reply["upload_ms"] = times.upload_ns * to_mean_ms
            reply["compute_ms"] = times.compute_ns * to_mean_ms
            reply["download_ms"] = times.download_ns * to_mean_ms
        return reply

    def _on_save(self, _: str) -> Reply:
        if self._trial.returned_nothing():
            raise WorkloadError("it returned nothing, and left its input as it was; add a `return`")
        returned = self._trial.result()
        scalar = isinstance(returned, (int, float, complex))
        size = elements_of(returned, None).values.nbytes if scalar else byte_count(returned)
        result = self._judge.result_of(self._trial)
        _sharing.store((result,), _sharing.REFERENCE, "its result")
        return {
            "bytes_out": size,
            "precision": _precision(result),
            "all_nan": self._workload.check is None and is_all_nan(result),
            "changes_input": self._trial.changes_input(),
        }

    def _on_check(self, _: str) -> Reply:
        trial = self._trial
        if trial.returned_nothing():
            result = None
            finding = Finding(False, None, "it returned nothing, and left its input as it was")
        else:
            result = self._judge.result_of(trial)
            finding = self._judge.finding(result, trial.variant)
        reply: Reply = dataclasses.asdict(finding)
        reply["unwritten"] = finding.unwritten and trial.overwrote_result
        if trial.repeats_result:
            reply = {"valid": False, "unwritten": True, "difference": "it is an earlier call's"}
        reply.update(
            can_widen=bool(finding.wrong) and self._judge.can_widen(),
            precision=_precision(result),
            software=_software(),
            imported=self._modules.newly_imported(),
        )
        if trial.device is not None:
            reply["side"], reply["device"] = trial.device
        if self._workload.canonical or self._workload.check:
            trial.undo_later_changes()
        return reply

    def _on_widen(self, name: str) -> Reply:
        _probes.store_widened_reference(self._workload.variant(name), self._judge)
        return {}

    def _on_outputs(self, name: str) -> Reply:
        return {"outputs": _probes.output_arguments(self._workload.variant(name), self._judge)}

    def _on_count(self, name: str) -> Reply:
        from gpubench._counting import count_operations  # It imports more of NumPy.

        return count_operations(self._workload.variant(name), self._judge)

    def _on_release(self, what: str) -> Reply:
        self._kept = self._trial.prepared if what == "input" else None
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
    # gpubench interrupts a call that hangs. This names its line, even inside a library.
    faulthandler.register(signal.SIGINT, all_threads=False, chain=True)
    server = Server(os.path.abspath(path))
    interruptible = contextlib.suppress(KeyboardInterrupt)
    with interruptible, open(3, encoding="utf-8") as requests, open(4, "wb") as replies:

        def send(reply: Reply) -> None:
            replies.write(json.dumps(reply, ensure_ascii=False).encode(errors="replace") + b"\n")
            replies.flush()

        send({"gpubench": PROTOCOL_VERSION})
        for request in requests:
            send(server.answer(request.rstrip("\n")))
