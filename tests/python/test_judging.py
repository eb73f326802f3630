"""What is valid, what counts as a GPU, and what the verdict then says."""

import pytest


def caveats(bench):
    return bench.run("--export markdown -").replace("\\", "")


def test_a_remembered_result_is_invalid_and_a_kept_buffer_or_constant_is_not(bench):
    bench.write("""
        import pandas as pd
        EDGES = np.linspace(0, 1, 1001)
        buffer = np.empty(1000)

        def setup(n): return np.random.default_rng(0).random(n)
        def canonical(result): return result[0]

        def once(function):
            kept = []
            return lambda x: kept[0] if kept else kept.append(function(x)) or kept[0]

        gpubench.cpu(lambda x: (x * x, EDGES), name="reference")
        gpubench.cpu(lambda x: (x * x * EDGES[-1], EDGES), name="uses_its_constant")
        gpubench.cpu(lambda x: (np.square(x, out=buffer),), name="kept_buffer")
        gpubench.cpu(lambda x: (np.square(x, out=x)[:],), name="view_of_input")
        gpubench.cpu(once(lambda x: (x * x,)), name="array")
        gpubench.cpu(once(lambda x: (pd.Series(x * x),)), name="series")
        gpubench.cpu(once(lambda x: (np.frombuffer((x * x).tobytes()),)), name="read_only")
        squares = once(np.square)
        gpubench.cpu(lambda x: (squares(x)[:], EDGES.copy()), name="new_view")
        """)
    assert "Every call must compute its whole result" in bench.measure(status=1)
    assert bench.values("Variant", IsValid="False") == {"array", "series", "read_only", "new_view"}
    assert len(bench.values("Variant", IsValid="True")) == 4


@pytest.mark.parametrize("work", ["x.sum()", "sorted(x)", "x.argsort()", "x > 0.5"])
def test_a_reference_that_remembers_is_invalid_too(bench, work):
    bench.write(f"""
        kept = {{}}
        def setup(n): return np.random.default_rng(0).random(n)
        gpubench.cpu(lambda x: kept.setdefault(len(x), {work}), name="remembers")
        gpubench.cpu(lambda x: {work}, name="works")
        """)
    bench.measure(status=1)
    assert bench.values("Variant", IsValid="False") == {"remembers"}


def test_a_variant_under_functools_cache_is_remembered_even_if_it_returns_a_number(bench):
    bench.write("""
        import functools
        def setup(n): return n
        def harmonic(n): return sum(1 / k for k in range(1, n))
        gpubench.cpu(harmonic)
        gpubench.cpu(functools.cache(harmonic), name="cached")
        """)
    bench.measure(status=1)
    assert bench.values("Variant", IsValid="False") == {"cached"}


def test_a_result_is_valid_if_the_reference_is_the_less_accurate(bench):
    bench.write("""
        def setup(n): return {"steps": np.full(n, 0.3, "float32")}
        def running(walk, kind): return walk["steps"].cumsum(dtype=kind).astype(walk["steps"].dtype)
        gpubench.cpu(lambda walk: running(walk, None), name="drifts")
        gpubench.cpu(lambda walk: running(walk, float), name="accurate")
        gpubench.cpu(lambda walk: 1.1 * running(walk, float), name="wrong")
        """)
    bench.run("--workload mine.py --sizes 2^21,2^22 --runs 1", 1)
    assert bench.values("Variant", IsValid="False") == {"wrong"}
    assert bench.values("Validated") == {"True"}


NOISE = """
    np.random.seed(1)
    def setup(n): return np.ones(n)
    gpubench.cpu(lambda x: x * np.random.rand(len(x)), name="noisy")
    gpubench.gpu(lambda x: x * np.random.rand(len(x)), name="card", device="stand-in")
"""


