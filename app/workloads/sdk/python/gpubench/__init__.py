"""Declares your own code for `gpubench --workload FILE`, or measures it with `gpubench.run`.

import numpy as np
import gpubench

def setup(n):
    return np.random.default_rng(0).random(n, dtype="float32")

@gpubench.cpu
def numpy(x):
    return np.sort(x)

@gpubench.gpu
def cupy(x):
    import cupy as cp
    return cp.sort(cp.asarray(x))
"""

from importlib import import_module
from typing import TYPE_CHECKING

from gpubench._errors import Error, Skip
from gpubench._resident import Resident, resident
from gpubench._timing import uploaded
from gpubench._variants import cpu, gpu, threads

if TYPE_CHECKING:
    from gpubench._results import Results, load
    from gpubench._run import run
else:

    def __getattr__(name: str) -> object:
        """A workload's processes have no use for these, and start sooner without them."""
        if name not in ("Results", "load", "run"):
            raise AttributeError(f"module 'gpubench' has no attribute {name!r}")
        return getattr(import_module(f"gpubench._{'run' if name == 'run' else 'results'}"), name)


__all__ = [
    "Error",
    "Resident",
    "Results",
    "Skip",
    "cpu",
    "gpu",
    "load",
    "resident",
    "run",
    "threads",
    "uploaded",
]
