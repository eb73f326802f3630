"""--what-if on people's own code: what is counted, and what is then said."""

import json
import subprocess
import sys

import pytest
from conftest import ROOT

COUNTING = """
import json, sys
import numpy as np
from numpy import zeros
from gpubench import _tracing
from gpubench._counting import Counter

rng = np.random.default_rng(0)
TABLE = np.ones(10)
counts = {}
for body in json.load(sys.stdin):
    exec("def call(a, v, i, s, state):\\n    " + body.replace("; ", "\\n    "))
    def arguments():
        a, v = np.arange(40.0).reshape(4, 10), np.arange(10.0)
        return a, v, np.array([3, 1, 2]), np.ones((5, 3, 3), "f4"), {"u": [v + 1]}
    expected, counter = call(*arguments()), Counter(10**9)
    with _tracing.stand_ins_for(call):
        result = counter.count(call, arguments())
    assert type(result) is type(expected) and np.array_equal(result, expected), body
    assert np.zeros is zeros and type(TABLE) is np.ndarray
    counts[body] = counter.counts()
print(json.dumps(counts))
"""

# a has 320 bytes, v 80 and i 24. Each entry is the operations, the bytes and the waits.
WORKED_BY_HAND = {
    "return 2 * v + 1": (2, 160 + 160, 0),
    "return a + v": (1, 320 + 80 + 320, 0),
    "return np.broadcast_to(v, (4, 10)) * a": (1, 80 + 320 + 320, 0),
    "return v[:, None] - v[None, :]": (1, 80 + 80 + 800, 0),
    "return a.T.reshape(10, 2, 2)[1:, ::2]": (0, 0, 0),
    "return a.T.ravel()": (1, 320 + 320, 0),
    "return a[1:3, ::2] + 1": (1, 80 + 80, 0),
    "return np.add(a, v, out=a)": (1, 320 + 80 + 320, 0),
    "out = np.empty(10); np.sqrt(v, out); return out": (1, 80 + 80, 0),
    "a *= v; a -= 1; return a": (2, 720 + 640, 0),
    "v[1:] += a[0, 1:]; return v": (1, 3 * 72, 0),
    "a[0] = v; a[1] = 0; return a": (2, 160 + 80, 0),
    "z = np.zeros(10); z += 1; return z * z": (3, 80 + 160 + 240, 0),
    "return zeros(5, 'f4') + 1": (2, 20 + 40, 0),
    "return np.exp(np.arange(4.0))": (2, 32 + 64, 0),
    "y, x = np.ogrid[:2, :3]; return x + y": (3, 40 + 88, 0),
    "return np.asarray(v) + np.array(v)": (2, 160 + 240, 0),
    "return np.random.default_rng(0).random(10) * 2": (1, 160, 0),
    "return TABLE * 2": (1, 160, 0),
    "return state['u'][0] * 2": (1, 160, 0),
    "return v.astype('f4')": (1, 80 + 40, 0),
    "return np.concatenate([v, v])": (1, 160 + 160, 0),
    "return np.where(v > 4, v, 0)": (2, 90 + 170, 0),
    "return a.sum(axis=0)": (1, 320 + 80, 0),
    "return v - np.mean(v)": (2, 88 + 160, 1),
    "return v[0] + v[1]": (0, 0, 2),
    "return v[i]": (1, 24 + 24 + 24, 0),
    "return v[v > 6]": (3, 90 + (10 + 24 + 24), 1),
    "v[i] = 0; return v": (1, 24 + 24, 0),
    "return a @ v": (1, 320 + 80 + 32, 0),
    "return np.fft.rfft(v)": (1, 80 + 96, 0),
    "return np.diff(v, 2)": (2, 3 * 72 + 3 * 64, 0),
    "return np.sort(v)": (0, 0, 0),
    "return np.sort(v) * 2": (1, 160, 0),
    "return s @ s": (0, 0, 0),
    "return i @ i": (0, 0, 0),
    "return np.fft.fft(v, 131)": (0, 0, 0),
    "return (v.astype(object) + 1).tolist()": (0, 0, 0),
}
FLOPS = {
    "return a @ a.T": (0, 2 * 4 * 4 * 10),
    "return np.einsum('ij,kj->ik', a, a)": (0, 2 * 4 * 4 * 10),
    "return np.tensordot(a, a, (0, 0))": (0, 2 * 10 * 10 * 4),
    "return s[0].dot(s[1])": (2 * 27, 0),
    "return np.fft.fft(a[:, :8])": (0, 5 * 32 * 3),
    "return np.fft.fft2(a[:, :8])": (0, 5 * 32 * 5),
    "return i + 1": (0, 0),
}


