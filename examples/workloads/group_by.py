"""The count and the sum for each key of a table of n rows, with few keys and with many."""

import functools
from typing import Any

import numpy as np

import gpubench

parameters = {"keys": [100, 1_000_000]}

Table = dict[str, np.ndarray]


def setup(n: int, keys: int) -> Table:
    random = np.random.default_rng(0)
    return {"key": random.integers(keys, size=n), "amount": random.random(n)}


def canonical(result: Any) -> Table:
    """Each library has a table of its own, and its own order of rows."""
    order = np.argsort(np.asarray(result["key"]))
    return {name: np.asarray(result[name])[order] for name in ("key", "count", "sum")}


def without_empty(xp: Any, counts: Any, sums: Any) -> dict[str, Any]:
    """`xp` is NumPy, CuPy or PyTorch."""
    present = xp.where(counts > 0)[0]
    return {"key": present, "count": counts[present], "sum": sums[present]}


def by_bins(xp: Any, key: Any, amount: Any) -> dict[str, Any]:
    """Small whole keys need no hash table."""
    return without_empty(xp, xp.bincount(key), xp.bincount(key, amount))


def by_frame(frame: Any) -> Any:
    """Of pandas or cuDF."""
    return frame.groupby("key", sort=False)["amount"].agg(["count", "sum"]).reset_index()


@gpubench.cpu(effort="library")
def numpy(table: Table) -> Any:
    return by_bins(np, table["key"], table["amount"])


@gpubench.cpu(effort="library")
def pandas(table: Table) -> Any:
    import pandas as pd

    return by_frame(pd.DataFrame(table, copy=False))


@gpubench.cpu(effort="library")
def polars(table: Table) -> Any:
    import polars as pl

    return pl.DataFrame(table).group_by("key").agg(count=pl.len(), sum=pl.col("amount").sum())


@functools.cache
def numba_bins() -> Any:
    import numba

    @numba.njit(parallel=True)
    def bins(key: Any, amount: Any, keys: int, parts: int) -> Any:
        counts, sums = np.zeros((parts, keys), np.int64), np.zeros((parts, keys))
        for part in numba.prange(parts):
            for row in range(key.size * part // parts, key.size * (part + 1) // parts):
                counts[part, key[row]] += 1
                sums[part, key[row]] += amount[row]
        for column in numba.prange(keys):
            for other in range(1, parts):
                counts[0, column] += counts[other, column]
                sums[0, column] += sums[other, column]
        return counts[0], sums[0]

    return bins


@gpubench.cpu(effort="tuned")
def numba(table: Table, keys: int) -> Any:
    """One pass, with bins for each thread that has enough rows to fill them."""
    parts = max(1, min(gpubench.threads(), table["key"].size // keys))
    return without_empty(np, *numba_bins()(table["key"], table["amount"], keys, parts))


@gpubench.gpu(effort="library")
def cudf(table: Table) -> Any:
    import cudf

    return by_frame(gpubench.uploaded(cudf.DataFrame(table)))


@gpubench.gpu(effort="library")
def cupy(table: Table) -> Any:
    import cupy as cp

    return by_bins(cp, *gpubench.uploaded([cp.asarray(column) for column in table.values()]))


@gpubench.gpu(effort="library")
def torch(table: Table) -> Any:
    import torch

    columns = [torch.from_numpy(column).cuda() for column in table.values()]
    return by_bins(torch, *gpubench.uploaded(columns))
