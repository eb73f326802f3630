"""Resident data, `prepare`, declared precisions, and the cost of items."""

import re
import shutil

import pytest
from conftest import ROOT

# A clock that only `spend` moves, so that times are exact.
SCRIPTED = """
import gpubench._resident, gpubench._timing
now = [0]
gpubench._timing.perf_counter_ns = gpubench._resident.perf_counter_ns = lambda: now[0]
def spend(ms): now[0] += round(ms * 1e6)
"""
SCALING = """
def setup(n):
    return gpubench.resident(np.linspace(1, 2, 500)), np.arange(1.0, n + 1)

def scaled(weights, x):
    return weights[x.size % 500] * x

@gpubench.cpu
def reference(weights, x):
    spend(3)
    return scaled(weights, x)
"""


def write(bench, text):
    bench.write(SCRIPTED + SCALING + text)


LOGGING = """
def to_card(*arguments):
    spend(101)
    with open("prepared", "a") as log:
        print(len(arguments), arguments[0].size, file=log)
    return {"copy": arguments[0].copy()}

@gpubench.gpu(prepare=to_card, device="card")
def card(weights, x):
    spend(1)
    return scaled(weights["copy"], x)
"""


# At the larger size the variants give up their memory between turns.
@pytest.mark.parametrize("size", [1000, 2**24 + 2**20])
def test_prepare_runs_once_for_each_size_and_is_in_no_median(bench, size):
    write(bench, LOGGING)
    said = bench.run(f"--workload mine.py --sizes 10,{size} --runs 3 --warmup 0")
    assert (bench.folder / "prepared").read_text() == "1 500\n" * 2
    assert set(bench.times("card")) == {1}
    assert {float(ms) for ms in bench.values("PrepareMs", Variant="card")} == {101}
    assert bench.values("PrepareMs", Variant="reference") == {"N/A"}
    assert bench.values("BytesIn", InputSize="10") == {"80"}
    assert bench.values("ResidentBytes") == {"4000"}
    assert bench.values("RepaidAfterCalls", "verdict.csv") == {"51"}  # 101 + 51 < 3 * 51
    assert "51 calls" in said
    bench.run("--verify")


def test_prepare_is_repaid_only_once_it_is_ahead_of_every_rival(bench):
    tree = "gpubench.cpu(lambda w, x: spend(2.5) or scaled(w, x), name='tree', prepare=slowly)"
    write(bench, LOGGING + "def slowly(weights): return spend(600) or weights\n" + tree)
    bench.measure()
    assert bench.values("BestCpuVariant", "verdict.csv") == {"tree"}
    assert bench.values("RepaidAfterCalls", "verdict.csv") == {"51"}
    bench.run("--export json all.json")
    assert "51 calls" in bench.run("--import all.json --results-dir again")


def test_reading_a_sparse_matrix_is_no_change(bench):
    bench.write("""
        import scipy.sparse
        def setup(n):
            unsorted = scipy.sparse.csr_matrix(([1.0, 2.0], [1, 0], [0, 2, 2]))
            return gpubench.resident(unsorted), np.ones(n)
        def reads(a, x): return a.max() * x
        def writes(a, x): return a.data.fill(2) or 2 * x
        for variant in (reads, writes):
            gpubench.cpu(variant, prepare=lambda a: a.copy())
    """)
    bench.measure(status=1)
    assert bench.values("Variant") == {"reads"}


def test_prepare_gets_no_object_of_the_other_arguments(bench):
    bench.write("""
        def setup(n):
            x = np.ones(n)
            return gpubench.resident([x]), x

        def spoil(held):
            held[0][:] = 7
            return held

        gpubench.cpu(lambda held, x: 2 * x, name="reference")
        gpubench.cpu(lambda held, x: 2 * x, name="spoiler", prepare=spoil)
    """)
    bench.measure()
    assert bench.values("IsValid") == {"True"}


