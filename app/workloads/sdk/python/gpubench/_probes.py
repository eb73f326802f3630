"""Runs the reference on altered inputs, to learn about it. Nothing is timed in this process."""

from __future__ import annotations

import contextlib
import ctypes
import os
import pickle
import sys
from collections.abc import Iterator
from typing import Any

import numpy as np

from gpubench import _sharing
from gpubench._arrays import float_type_of
from gpubench._frameworks import packages_of
from gpubench._judge import Judge
from gpubench._timing import Trial
from gpubench._variants import Variant


def _itself(value: Any) -> Any:
    return value


def _widened(value: Any) -> Any:
    """The value itself, unless it holds floats that are narrower than float64."""
    packages = packages_of(type(value))
    if "polars" in packages and hasattr(value, "estimated_size"):
        polars = sys.modules["polars"]
        if hasattr(value, "dtypes") and polars.Float32 in value.dtypes:
            return value.cast({polars.Float32: polars.Float64})
        is_narrow = getattr(value, "dtype", None) == polars.Float32
        return value.cast(polars.Float64) if is_narrow else value
    is_numpy = isinstance(value, (np.ndarray, np.generic))
    if not (is_numpy or ("torch" in packages and hasattr(value, "is_complex"))):
        return value
    if float_type_of(value.dtype) in (None, "float64"):
        return value
    if is_numpy:
        return value.astype(np.complex128 if value.dtype.kind == "c" else np.float64)
    return value.cdouble() if value.is_complex() else value.double()


class _WideningPickler(pickle.Pickler):
    """Pickling reaches every array, also in a table, a sparse matrix or a person's own class."""

    def reducer_override(self, value: Any) -> Any:
        wide = _widened(value)
        return NotImplemented if wide is value else (_itself, (wide,))


@contextlib.contextmanager
def _called_once(
    variant: Variant, arguments: _sharing.Arguments, pickler: type[pickle.Pickler] = pickle.Pickler
) -> Iterator[Trial]:
    # conda's Python is built without os.memfd_create.
    descriptor = ctypes.CDLL(None).memfd_create(b"gpubench-altered-input", 0)
    try:
        _sharing.store(arguments, f"/dev/fd/{descriptor}", "the input", pickler)
        trial = Trial(variant, f"/dev/fd/{descriptor}")
        trial.run(1)
        yield trial
    finally:
        os.close(descriptor)


def store_widened_reference(reference: Variant, judge: Judge) -> None:
    # Otherwise JAX narrows them again.
    os.environ["JAX_ENABLE_X64"] = "1"
    if jax := sys.modules.get("jax"):
        jax.config.update("jax_enable_x64", True)
    with _called_once(reference, _sharing.view_input(), _WideningPickler) as trial:
        _sharing.store((judge.result_of(trial),), _sharing.WIDENED_REFERENCE, "its result")


def output_arguments(reference: Variant, judge: Judge) -> list[int]:
    """The positions of the arrays that it overwrites, and whose contents do not matter."""
    outputs = []
    with _called_once(reference, _sharing.view_input()) as trial:
        changed = trial.changed_positions()
    for position in changed:
        arguments = _sharing.view_input()
        array = arguments.per_call.get(position)
        if isinstance(array, np.ndarray) and array.dtype.kind in "biufc":
            # Zeros and ones are harmless as indexes too.
            array[...] = array == 0
            with _called_once(reference, arguments) as trial:
                if judge.finding(judge.result_of(trial), reference).valid:
                    outputs.append(position)
    return outputs