# What is kept outside the call, what is exchanged with the CPU, and the peak.
FOOTPRINTS = {
    "return (a + 1) * 2 + state['u'][0]": (0, 0, 640),
    "return TABLE[:5] * 2": (40, 0, 40),
    "return TABLE * TABLE + TABLE": (80, 0, 160),
    "return np.sort(v + 1) * 2": (0, 80 + 80, 80),
    "return np.sort(v)": (0, 0, 0),
}


def python(code, text=""):
    done = subprocess.run(
        [sys.executable, "-B", "-c", code],
        input=text,
        cwd=ROOT / "app/workloads/sdk/python",
        capture_output=True,
        text=True,
        check=False,
    )
    assert done.returncode == 0, done.stderr
    return done.stdout


@pytest.fixture(scope="module")
def counted():
    return json.loads(python(COUNTING, json.dumps([*WORKED_BY_HAND, *FLOPS, *FOOTPRINTS])))


def test_counts_are_exact_and_leave_the_result_as_it_is(counted):
    def columns(programs, *names):
        return {body: tuple(counted[body][name] for name in names) for body in programs}

    assert columns(WORKED_BY_HAND, "operations", "traffic_bytes", "waits") == WORKED_BY_HAND
    assert columns(FLOPS, "fp32_flops", "fp64_flops") == FLOPS
    assert columns(FOOTPRINTS, "kept_bytes", "exchanged_bytes", "peak_bytes") == FOOTPRINTS
    assert counted["return a[1:3, ::2] + 1"]["extra_bytes"] == 80


INTERRUPTED = """
import itertools, time
import numpy as np
from gpubench import _counting, _tracing

# A tick for each reading, and a second for each pause.
now, ticks = [0], itertools.count()
_counting.perf_counter_ns = _tracing.perf_counter_ns = lambda: now[0] + next(ticks)

def counted(pauses, last=np.sin):
    def call(x):
        for step in range(4):
            now[0] += 10**9 * (step in pauses)
            x = x + 1
        return last(x)
    counter = _counting.Counter(10**9)
    counter.count(call, (np.ones(3),))
    return counter

for counter in counted([2]), counted([1, 2]), counted([2], np.cos):
    counter.discount_interruptions(counted([1]))
    print(round(counter.counts()["unmodelled_ms"]))
"""


def test_only_a_pause_that_both_calls_have_is_the_codes_own():
    assert python(INTERRUPTED).split() == ["0", "1000", "1000"]


ONCE = "--runs 1 --warmup 0"

STENCIL = """
def setup(n):
    return np.random.default_rng(0).random((n, n))

@gpubench.cpu
def numpy(grid):
    u = grid.copy()
    for _ in range(200):
        u[1:-1, 1:-1] = 0.25 * (u[2:, 1:-1] + u[:-2, 1:-1] + u[1:-1, 2:] + u[1:-1, :-2])
    return u
"""


def set_cpu_time(bench, ms):
    """So that no answer depends on this machine's speed."""
    rows = [{**row, "TimeMs": str(ms)} for row in bench.rows()]
    lines = [",".join(rows[0]), *(",".join(row.values()) for row in rows)]
    (bench.folder / "results/raw_results.csv").write_text("\n".join(lines) + "\n")


