"""Whole runs of a person's own workload."""

import os
import re
import shutil
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest
from conftest import PROGRAM, ROOT

# A program in another language: it reports times, and so needs no idle machine.
SCRIPTED = """#!/usr/bin/env bash
echo '{"gpubench": 1}' >&4
while read -r verb argument <&3; do
  case $verb in
    describe) reply='"variants": [{"name": "host", "side": "cpu"}, {"name": "card", "side": "gpu", "device": "A card"}]' ;;
    size) reply="\\"size\\": $argument" ;;
    setup) echo "$argument" >/dev/fd/5; reply= ;;
    open) variant=$argument; read -r n </dev/fd/5; reply= ;;
    run) [[ $variant == host ]] && ms=$n || ms=$((240 + n / 5)); reply="\\"ms\\": $ms" ;;
    check) reply='"valid": true' ;;
    *) reply= ;;
  esac
  echo "{$reply}" >&4
done
"""  # noqa: E501


def is_alive(pid):
    try:
        return "\nState:\tZ" not in Path(f"/proc/{pid}/status").read_text()
    except OSError:
        return False


def wait_until(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.01)


def test_the_manuals_workload_runs_as_it_stands_and_recalculates_without_its_file(bench):
    page = (ROOT / "docs/own-workloads.md").read_text()
    example = re.search(r"```python\n(.*?)```", page, re.S)[1]
    (bench.folder / "mine.py").write_text(example)
    bench.limits.clear()
    said = bench.run("--workload mine.py --budget 10")
    assert "No GPU ran" in said
    assert {"1", "4", "16"} <= bench.values("InputSize", Variant="numpy", IsValid="True")
    assert bench.values("Variant", "skipped.csv", Kind="unavailable") == {"cupy"}
    assert not bench.values("Variant", "skipped.csv", Kind="failed")

    results = bench.folder / "results"
    before = {file.name: file.read_bytes() for file in results.glob("*.*")}
    for name in ("verdict.csv", "summary.csv", "report.html", "../mine.py"):
        (results / name).unlink()
    bench.run("--recalc")
    assert {file.name: file.read_bytes() for file in results.glob("*.*")} == before
    bench.run("--verify")


@pytest.mark.parametrize("mode", ["", "--crossover"])
def test_the_crossover_of_known_times_is_found(bench, mode):
    (bench.folder / "scripted").write_text(SCRIPTED)
    (bench.folder / "scripted").chmod(0o755)
    bench.run(f"--workload scripted --budget 600 {mode}")
    (row,) = bench.rows("crossover_analysis.csv", Baseline="BestCpu", GpuVariant="BestGpu")
    assert 300 < int(row["CrossoverSize"]) <= 330


def test_a_no_that_the_budget_cut_short_is_unsettled(bench):
    bench.write("""
        def setup(n): return np.ones(n)
        def launches(n): return 10**5

        @gpubench.cpu
        def mine(x):
            time.sleep(600 if len(x) > 2 else 0.01 * len(x) ** 2)
            return x + 1
        """)
    said = bench.run("--workload mine.py --what-if t4 --price cpu=1,t4=100 --budget 4")
    assert "unlikely to pay" in said and "The budget ended the search" in said
    assert "--budget 60" in said


def test_one_thread_competes_in_a_sweep_too(bench):
    if len(os.sched_getaffinity(0)) == 1:
        pytest.skip("there is only one CPU")
    script = SCRIPTED.replace("ms=$n", "ms=$((n * OMP_NUM_THREADS))")
    (bench.folder / "scripted").write_text(script)
    (bench.folder / "scripted").chmod(0o755)
    bench.limits.clear()
    bench.run("--workload scripted --sizes 2 --runs 2")
    assert bench.values("BestCpuVariant", "verdict.csv") == {"host_1"}


