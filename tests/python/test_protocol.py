"""Programs that speak the protocol themselves, and programs that cannot start."""

import os
import re
import shutil
import subprocess
import sys

import pytest
from conftest import PROGRAM, ROOT

GREETING = """#!/bin/sh\necho '{"gpubench": 1}' >&4\n"""


def write_program(bench, text, name="program"):
    (bench.folder / name).write_text(text)
    (bench.folder / name).chmod(0o755)


def manuals_example():
    text = re.search(r"```python\n(.*?)```", (ROOT / "docs/protocol.md").read_text(), re.S)[1]
    return text.replace("/usr/bin/env python3", sys.executable)


def test_the_manuals_example_measures_and_validates(bench):
    write_program(bench, manuals_example(), "sorting")
    bench.run("--workload sorting --sizes 10,1000 --runs 2")
    assert bench.values("IsValid") == {"True"}
    assert {"builtin", "heap"} <= bench.values("Variant")
    write_program(bench, manuals_example().replace("heapq.nsmallest", "heapq.nlargest"), "sorting")
    bench.run("--workload sorting --sizes 10 --runs 2", 1)
    assert bench.values("IsValid", Variant="heap") == {"False"}


def test_a_program_may_list_the_modules_that_its_identity_covers(bench):
    listing = """if verb == "modules":
        reply = {"modules": {"part": open("part").read()}}
    elif verb == "describe":
        reply["lists_modules"] = True"""
    write_program(bench, manuals_example().replace('if verb == "describe":', listing))
    (bench.folder / "part").write_text("first")
    flags = "--workload program --sizes 10 --runs 2"
    bench.run(flags)
    bench.run(f"{flags} --append")
    (bench.folder / "part").write_text("second")
    assert "has changed" in bench.run(f"{flags} --append", 2)


@pytest.mark.parametrize("opening", ["#!/bin/sh\n", GREETING])
def test_a_reply_with_no_newline_is_ended_at_the_limit(bench, opening):
    write_program(bench, opening + "exec head -c 5000000 /dev/zero >&4")
    assert "limit of 4 MiB with no newline" in bench.run("--workload program", 2)


def test_a_long_reply_within_the_limit_is_read(bench):
    padded = manuals_example().replace("reply = {}", 'reply = {"unknown": "x" * 4_000_000}')
    assert padded != manuals_example()
    write_program(bench, padded)
    bench.run("--workload program --sizes 10 --runs 1 --warmup 0")


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("#!/no/such/shell\n", "the interpreter on its #! line"),
        ("echo hello\n", "a script that begins with #!"),
        ("#!/bin/sh\nexit 127\n", "failed as it started (it exited with status 127)"),
    ],
)
def test_a_program_that_cannot_start_is_told_why(bench, text, words):
    write_program(bench, text)
    assert words in bench.run("--workload program", 2)


@pytest.mark.parametrize(
    ("limit", "words"),
    [
        ("--nproc=1", "no further process can start under ulimit -u 1"),
        ("--nproc=2", "no further process can start under ulimit -u 2"),
        ("--nofile=12", "under ulimit -n 12"),
        ("--nofile=24", "under ulimit -n 24"),
    ],
)
def test_a_limit_that_stops_a_process_is_named(bench, limit, words):
    # The limit on processes does not hold for root, and another user may not reach these folders.
    user = ["setpriv", "--reuid=54322", "--regid=54322", "--clear-groups"] * (os.geteuid() == 0)
    if user and subprocess.run([*user, "true"]).returncode != 0:
        pytest.skip("root cannot become another user here")
    bench.write_beside_reference("")
    shutil.copy(PROGRAM, bench.folder / "copy")
    bench.folder.chmod(0o777)
    command = [*user, "prlimit", limit, "./copy", "--workload", "mine.py"]
    # The leak check starts a process.
    environment = dict(os.environ, ASAN_OPTIONS="detect_leaks=0")
    done = subprocess.run(
        command, cwd=bench.folder, env=environment, capture_output=True, text=True
    )
    assert done.returncode == 2
    assert words in done.stderr
    assert "install" not in done.stderr


@pytest.mark.parametrize(
    ("numpy", "words"),
    [
        ("raise ImportError('ADVICE') from OSError('failed to map segment')", "failed to map"),
        ("raise MemoryError", "cannot load NumPy (MemoryError)"),
        ("import signal; signal.raise_signal(signal.SIGINT)", "could not start its threads"),
        ("import os; os._exit(1)", "the interpreter failed as it started"),
    ],
)
def test_a_numpy_that_will_not_load_is_not_called_missing(bench, monkeypatch, numpy, words):
    bench.write_beside_reference("")
    (bench.folder / "numpy.py").write_text(numpy)
    monkeypatch.setenv("PYTHONPATH", str(bench.folder))
    said = bench.measure(status=2)
    assert words in said
    assert "install" not in said


def test_an_interpreter_that_may_not_be_executed_is_not_called_missing(bench):
    bench.write_beside_reference("")
    (bench.folder / "python").touch()
    said = bench.measure("--python ./python", 2)
    assert "Permission denied; check that it is a file that you may execute" in said
    assert "install Python 3" in bench.measure("--python ./absent", 2)