def test_a_small_stencil_is_bound_by_launches_and_needs_no_code_to_recalculate(bench):
    bench.write(STENCIL)
    bench.run(f"--workload mine.py --sizes 32 {ONCE}")
    (bench.folder / "mine.py").unlink()
    set_cpu_time(bench, 2)
    bench.run("--recalc")
    verdict = bench.rows("verdict.csv")
    said = bench.run("--recalc --what-if a100")
    assert "a100 32 unlikely to pay" in said and "line-by-line port of numpy" in said
    (row,) = bench.rows("estimates.csv")
    assert (row["Basis"], row["BoundBy"], row["Operations"]) == ("traced", "launch", "1001")
    assert int(row["TrafficBytes"]) == 8 * (2 * 32**2 + 200 * 13 * 30**2)
    assert bench.rows("verdict.csv") == verdict


def test_a_large_stencil_is_bound_by_memory(bench):
    bench.write(STENCIL.replace("200", "40"))
    bench.run(f"--workload mine.py --sizes 2048 {ONCE} --what-if t4")
    set_cpu_time(bench, 900)
    assert "a100 2048 likely pays" in bench.run("--recalc --what-if a100")
    assert bench.values("BoundBy", "estimates.csv") == {"memory"}


@pytest.mark.parametrize(
    "body",
    [
        "return np.array([value * value for value in x])",
        "y = np.empty_like(x)\n    for k in range(len(x)): y[k] = 2 * x[k]\n    return y",
        "time.sleep(0.3); return 2 * x",
        pytest.param(
            "import scipy.special; return scipy.special.j0(x)", marks=pytest.mark.needs("scipy")
        ),
        pytest.param(
            "import scipy.signal; return scipy.signal.fftconvolve(x, x)",
            marks=pytest.mark.needs("scipy"),
        ),
        pytest.param(
            "import pandas; return (pandas.Series(x) ** 2 + 1).to_numpy()",
            marks=pytest.mark.needs("pandas"),
        ),
        pytest.param("return compiled()(x)", marks=pytest.mark.needs("numba")),
    ],
)
def test_other_code_gets_no_estimate_and_is_told_what_to_declare(bench, body):
    bench.write(f"""
import functools

def setup(n): return np.random.default_rng(0).random(n)

@functools.cache
def compiled():
    import numba
    return numba.njit(lambda x: np.zeros(len(x)) + np.sin(x))

@gpubench.cpu
def mine(x):
    {body}
""")
    said = bench.run(f"--workload mine.py --sizes 100000 {ONCE} --what-if h100")
    assert "and 80% must be" in said and "declare traffic(n), launches(n) and flops(n)" in said
    assert bench.rows("estimates.csv") == [] and len(bench.rows("ceilings.csv")) == 1


def test_declared_counts_take_the_place_of_a_trace(bench):
    bench.write_beside_reference(
        "def traffic(n): return 1529.25e6\ndef launches(n): return n / 100"
    )
    said = bench.measure("--what-if a100")
    (row,) = bench.rows("estimates.csv")
    assert (row["Basis"], row["Operations"], row["TrafficBytes"]) == (
        "declared",
        "10",
        "1529250000",
    )
    assert float(row["ResidentLikelyMs"]) == pytest.approx(1)
    assert "arithmetic counts as free" in said
    bench.write_beside_reference("def launches(n): return 'many'")
    assert "launches(1000) gave no count" in bench.measure(status=1)


def test_an_index_that_is_not_resident_shows_both_answers(bench):
    def answer(index):
        bench.write(f"""
            def setup(n): return {index}, np.ones(256, "f4")

            @gpubench.cpu
            def numpy(index, query): return np.argmax(index @ query)
            """)
        bench.run(f"--workload mine.py --sizes 100000 {ONCE} --what-if a100")
        set_cpu_time(bench, 5)
        return bench.run("--recalc --what-if t4")

    said = answer('np.ones((n, 256), "f4")')
    assert "t4 100000 cannot pay" in said and "t4, resident 100000 likely pays" in said
    assert "gpubench.resident(value)" in said
    said = answer('gpubench.resident(np.ones((n, 256), "f4"))')
    assert "t4 100000 likely pays" in said and "gpubench.resident(value)" not in said


