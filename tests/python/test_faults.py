"""A planted fault is caught, and harms no other variant. A bad file is refused."""

import re

import pytest

WRONG = {
    "y = 2 * x; y[500] += 1e-3; return y": "result[500] is",
    "y = 2 * x; y[3] = np.nan; return y": "result[3] is nan",
    "return (2 * x)[:, None]": "has shape (1000, 1)",
    "return 2 * x.astype('float32')": "use one precision on both sides",
    "2 * x": "returned nothing",
}
FAILING = {
    "sys.exit(0)": "it called sys.exit",
    "os._exit(0)": "exited with status 0",
    "import ctypes; ctypes.string_at(0)": "signal 11",
    "time.sleep(600)": "--case-timeout",
    "return 1 / 0": "ZeroDivisionError at mine.py:14",
    "return (2 * v for v in x)": "generator",
}
SKIPPED = {
    "return np.ones(1 << 48)": "out of memory",
    "import no_such_package": "no_such_package",
    "raise gpubench.Skip('not today')": "not today",
}


def plant(bench, body, status):
    bench.write_beside_reference(f"""
        @gpubench.gpu
        def faulty(x):
            {body}

        @gpubench.cpu
        def after(x):
            return x + x
        """)
    said = bench.measure("--case-timeout 3", status)
    assert bench.values("Variant", IsValid="True") == {"reference", "after"}
    return said


@pytest.mark.parametrize(("body", "words"), WRONG.items())
def test_a_wrong_result_is_invalid_and_explained(bench, body, words):
    assert words in plant(bench, body, 1)
    assert bench.values("IsValid", Variant="faulty") == {"False"}


@pytest.mark.parametrize(("body", "words"), FAILING.items())
def test_a_failure_is_recorded_with_its_cause(bench, body, words):
    plant(bench, body, 1)
    (skip,) = bench.rows("skipped.csv", Variant="faulty", Kind="failed")
    assert words in skip["Reason"]


@pytest.mark.parametrize(("body", "words"), SKIPPED.items())
def test_what_cannot_run_here_is_skipped(bench, body, words):
    plant(bench, body, 0)
    assert words in bench.rows("skipped.csv", Variant="faulty")[0]["Reason"]


def test_printing_and_working_in_place_are_valid(bench):
    bench.write_beside_reference("""
        @gpubench.cpu
        def talks(x):
            print("hello \\x1b[31m")
            os.write(1, b'{"error": "no"}\\n')
            return 2 * x

        @gpubench.cpu
        def in_place(x):
            x *= 2
        """)
    said = bench.measure()
    assert bench.values("Variant", IsValid="True") == {"reference", "talks", "in_place"}
    assert "talks| hello" in said
    assert "\x1b" not in said


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("def setup(n:\n", "SyntaxError"),
        ("@gpubench.cpu\ndef f(x): return x\n", "def setup(n):"),
        ("def setup(n): return n\n@gpubench.gpu\ndef f(x): return x\n", "@gpubench.cpu"),
        ("def setup(n): return n\n" + "@gpubench.cpu\ndef f(x): return x\n" * 2, "rename one"),
        ("import no_such_package\n", "move that line into the variant"),
        ("sizes = 5\ndef setup(n): return n\n", "list of whole numbers"),
    ],
)
def test_a_bad_file_is_refused_before_any_result_is_touched(bench, text, words):
    bench.write(text)
    assert words in bench.measure(status=2)
    assert not (bench.folder / "results").exists()


def test_an_interpreter_with_no_numpy_is_named(bench):
    bench.write_beside_reference("")
    bare = bench.folder / "bare"
    bare.write_text('#!/bin/sh\nexec "$GPUBENCH_PYTHON" -S "$@"\n')
    bare.chmod(0o755)
    assert "pip install numpy" in bench.measure("--python ./bare", 2)
    assert "--python" in bench.measure("--python ./absent", 2)


def test_a_program_that_does_not_speak_the_protocol_is_refused(bench):
    program = bench.folder / "hello"
    program.write_text("#!/bin/sh\necho hello\n")
    assert "chmod +x" in bench.run("--workload hello", 2)
    program.chmod(0o755)
    assert "does not speak gpubench's protocol" in bench.run("--workload hello", 2)
    assert not (bench.folder / "results").exists()


def test_a_check_that_forgets_to_return_passes_nothing(bench):
    bench.write_beside_reference("def check(got, expected, x): np.allclose(got, expected)")
    assert "add a `return`" in bench.measure(status=1)
    bench.write_beside_reference(
        "def check(got, expected, x): np.testing.assert_allclose(got, expected)"
    )
    assert "Effort column" not in bench.measure()


def test_a_float32_scalar_does_not_loosen_a_float64_sum(bench):
    bench.write("""
        def setup(n): return np.random.default_rng(0).random(n), np.float32(2)
        gpubench.cpu(lambda x, _: float(x.sum()), name="wide")
        gpubench.gpu(lambda x, _: float(x.astype("float32").sum()), name="narrow")
        """)
    bench.measure(status=1)
    assert bench.values("Variant", IsValid="False") == {"narrow"}


def test_a_module_beside_the_file_comes_before_the_standard_library(bench):
    (bench.folder / "colorsys.py").write_text("def twice(x): return x + x\n")
    bench.write_beside_reference("import colorsys\ngpubench.cpu(colorsys.twice)")
    bench.measure()
    assert bench.values("IsValid", Variant="twice") == {"True"}


@pytest.mark.parametrize(
    ("reference", "wrong"),
    [
        ("np.arange(n)", "np.arange(n) + (np.arange(n) == 5)"),
        ("np.zeros(n, int)", "np.ones(n, int)"),
        ("10**9", "10**9 + 1"),
        ("np.full(n, 200, 'uint8')", "np.full(n, 201, 'uint8')"),
        ("['a', 'b']", "['a', 'c']"),
    ],
)
def test_a_result_that_must_be_exact_has_no_nan_error_and_no_advice_that_it_ignores(
    bench, reference, wrong
):
    bench.write(f"""
        def setup(n): return np.ones(n), n
        gpubench.cpu(lambda x, n: {reference}, name="reference")
        gpubench.cpu(lambda x, n: {wrong}, name="wrong")
        """)
    said = bench.measure(status=1) + bench.run("--verify", 1)
    assert "it must be exact" in said
    assert not re.search(r"\bnan\b|\btolerance\b", said)


def test_a_near_miss_is_explained_once_although_its_error_grows(bench):
    bench.write_beside_reference("""
        gpubench.cpu(lambda x: 2 * x * (1 + 1e-8 * len(x)), name="close")
        """)
    said = bench.run("--workload mine.py --sizes 5,10,20,40 --runs 2 --threads 1", 1)
    assert len(bench.values("InputSize", IsValid="False")) == 4
    assert said.count("where the reference has") == said.count("That is close") == 1


def test_neither_a_size_that_setup_refuses_nor_a_near_miss_starts_a_process(bench):
    def count_starts(sizes):
        (bench.folder / "starts").write_text("")
        bench.run(f"--workload mine.py --sizes {sizes} --runs 1 --threads 1", 1)
        return len((bench.folder / "starts").read_text())

    bench.write("""
        open("starts", "a").write("x")

        def setup(n):
            assert n >= 10
            return np.ones(n, "float32")

        gpubench.cpu(lambda x: 2 * x, name="reference")
        gpubench.cpu(lambda x: 2.001 * x, name="close")
        """)
    assert count_starts("10") == count_starts("1,2,4,10,20,40")
    assert bench.values("InputSize", IsValid="False") == {"10", "20", "40"}