def test_a_search_starts_where_the_code_works_and_ends_a_call_that_overruns(bench):
    bench.write("""
        def setup(n): return np.arange(n, dtype=float)

        @gpubench.cpu
        def mine(x):
            open(f"pid-{len(x)}-{os.getpid()}", "w").close()
            time.sleep(600 if len(x) == 16 else 0.001)
            return x[1] * np.std(x[2:], ddof=1)
        """)
    said = bench.run("--workload mine.py --budget 8 --python " + sys.executable)
    assert bench.values("InputSize", Validated="True") == bench.values("InputSize") == {"4", "8"}
    assert bench.values("Kind", "skipped.csv") == {"too_slow"}
    assert f"{PROGRAM} --workload mine.py --python " in said
    assert " --budget 60 " in said
    processes = [
        {file.name.split("-")[2] for file in bench.folder.glob(f"pid-{size}-*")} for size in (4, 8)
    ]
    assert processes[0] == processes[1]


def test_times_of_an_earlier_version_never_speak_for_the_present_one(bench):
    program = bench.folder / "scripted"
    program.write_text(SCRIPTED)
    program.chmod(0o755)
    bench.run("--workload scripted --crossover")
    program.write_text(SCRIPTED.replace("240", "9000"))
    assert "has changed" in bench.run("--workload scripted --crossover --append", 2)
    bench.run("--workload scripted --sizes 20,30")
    assert bench.values("Winner", "verdict.csv") == {"cpu"}


def test_gpu_rows_of_another_input_get_a_caveat(bench):
    bench.write_beside_reference("")
    (bench.folder / "theirs.csv").write_text(
        "TaskName,Variant,InputSize,TimeMs,BytesIn\nmine,cupy,1000,1,400\n"
    )
    said = bench.run("--workload mine.py --gpu-results theirs.csv --runs 2")
    assert "8000 bytes on the CPU and 400 on the GPU" in said


def test_a_cpu_variant_alone_gets_ceilings_from_its_measured_bytes(bench):
    bench.write_beside_reference("")
    bench.run("--workload mine.py --sizes 1000000 --what-if a100")
    (row,) = bench.rows("ceilings.csv")
    assert float(row["LeastMs"]) == pytest.approx(0.003 + 8 / 31.5, rel=1e-4)
    assert row["BoundBy"] == "link"


def test_the_files_optional_parts_are_used(bench):
    bench.write("""
        sizes = [10, 100]
        def size(n): return 1 << n.bit_length()
        def flops(n): return 3 * n
        def setup(n): return np.ones(n, "float32"), 2
        def check(result, reference, x, factor): return len(result) == len(x)

        @gpubench.cpu(effort="library")
        def first(x, factor): return x * factor

        @gpubench.gpu
        def second(x, factor): return gpubench.uploaded(x) + 5
        """)
    bench.run("--workload mine.py --runs 2")
    assert bench.values("InputSize") == {"16", "128"}
    row = bench.rows(Variant="first", InputSize="16")[0]
    assert (row["Effort"], row["Precision"], float(row["Flops"])) == ("library", "fp32", 48)
    assert "N/A" not in bench.values("UploadMs", Variant="second", IsValid="True")


def test_typed_threads_name_the_variants_and_reach_them(bench):
    bench.write("""
        def setup(n): return np.ones(n)

        @gpubench.cpu
        def mine(x):
            open(f"threads-{gpubench.threads()}-{os.environ['OMP_NUM_THREADS']}", "w").close()
            return x + 1
        """)
    bench.limits.clear()
    bench.measure("--threads 1,3")
    assert bench.values("Variant", "summary.csv") == {"mine_1", "mine_3"}
    assert {"threads-1-1", "threads-3-3"} <= {file.name for file in bench.folder.iterdir()}
    assert bench.values("Workers", "scaling_analysis.csv") == {"1", "3"}


def test_append_compare_and_export_work(bench):
    bench.write_beside_reference("")
    bench.measure()
    bench.measure("--append")
    assert len(bench.rows()) == 6
    shutil.copytree(bench.folder / "results", bench.folder / "old")
    assert "reference" in bench.run("--compare old results")
    assert "mine/reference/1000" in bench.run("--export json -")
    assert "--weak-scale" in bench.run("--workload mine.py --weak-scale", 2)