def test_the_valid_variant_that_suits_a_card_best_is_counted_warm_and_apart(bench):
    bench.write("""
        import functools

        def setup(n): return np.ones((n, 2000))

        @functools.cache
        def weights(): return np.ones(2000) * 2 + 1

        @gpubench.cpu
        def by_rows(a): return np.stack([row * weights() for row in a])

        @gpubench.cpu
        def wrong(a): return a[:1] + 1

        @gpubench.cpu
        def whole(a):
            with open("calls", "a") as log:
                print(os.getpid(), type(a).__name__, file=log)
            for _ in range(20):
                result = a * weights()
            return result
        """)
    said = bench.measure("--what-if a100", status=1)
    assert "port of whole" in said and bench.values("Operations", "estimates.csv") == {"20"}
    calls = [line.split() for line in (bench.folder / "calls").read_text().splitlines()]
    (counting,) = {process for process, kind in calls if kind != "ndarray"}
    assert [kind for process, kind in calls if process == counting].count("ndarray") == 1
    (bench.folder / "calls").unlink()
    assert "port of by_rows" in bench.measure("--what-if a100 --variants by_rows")
    assert not (bench.folder / "calls").exists()


def test_a_call_that_counting_changes_or_breaks_is_still_measured(bench):
    for body in (
        "2 * x + (type(x) is not np.ndarray)",
        "2 * x if type(x) is np.ndarray else 1 / 0",
    ):
        bench.write(f"def setup(n): return np.ones(n)\n@gpubench.cpu\ndef mine(x): return {body}")
        assert "no operations were counted" in bench.measure("--what-if a100")
        assert bench.values("IsValid") == {"True"}


def test_a_float64_result_does_not_make_float32_work_slow(bench):
    def answer(declarations, settings=""):
        bench.write(f"""
            def setup(n): return np.ones((n, n), "f4")
            def flops(n): return 2 * n**3
            {declarations}

            @gpubench.cpu({settings})
            def numpy(a): return (a @ a).sum(0, dtype="f8")
            """)
        return bench.measure("--what-if t4")

    answer("")
    assert bench.values("BoundBy", "ceilings.csv") == {"link"}
    assert "differ in precision" in answer("def launches(n): return 2")
    answer("def launches(n): return 2", "precision='fp32'")
    (row,) = bench.rows("estimates.csv")
    assert float(row["ResidentLikelyMs"]) == pytest.approx(2 / 8.1 / 0.39, rel=1e-4)


@pytest.mark.needs("scipy")
def test_what_a_library_returns_is_counted_again(bench):
    bench.write("""
        import scipy.ndimage

        def setup(n): return np.ones(100 * n)

        @gpubench.cpu
        def numpy(x):
            y = scipy.ndimage.uniform_filter(x)
            for _ in range(200):
                y = np.sin(y)
            return y
        """)
    bench.measure("--what-if t4")
    assert bench.values("Operations", "estimates.csv") == {"200"}


def test_the_function_that_is_not_modelled_is_named(bench):
    bench.write("""
        def setup(n): return np.random.default_rng(0).random(1000 * n)
        gpubench.cpu(lambda x: np.argsort(2 * x), name="numpy")
        """)
    assert "Much of the rest is in argsort" in bench.measure("--what-if t4")


def test_a_slow_start_is_paid_again_only_if_an_estimate_is_asked_for(bench):
    bench.write("""
        import functools

        @functools.cache
        def compile_once(): time.sleep(2.1)

        def setup(n): return np.ones(100 * n)

        @gpubench.cpu
        def numpy(x):
            compile_once()
            return np.sin(x)
        """)
    bench.measure("--threads 1")
    assert "needs --what-if while measuring" in bench.run("--recalc --what-if t4")
    bench.measure("--threads 1 --what-if t4")
    assert bench.values("Operations", "estimates.csv") == {"1"}