@pytest.mark.parametrize("flags", ["", "--variants card"])
def test_a_reference_that_differs_from_itself_validates_nothing(bench, flags):
    bench.write(NOISE)
    said = bench.measure(flags)
    assert bench.values("Validated") == {"False"}
    assert bench.values("IsValid") == {"True"}
    assert "Effort column" not in said
    for text in (said, caveats(bench)):
        assert "differs from itself at size 1000, as with random numbers or unordered" in text


def test_randomness_explains_no_other_shape_and_no_nan(bench):
    faults = """
    gpubench.cpu(lambda x: x[:3], name="short")
    gpubench.cpu(lambda x: x * np.nan, name="nan")
    """
    bench.write(NOISE + faults)
    bench.measure(status=1)
    assert bench.values("Variant", IsValid="False") == {"short", "nan"}


def test_reading_a_table_is_no_change_to_it_and_sorting_it_in_place_is(bench):
    bench.write("""
        import pandas as pd
        def setup(n):
            return pd.DataFrame({"key": np.arange(n)[::-1], "n": 1}).astype({"key": "Int64"})
        gpubench.cpu(lambda table: table.sort_values("key"), name="reads")
        gpubench.cpu(lambda table: table.sort_values("key", inplace=True), name="in_place")
        """)
    bench.measure()
    assert bench.values("Variant", IsValid="True") == {"reads", "in_place"}


def test_it_is_invalid_once_the_file_says_how_to_compare(bench):
    bench.write(NOISE + "    def canonical(result): return np.sort(result)")
    bench.measure(status=1)
    assert bench.values("IsValid") == {"False"}


def test_a_reference_of_nan_validates_nothing(bench):
    bench.write("""
        def setup(n): return np.full(n, np.nan)
        gpubench.cpu(lambda x: (x + 1, 5), name="overflows")
        """)
    assert "the reference is all NaN" in bench.measure()
    assert bench.values("Validated") == {"False"}


def test_canonical_takes_any_object_but_none_whose_work_is_not_done(bench):
    text = """
        class Fit:
            def __init__(self, roots): self.roots, self.solve = roots, lambda: self
        def setup(n): return np.random.default_rng(0).random(n)
        gpubench.cpu(lambda x: Fit(np.sqrt(x)), name="reference")
        gpubench.cpu(lambda x: Fit(np.sqrt(x)[::-1]), name="reversed")
        gpubench.cpu(lambda x: Fit(x), name="wrong")
        gpubench.cpu(lambda x: map(np.sqrt, x), name="lazy")
        """
    bench.write(text)
    assert "have `def canonical(result)` take the arrays" in bench.measure(status=1)
    bench.write(text + "def canonical(fit): fit.roots.sort(); return fit.roots")
    assert "a map, whose work is not done yet" in bench.measure(status=1)
    assert bench.values("Variant", IsValid="True") == {"reference", "reversed"}
    assert bench.values("Variant", IsValid="False") == {"wrong"}
    assert bench.values("BytesOut") == {"8000"}


def test_a_variants_tolerances_replace_the_files(bench):
    bench.write_beside_reference("""
        absolute_tolerance = 0.01
        gpubench.cpu(lambda x: 2 * x + 0.005, name="of_the_file")
        gpubench.cpu(lambda x: 2 * x + 0.005, name="stricter", absolute_tolerance=0)
        gpubench.cpu(lambda x: 2.1 * x, name="looser", tolerance=0.05)
        """)
    bench.measure(status=1)
    assert bench.values("Variant", IsValid="False") == {"stricter"}


def test_a_near_miss_is_measured_on_and_its_tolerance_admits_it(bench):
    text = """
        def size(n): return max(16, min(n, 64))
        def setup(n): return np.ones(n)

        @gpubench.cpu
        def slow(x):
            time.sleep(0.003)
            return x / 3

        gpubench.cpu(lambda x: x / 3 + np.eye(1, len(x))[0] * 1e-8, name="close")
        gpubench.cpu(lambda x: x, name="far")
        """
    bench.write(text)
    said = bench.run("--workload mine.py --runs 2 --budget 600", 1)
    assert bench.values("InputSize", Variant="close", IsValid="False") == {"16", "32", "64"}
    assert bench.values("InputSize", Variant="far") == {"16"}
    assert "off by one" not in said
    for text_shown in (said, caveats(bench)):
        assert (
            "close (invalid at size 16, but tolerance = 2e-08 admits it at these sizes)"
            in text_shown
        )
        assert "far (invalid at size 16)" in text_shown
    bench.write(text + "tolerance = 2e-08")
    bench.run("--workload mine.py --runs 2 --sizes 64 --variants close")