@pytest.mark.parametrize(
    ("number", "status"), [(signal.SIGINT, 130), (signal.SIGTERM, 143), (signal.SIGKILL, -9)]
)
def test_no_child_outlives_a_signal_and_resume_finishes(bench, number, status):
    bench.write_beside_reference("""
        open(f"pid-{os.getpid()}", "w").close()

        @gpubench.cpu
        def waits(x):
            if not os.path.exists("waiting"):
                if os.fork() == 0:
                    open(f"pid-{os.getpid()}", "w").close()
                    open("waiting", "w").close()
                time.sleep(600)
            return 2 * x
        """)
    with bench.start("--workload mine.py --sizes 10,20 --runs 2") as process:
        wait_until((bench.folder / "waiting").exists)
        process.send_signal(number)
        process.communicate()
    assert process.returncode in (status, -number)
    pids = [file.name[4:] for file in bench.folder.glob("pid-*")]
    assert len(pids) >= 4
    wait_until(lambda: not any(map(is_alive, pids)))

    workload = bench.folder / "mine.py"
    text = workload.read_text()
    workload.write_text(text + "# edited\n")
    assert "has changed" in bench.run("--resume", 2)
    workload.write_text(text)
    bench.run("--resume")
    assert len(bench.rows(IsValid="True")) == 8


def test_an_idle_child_is_stopped_and_holds_no_input_or_output(bench):
    bench.write("""
        import glob
        open(f"pid-{os.getpid()}", "w").close()

        def setup(n): return np.ones(n, "uint8")

        def look_at_the_others(x):
            for name in set(glob.glob("pid-*")) - {f"pid-{os.getpid()}"}:
                if os.path.exists(f"/proc/{name[4:]}"):
                    with open(f"/proc/{name[4:]}/status") as status, open("seen", "a") as seen:
                        seen.write(status.read())
            return x + 1

        for name in "abc":
            gpubench.cpu(lambda x: x + 1, name=name)
        gpubench.gpu(look_at_the_others)
        """)
    bench.run("--workload mine.py --sizes 2^27 --runs 1 --warmup 0")
    seen = (bench.folder / "seen").read_text()
    resident_kib = [int(kib) for kib in re.findall(r"VmRSS:\s+(\d+)", seen)]
    assert len(resident_kib) >= 4
    assert max(resident_kib) < 100 * 1024
    assert set(re.findall(r"State:\s+(\w)", seen)) == {"T"}


def test_a_device_pool_is_freed_before_its_child_is_stopped(bench):
    bench.write_beside_reference("""
        from unittest import mock

        @gpubench.gpu
        def pooled(x):
            if "cupy" not in sys.modules:
                cupy = sys.modules["cupy"] = mock.MagicMock(__version__="0")
                cupy.get_default_memory_pool().free_all_blocks = lambda: open("freed", "w").close()
            return 2 * x
        """)
    bench.measure()
    assert (bench.folder / "freed").exists()


def test_a_cpu_that_another_process_uses_is_recorded_as_busy(bench):
    on_one_cpu = ["taskset", "-c", str(min(os.sched_getaffinity(0)))]
    flags = ["--tasks", "reduction", "--variants", "seq", "--reduction-sizes", "100", "--runs", "1"]
    loop = [*on_one_cpu, "sh", "-c", "echo; while :; do :; done"]
    with subprocess.Popen(loop, stdout=subprocess.PIPE) as other:
        try:
            other.stdout.readline()
            subprocess.run([*on_one_cpu, PROGRAM, *flags], cwd=bench.folder, check=True)
        finally:
            other.kill()
    assert 0.5 < bench.stored_run()["machine"]["busy_cpus"] <= 1


def test_examples_are_listed_and_printed(bench):
    assert "sparse_cg.py" in bench.run("--example")
    assert "def setup" in bench.run("--example sort")
    assert "sparse" in bench.run("--example nothing", 2)
