"""Runs the built program, which GPUBENCH_PROGRAM names, on workloads in a temporary folder."""

import csv
import importlib.util
import json
import os
import subprocess
import sys
import textwrap
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
PROGRAM = Path(os.environ.get("GPUBENCH_PROGRAM", ROOT / "build/release/gpubench")).resolve()

PREAMBLE = """\
import os, sys, time
import numpy as np
import gpubench
"""
DOUBLING = """
def setup(n):
    return np.random.default_rng(0).random(n)

@gpubench.cpu
def reference(x):
    return 2 * x
"""


class Bench:
    def __init__(self, folder):
        self.folder = folder
        # Otherwise each CPU variant has a case for several thread counts, which vary by machine.
        self.limits = {"OMP_THREAD_LIMIT": "1"}

    def write(self, text, name="mine.py"):
        (self.folder / name).write_text(PREAMBLE + textwrap.dedent(text))

    def write_beside_reference(self, text):
        self.write(DOUBLING + textwrap.dedent(text))

    def start(self, flags):
        environment = dict(os.environ, GPUBENCH_PYTHON=sys.executable, CUDA_VISIBLE_DEVICES="")
        environment.update({} if "--threads" in flags else self.limits)
        return subprocess.Popen(
            [PROGRAM, *flags.split()],
            cwd=self.folder,
            env=environment,
            text=True,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
        )

    def run(self, flags, status=0):
        """Gives both streams, with their lines joined."""
        with self.start(flags) as process:
            out, err = process.communicate(timeout=300)
        assert process.returncode == status, out + err
        return " ".join((out + err).split())

    def measure(self, flags="", status=0):
        return self.run(f"--workload mine.py --sizes 1000 --runs 3 --warmup 1 {flags}", status)

    def rows(self, name="raw_results.csv", **wanted):
        with open(self.folder / "results" / name, newline="") as file:
            return [row for row in csv.DictReader(file) if wanted.items() <= row.items()]

    def values(self, column, name="raw_results.csv", **wanted):
        return {row[column] for row in self.rows(name, **wanted)}

    def stored_run(self):
        return json.loads((self.folder / "results/run.json").read_text())["runs"][-1]

    def times(self, variant):
        return [float(row["TimeMs"]) for row in self.rows(Variant=variant)]


@pytest.fixture
def bench(tmp_path):
    return Bench(tmp_path)


def pytest_runtest_setup(item):
    for mark in item.iter_markers("needs"):
        (package,) = mark.args
        if importlib.util.find_spec(package) is None:
            if package in os.environ.get("GPUBENCH_REQUIRE", "").split(","):
                pytest.fail(f"{package} is not installed")
            pytest.skip(f"{package} is not installed")
