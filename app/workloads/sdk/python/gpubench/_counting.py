"""Counts the array operations of one call, for an estimate. Nothing is measured in this process."""

from __future__ import annotations

import collections
import contextlib
import dataclasses
import itertools
import operator
from time import perf_counter_ns, thread_time_ns
from typing import Any, Callable

from gpubench import _sharing, _tracing
from gpubench._array_types import Array
from gpubench._costs import Call, Cost, cost_of
from gpubench._footprint import Footprint
from gpubench._judge import Judge
from gpubench._timing import Trial
from gpubench._variants import Variant

_MOST_CALLS = 100_000
# After this many, a call that is mostly a Python loop is not followed to its end.
_CALLS_TO_JUDGE_BY = 5_000
_LONGEST_EXCUSED_GAP_NS = 10_000
_MOST_TRIES = 5
_RETRY_NS = 200_000_000


class _Stop(BaseException):
    """It is no Exception, so that a person's `except` lets it through."""


def _sums_of_least(sums: list[int], other_sums: list[int]) -> list[int]:
    steps = (map(operator.sub, one, [0, *one]) for one in (sums, other_sums))
    return list(itertools.accumulate(map(min, *steps)))


class Counter:
    """Adds up the operations' costs, and splits the time into what is modelled and the rest."""

    def __init__(self, untraced_ns: int) -> None:
        self._untraced_ns = untraced_ns
        self.total = Cost()
        self.released: list[Any] = []
        self.is_complete = False
        self._footprint: Footprint
        self._bytes: dict[str, int] = {}
        self._unmodelled_ns_by_name: collections.Counter[str] = collections.Counter()
        # Each operation's name, and both sums as they stood after it.
        self._names: list[str] = []
        self._modelled_so_far: list[int] = []
        self._unmodelled_so_far: list[int] = []
        self._modelled_ns = self._unmodelled_ns = 0
        self._gap_ns = self._excused_ns = self._own_start_ns = self._left_ns = 0
        self._is_modelled = False

    def count(self, function: Callable[..., Any], arguments: tuple[Any, ...]) -> Any:
        """Gives the function's result, if it was followed to its end."""
        arrays: list[Array] = []
        arguments = tuple(_tracing.with_traced_arrays(argument, arrays) for argument in arguments)
        self._footprint = Footprint(arrays)
        with contextlib.suppress(_Stop), _tracing.recording(self):
            self._left_ns = perf_counter_ns()
            result = function(*arguments)
            self.begin(perf_counter_ns())
            self._unmodelled_ns += max(0, self._gap_ns - self._excused_ns)
            self._end_step()
            self.is_complete = True
        result = _tracing.plain(result, {}) if self.is_complete else None
        self._bytes = {
            "kept_bytes": self._footprint.kept_bytes(result),
            "exchanged_bytes": self._footprint.exchanged_bytes,
            "peak_bytes": self._footprint.peak_bytes,
        }
        return result

    def begin(self, entered_ns: int) -> None:
        self._gap_ns, self._own_start_ns = entered_ns - self._left_ns, entered_ns
        self._is_modelled = False
        start = perf_counter_ns()
        self.released.clear()
        ns = perf_counter_ns() - start
        self._modelled_ns += ns
        self._own_start_ns += ns

    def end(self, call: Call, ns: int) -> None:
        self._names.append(call.name)
        self._own_start_ns += ns
        cost = cost_of(call)
        self._is_modelled = cost is not None and not cost.is_pythons_time
        if self._is_modelled:
            self._modelled_ns += ns
        else:
            self._unmodelled_ns += ns
        if cost is None:
            self._unmodelled_ns_by_name[call.name] += ns
            self._footprint.add_unmodelled(call)
        else:
            (self._footprint.add_modelled if cost.operations else self._footprint.add_view)(call)
            total = vars(self.total)
            for name, amount in vars(cost).items():
                total[name] += amount
        calls = len(self._names)
        if calls > _MOST_CALLS or (calls > _CALLS_TO_JUDGE_BY and self._is_a_loop()):
            raise _Stop

    def leave(self) -> None:
        # Reaching a stand-in takes time that the real call does not. That is a small part of
        # the stand-in's own time, on a slow machine too.
        own_ns = perf_counter_ns() - self._own_start_ns
        self._excused_ns = min(own_ns // 5, _LONGEST_EXCUSED_GAP_NS) if self._is_modelled else 0
        self._unmodelled_ns += max(0, self._gap_ns - self._excused_ns)
        self._end_step()
        self._left_ns = perf_counter_ns()

    def _end_step(self) -> None:
        self._modelled_so_far.append(self._modelled_ns)
        self._unmodelled_so_far.append(self._unmodelled_ns)

    def discount_interruptions(self, earlier: Counter) -> None:
        """If both calls did the same, each step gets the shorter of its two times."""
        if self.is_complete and earlier.is_complete and self._names == earlier._names:
            self._modelled_so_far = _sums_of_least(self._modelled_so_far, earlier._modelled_so_far)
            self._unmodelled_so_far = _sums_of_least(
                self._unmodelled_so_far, earlier._unmodelled_so_far
            )
            self._modelled_ns = self._modelled_so_far[-1]
            self._unmodelled_ns = self._unmodelled_so_far[-1]

    def _is_a_loop(self) -> bool:
        return self._unmodelled_ns > 5 * self._modelled_ns and self._unmodelled_ns > 20_000_000

    def share(self) -> float:
        """Of the time that is modelled. Stand-ins slow that part down, and must not raise it."""
        whole_ns = min(self._untraced_ns, self._modelled_ns + self._unmodelled_ns)
        return max(0, 1 - self._unmodelled_ns / whole_ns) if self.total.operations else 0

    def is_clean(self) -> bool:
        """Whether what is not modelled is too little to change an estimate."""
        share = self.share()
        return share > 0.999 or (share > 0.9 and self._unmodelled_ns < 1000 * self.total.operations)

    def counts(self) -> dict[str, object] | None:
        """None for a call that has too many operations to follow."""
        if not self.is_complete and not self._is_a_loop():
            return None
        counts = dataclasses.asdict(self.total)
        del counts["is_pythons_time"]
        for name, ns in self._unmodelled_ns_by_name.most_common(1):
            counts["unmodelled_function"] = name if ns > self._unmodelled_ns / 3 else ""
        counts.update(modelled_share=self.share(), unmodelled_ms=self._unmodelled_ns / 1e6)
        return {**counts, **self._bytes}


def count_operations(variant: Variant, judge: Judge) -> dict[str, object]:
    """The reply to `count`."""
    trial = Trial(variant, _sharing.INPUT)
    # What only a first call does is in no measured time either.
    untraced_ns = trial.run(1).whole_ns
    is_valid = judge.finding(judge.result_of(trial), variant).valid
    counters: list[Counter] = []
    with _tracing.stand_ins_for(variant.function):
        # By this thread's own time, so that a busy machine gets as many tries as an idle one.
        deadline = thread_time_ns() + _RETRY_NS
        # One interruption can be most of a short call, or of a long one's time on a card.
        for _ in range(_MOST_TRIES):
            counter = Counter(untraced_ns)
            trial.run_through(counter.count)
            if counters:
                counter.discount_interruptions(counters[-1])
            counters.append(counter)
            may_be_interrupted = len(counters) == 1 and (
                untraced_ns < _RETRY_NS or counter.share() > 0.5
            )
            if counter.is_clean() or (thread_time_ns() > deadline and not may_be_interrupted):
                break
    if (
        is_valid
        and counters[-1].is_complete
        and not judge.finding(judge.result_of(trial), variant).valid
    ):
        return {}  # The stand-ins changed what it did.
    counts = max(counters, key=Counter.share).counts()
    return {"valid": is_valid, "ms": untraced_ns / 1e6, "counts": counts}