def test_a_skipped_variant_is_named_unless_it_was_far_behind(bench):
    bench.write("""
        def setup(n): return np.ones(n)
        gpubench.cpu(lambda x: x + 1, name="reference")

        @gpubench.cpu
        def absent(x):
            import not_on_this_machine

        @gpubench.cpu
        def behind(x):
            if len(x) > 10:
                raise MemoryError
            time.sleep(0.1)
            return x + 1
        """)
    bench.run("--workload mine.py --runs 3 --warmup 1 --sizes 10,20")
    assert "fastest variant may be left out: absent (no result at size 10)." in caveats(bench)


def test_a_time_that_memory_does_not_allow_gets_a_caveat(bench):
    bench.write("""
        def setup(n): return np.ones(n, "uint8")
        gpubench.gpu(lambda x: 1.5, name="nothing", device="stand-in")
        gpubench.cpu(lambda x: x.max() + 0.5, name="reference")
        """)
    assert "nothing is faster than memory" in bench.run("--workload mine.py --sizes 2^28 --runs 3")


def test_a_variant_is_a_gpus_only_with_evidence_or_a_named_device(bench):
    bench.write_beside_reference("gpubench.gpu(lambda x: x + x, name='falls_back')")
    assert "Nothing shows that falls_back used a GPU" in bench.measure()
    assert bench.values("DeviceType") == {"cpu"}
    assert "Nothing shows that falls_back used a GPU" in caveats(bench)
    bench.measure("--require-gpu", 2)
    bench.write_beside_reference("gpubench.gpu(lambda x: x + x, name='far', device='L4 in Oslo')")
    bench.measure("--require-gpu")
    assert bench.values("Device", DeviceType="gpu") == {"L4 in Oslo"}


@pytest.mark.parametrize(
    ("work", "bytes_in"),
    [("y[:] = x", "8000"), ("y += x", "12000"), ("y[1:] = x[1:]", "12000"), ("x.sort()", "12000")],
)
def test_only_an_argument_that_is_never_read_is_left_out_of_the_input(bench, work, bytes_in):
    bench.write(f"""
        def setup(n): return np.random.default_rng(0).random(n), np.zeros(n, "float32")

        @gpubench.cpu
        def reference(x, y):
            {work}
        """)
    bench.measure()
    assert bench.values("BytesIn") == {bytes_in}


def test_tf32_is_off_unless_the_person_turns_it_on(bench, monkeypatch):
    bench.write_beside_reference("""
        @gpubench.gpu
        def card(x):
            names = "NVIDIA_TF32_OVERRIDE", "JAX_DEFAULT_MATMUL_PRECISION"
            print("set to", *map(os.environ.get, names))
            return 2 * x
        """)
    assert "set to 0 highest" in bench.measure()
    monkeypatch.setenv("JAX_DEFAULT_MATMUL_PRECISION", "tensorfloat32")
    assert "set to None tensorfloat32" in bench.measure()


def test_modules_are_found_beside_the_file_and_in_the_current_folder(bench):
    (bench.folder / "bench").mkdir()
    (bench.folder / "bench/beside.py").write_text("FACTOR = 2")
    (bench.folder / "project.py").write_text("def scaled(x, factor): return x * factor")
    text = """
        import beside, project
        def setup(n): return np.ones(n), beside.FACTOR
        gpubench.cpu(project.scaled)
        """
    bench.write(text, "bench/mine.py")
    bench.run("--workload bench/mine.py --sizes 10 --runs 2")
    assert bench.values("IsValid") == {"True"}