def test_changed_resident_data_is_restored_or_caught(bench):
    write(
        bench,
        """
def in_place(weights, x):
    spend(1)
    result = scaled(weights, x)
    weights[7] += 1  # No result shows it.
    assert weights[7] < 2.5 or not os.environ.get("STRICT")
    return result

def strict(weights, x):
    os.environ["STRICT"] = "1"
    return in_place(weights, x)

class Model:
    def __init__(self, weights): self.weights = weights.copy()
    def __call__(self, x): return in_place(self.weights, x)

gpubench.cpu(strict, name="restored")
gpubench.cpu(in_place, name="changes", prepare=np.copy)
gpubench.cpu(lambda model, x: model(x), name="model", prepare=Model)
gpubench.cpu(lambda made, x: spend(1) or made, name="knows", prepare=lambda w: np.arange(1.0, 1001))
gpubench.cpu(in_place, name="no_return", prepare=lambda weights: None)
""",
    )
    said = bench.measure(status=1)
    assert bench.values("Variant", IsValid="True") == {"reference", "restored"}
    reasons = {row["Variant"]: row["Reason"] for row in bench.rows("skipped.csv")}
    for variant in ("changes", "model", "knows"):
        assert "changed its resident data" in reasons[variant]
    assert "add a `return`" in said


@pytest.mark.parametrize(
    ("setup", "words"),
    [("np.ones(n)", "nothing is resident"), ("[gpubench.resident(1)]", "marks a whole argument")],
)
def test_a_misplaced_mark_is_explained(bench, setup, words):
    bench.write(f"def setup(n): return {setup}\ngpubench.cpu(len, prepare=np.copy)")
    assert words in bench.measure(status=1)


def test_a_gpu_variant_with_no_prepare_gets_a_caveat(bench):
    write(bench, 'gpubench.gpu(reference, name="uploads", device="card")')
    assert "uploads has no `prepare`" in bench.measure()


def test_resident_data_counts_against_a_cards_memory_and_not_its_link(bench):
    (bench.folder / "card.csv").write_text(
        "Card,Name,Fp32Tflops,Fp64Tflops,Tf32Tflops,MemoryGBps,MemoryGB,CacheMB,LinkGBps\n"
        "tiny,Tiny,1,1,1,100,0.000003,1,0.001\n"
    )
    write(bench, "")
    said = bench.run("--workload mine.py --sizes 10 --runs 2 --what-if card.csv")
    assert float(bench.rows("ceilings.csv")[0]["LeastMs"]) == pytest.approx(0.083)
    assert "does not fit in the card: from size 10 on tiny" in said


COARSE = """
def off_by(error, ms):
    return lambda weights, x: spend(ms) or scaled(weights, x) * (1 + error)

def card(name, error, ms, **settings):
    gpubench.gpu(off_by(error, ms), name=name, device="card", prepare=np.copy, **settings)
"""


@pytest.mark.parametrize("of_file", ["", "tolerance = 0"])
def test_a_declared_precision_sets_that_variants_tolerance_alone(bench, of_file):
    write(
        bench,
        COARSE
        + f"""
{of_file}
for precision, allowed in dict(fp32=1e-4, tf32=5e-3, fp16=1e-2, bf16=5e-2).items():
    card(precision, allowed / 2, 1, precision=precision)
    card(precision + "_wrong", 3 * allowed, 1, precision=precision)
card("undeclared", 1e-5, 1)
card("stricter", 1e-2, 1, precision="bf16", tolerance=1e-3)
""",
    )
    bench.measure(status=1)
    valid = {row["Variant"]: row["Precision"] for row in bench.rows(IsValid="True")}
    assert valid == {"reference": "fp64"} | {one: one for one in ("fp32", "tf32", "fp16", "bf16")}
    assert len(bench.values("Variant", IsValid="False")) == 6


def test_the_answer_has_both_errors_and_the_winner_at_equal_precision(bench):
    write(bench, COARSE + 'card("half", 0.01, 0.1, precision="bf16")\ncard("full", 0, 20)')
    said = bench.run("--workload mine.py --sizes 10,1000")
    assert "With both sides in fp64, the GPU never wins up to 1000" in said
    assert re.search(r"fp64 on the CPU and bf16 on the GPU.*errors are 0 and 0\.00\d", said)
    assert bench.values("Winner", "verdict.csv") == {"gpu"}


