"""A workload's `parameters`: their values as text, and the functions that take them by name."""

from __future__ import annotations

import contextlib
import functools
import inspect
import numbers
from collections.abc import Mapping
from enum import Enum
from itertools import islice
from typing import Any, Callable, NamedTuple

import numpy as np

from gpubench._errors import WorkloadError

MOST_COMBINATIONS = 64


class _Signature(NamedTuple):
    """What a function takes by name, after the arguments that it is given by position."""

    names: list[str]
    required: list[str]
    takes_any: bool
    given: list[str]  # By position, or by `functools.partial`.

    def takes(self, name: str) -> bool:
        return name not in self.given and (self.takes_any or name in self.names)


def _signature(function: Callable[..., Any], positional: int) -> _Signature:
    try:
        parameters = list(inspect.signature(function).parameters.values())
    except (TypeError, ValueError):  # A compiled function may have none.
        return _Signature([], [], False, [])
    named = [
        one
        for place, one in enumerate(parameters)
        if one.kind is one.KEYWORD_ONLY
        or (one.kind is one.POSITIONAL_OR_KEYWORD and place >= positional)
    ]
    return _Signature(
        [one.name for one in named],
        [one.name for one in named if one.default is one.empty],
        any(one.kind is one.VAR_KEYWORD for one in parameters),
        [one.name for one in parameters[:positional] if one.kind is one.POSITIONAL_OR_KEYWORD]
        + list(function.keywords if isinstance(function, functools.partial) else ()),
    )


def with_parameters(
    function: Callable[..., Any], positional: int, values: Mapping[str, Any]
) -> Callable[..., Any]:
    """Binds the values that it names, or all for `**keywords`. With none, it is unchanged."""
    if not values:
        return function
    signature = _signature(function, positional)
    taken = {name: value for name, value in values.items() if signature.takes(name)}
    return functools.partial(function, **taken) if taken else function


def unfilled(function: Callable[..., Any], positional: int, values: Mapping[str, Any]) -> list[str]:
    """The arguments that it needs, and would not get."""
    return [name for name in _signature(function, positional).required if name not in values]


def _is_list(value: Any) -> bool:
    return isinstance(value, (list, tuple, range, np.ndarray)) and getattr(value, "ndim", 1) == 1


def _text_of(value: Any) -> str:
    """The same in every process and on every machine, so never with an address in it."""
    if isinstance(value, Enum):
        return value.name
    if isinstance(value, str):
        return value if value.isprintable() else repr(str(value))[1:-1]
    if isinstance(value, (tuple, list)):
        return "x".join(map(_text_of, value))
    is_dtype = type(value).__name__.lower().endswith("dtype")
    if value is None or is_dtype or isinstance(value, (numbers.Number, np.bool_)):
        return str(value)
    if str(getattr(value, "__name__", "")).isidentifier():
        return str(value.__name__)
    raise WorkloadError(
        f"`parameters` has a {type(value).__name__}, which cannot be written in a task's name; "
        "list numbers or words, and look the object up in setup"
    )


def _value_like(name: str, listed: dict[str, Any], text: str) -> Any:
    """What `text` means, going by the types of the values that the file lists."""
    for known, value in listed.items():
        if text == known or (text.lower() == known.lower() and not isinstance(value, str)):
            return value
    kinds = {type(one.item() if isinstance(one, np.generic) else one) for one in listed.values()}
    for kind in (int, float, str):
        with contextlib.suppress(ValueError):
            if kind in kinds:
                return kind(text)
    if bool in kinds and text.lower() in ("true", "false"):
        return text.lower() == "true"
    wanted = "numbers" if float in kinds else "whole numbers" if int in kinds else None
    wanted = wanted or ("true or false" if bool in kinds else None)
    raise WorkloadError(f"{name} takes {wanted or 'one of ' + ', '.join(listed)}, and not '{text}'")


def _by_text(name: Any, values: Any) -> dict[str, Any]:
    if not _is_list(values):
        raise WorkloadError(f"`parameters` must give {name} a list of values, as in [32, 256]")
    if len(list(islice(values, MOST_COMBINATIONS + 1))) > MOST_COMBINATIONS:
        raise WorkloadError(
            f"`parameters` gives {name} over {MOST_COMBINATIONS} values, and the limit is "
            f"{MOST_COMBINATIONS} combinations; list fewer"
        )
    listed: dict[str, Any] = {}
    for value in values:
        if (text := _text_of(value)) in listed:
            raise WorkloadError(f"`parameters` lists {name}={text} twice")
        listed[text] = value
    return listed


class Parameters:
    def __init__(self, given: Any, setup: Callable[..., Any]) -> None:
        signature = _signature(setup, 1)
        # A file may use the name for its model's weights, or for a few constants.
        is_meant = given is not None and (
            bool(signature.required)
            or (
                isinstance(given, Mapping)
                and (
                    any(name in signature.names for name in given)
                    or all(isinstance(one, (list, tuple, range)) for one in given.values())
                    or (signature.takes_any and all(map(_is_list, given.values())))
                )
            )
        )
        if is_meant and not isinstance(given, Mapping):
            raise WorkloadError('`parameters` must be a dict, as in {"length": [32, 256]}')
        lists = given if is_meant else {}
        self.lists = {name: _by_text(name, values) for name, values in lists.items()}
        self.values: dict[str, Any] = {}
        if untaken := [one for one in lists if not signature.takes(one)]:
            missing = unfilled(setup, 1, lists)
            raise WorkloadError(
                f"`parameters` has {untaken[0]}, but setup does not take it; "
                + (
                    f"is it meant to be {missing[0]}?"
                    if missing
                    else f"write `def setup(n, {', '.join(map(str, lists))})`"
                )
            )

    def require_known(self, name: str, function: Callable[..., Any]) -> None:
        """Of a function of the size."""
        if needed := unfilled(function, 1, self.lists):
            raise WorkloadError(
                f"{name} takes {needed[0]}, which is not in `parameters`; list its values, as in "
                f'parameters = {{"{needed[0]}": [1, 2]}}'
            )

    def choose(self, name: str, text: str) -> str:
        """Gives the value's one spelling."""
        if name not in self.lists:
            raise WorkloadError(f"the file did not list {name} this time; list it always")
        self.values[name] = _value_like(name, self.lists[name], text)
        return _text_of(self.values[name])

    def call(self, function: Callable[..., Any], n: int) -> Any:
        return with_parameters(function, 1, self.values)(n)