def test_a_coarse_variant_is_not_the_reference_and_alone_may_use_tf32(bench):
    bench.write("""
        def setup(n): return np.ones(n)
        def noting(name):
            def call(x):
                open(name, "w").write(os.environ.get("NVIDIA_TF32_OVERRIDE", "on"))
                return x / 3
            return call
        gpubench.cpu(lambda x: x / 3.01, name="coarse", precision="bf16")
        gpubench.cpu(lambda x: x / 3, name="fine")
        gpubench.gpu(noting("plain"), name="plain")
        gpubench.gpu(noting("tf32"), name="tf32", precision="tf32")
    """)
    bench.measure()
    assert bench.values("IsValid") == {"True"}
    assert [(bench.folder / name).read_text() for name in ("plain", "tf32")] == ["0", "on"]


def test_a_ceiling_allows_for_the_precision_that_a_gpu_variant_declares(bench):
    def least_ms(settings):
        skipped = f"@gpubench.gpu({settings})\ndef card(weights, x): raise gpubench.Skip"
        write(bench, "def flops(n): return 1e12\n" + skipped)
        bench.measure("--what-if a100")
        return float(bench.rows("ceilings.csv")[0]["LeastMs"])

    assert least_ms("precision='bf16'") < least_ms("precision='tf32'") < least_ms("") / 5


def test_items_give_a_rate_and_each_sides_cost_for_a_million(bench):
    write(bench, LOGGING + "def items(n): return n / 100")
    said = bench.measure("--price cpu=0.36,gpu=0.72")
    assert float(bench.rows("summary.csv", Variant="card")[0]["ItemsPerSecond"]) == 10_000
    assert "mine (fp64) 1000 3,333 10,000 0.0300 0.0200 from 1000" in said
    write(bench, "")
    bench.measure()
    assert bench.values("ItemsPerCall") == {"1000"}
    write(bench, "items = 5")
    said = bench.measure("--price cpu=0.36,gpu=0.72")
    assert "write `def items(n)`" in said and "million" not in said


def test_the_manuals_question_is_a_short_file_whose_answer_fits_the_last_screen(bench):
    page = (ROOT / "docs/real-programs.md").read_text()
    text, command = (re.search(f"```{kind}\n(.*?)```", page, re.S)[1] for kind in ("python", "sh"))
    assert len(text.splitlines()) < 40
    (bench.folder / "infer.py").write_text(text)
    shutil.copy(ROOT / "tests/python/stand_in_torch.py", bench.folder / "torch.py")
    bench.run(command.removeprefix("gpubench") + " --sizes 1,16 --runs 5")
    assert bench.values("Precision", DeviceType="gpu") == {"bf16"}
    assert bench.values("IsValid") == {"True"}
    with bench.start("--export text -") as export:
        answer = export.communicate()[0].partition("\n!")[0]
    assert len(answer.splitlines()) <= 16
    for heading in ("The GPU wins", "Repaid after", "CPU cost", "GPU cost"):
        assert heading in answer
    assert len(re.findall(r"^(32|256) ", answer, re.M)) == 4


def test_prepare_is_not_charged_for_its_imports(bench):
    (bench.folder / "slow.py").write_text("import builtins, slower\nbuiltins.spend(300)")
    (bench.folder / "slower.py").write_text("import builtins\nbuiltins.spend(400)")
    importing = """
import builtins
builtins.spend = spend

def loading(weights):
    import slow
    return spend(7) or weights

gpubench.cpu(lambda w, x: spend(2) or scaled(w, x), name="loader", prepare=loading)
"""
    write(bench, LOGGING + importing)
    bench.measure()
    assert {float(ms) for ms in bench.values("PrepareMs", Variant="loader")} == {7}


def test_a_priced_card_has_the_estimated_cost_of_a_million(bench):
    write(bench, LOGGING + "def launches(n): return 1\ndef items(n): return 1")
    said = bench.measure("--price cpu=0.36,t4=3.6")
    likely_ms = float(bench.rows("estimates.csv")[0]["LikelyMs"])
    assert f"Likely cost Range mine (fp64) 1000 t4 {likely_ms:.3g}" in said
