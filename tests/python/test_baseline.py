"""--baseline, and what else a workload's processes do when they take turns.

Times come from a program that reports scripted ones, so nothing here depends on the machine.
"""

import json
import re
import shutil
import sys
import textwrap

import pytest
from conftest import ROOT

SCRIPTED = """\
#!{python}
import json, random
def noise():  # Counted in a file, since processes are replaced.
    with open("calls", "a") as calls:
        calls.write(".")
        return [0.7, 0.8, 0.9, 1, 1.1, 1.25, 1.4][calls.tell() % 7]
replies = open(4, "w", buffering=1)
print(json.dumps({{"gpubench": 1}}), file=replies)
for request in open(3):
    verb, _, argument = request.strip().partition(" ")
    reply = {{}}
    if verb == "describe":
        reply["variants"] = [{{"name": name, "side": "cpu"}} for name in {variants}]
    elif verb == "size":
        reply["size"] = int(argument)
    elif verb == "setup":
        open("/dev/fd/5", "w").write(argument)
    elif verb == "open":
        n = int(open("/dev/fd/5").read())
    elif verb == "run":
        reply["ms"] = {ms} * random.uniform(0.99, 1.01)
    elif verb == "check":
        reply["valid"] = True
    print(json.dumps(reply), file=replies)
"""

USES_LIBRARY = """
import mylib

def setup(n):
    return np.random.default_rng().random(n)

@gpubench.cpu
def scaled(x):
    return mylib.scale(x)
"""


def script(bench, name, ms, variants=("f",)):
    path = bench.folder / name
    path.write_text(SCRIPTED.format(python=sys.executable, ms=ms, variants=list(variants)))
    path.chmod(0o755)


def checkout(bench, name, factor, library_folder="."):
    for folder in ("bench", library_folder):
        (bench.folder / name / folder).mkdir(parents=True, exist_ok=True)
    bench.write(USES_LIBRARY, f"{name}/bench/mine.py")
    library = bench.folder / name / library_folder / "mylib.py"
    library.write_text(f"def scale(x):\n    return {factor} * x\n")


def test_a_slowdown_fails_and_the_two_folders_give_the_same_answer_later(bench):
    script(bench, "old", "n")
    script(bench, "new", "1.25 * n")
    said = bench.run("--workload new --baseline old --sizes 10,20 --export markdown out.md", 1)
    assert "Regression in 2 of 2 cases" in said
    assert "95% interval" in (bench.folder / "out.md").read_text()
    assert bench.values("Round") == bench.values("Round", "baseline/raw_results.csv")
    assert len(bench.values("Round")) == 30
    assert "Regression in 2 of 2" in bench.run("--compare results/baseline results", 1)
    assert "Regression in 2 of 2" in bench.run("--resume", 1)
    bench.run("--verify")
    bench.run("--verify --results-dir results/baseline")
    assert "2 same" in bench.run("--workload new --baseline old --sizes 10,20 --threshold 30")
    assert "2 faster" in bench.run("--workload old --baseline new --sizes 10,20")


def test_a_search_never_skips_the_slower_version(bench):
    script(bench, "old", "n")
    script(bench, "new", "(n if n < 30 else 20 * n)")
    bench.run("--workload new --baseline old --budget 1e6 --runs 5", 1)
    assert bench.values("InputSize") == bench.values("InputSize", "baseline/raw_results.csv")
    assert "256" in bench.values("InputSize")


def test_a_search_gets_past_the_fixed_cost_whatever_the_budget(bench):
    script(bench, "old", "(0.004 + 1e-6 * n)")
    script(bench, "new", "(0.004 + 2e-6 * n)")
    bench.run("--workload new --baseline old --budget 0.001 --runs 5", 1)
    assert bench.values("InputSize") == {"1", "32", "1024", "32768", "262144"}


def test_a_variant_that_is_gone_fails_and_one_that_is_added_does_not(bench):
    script(bench, "one", "n")
    script(bench, "two", "n", ("f", "g"))
    assert "1 vanished" in bench.run("--workload one --baseline two --sizes 10", 1)
    assert "1 new" in bench.run("--workload two --baseline one --sizes 10")


def test_a_version_that_is_faster_because_it_is_wrong_fails(bench):
    for name, result in (("old.py", "np.sort(x)"), ("mine.py", "x")):
        source = f"""
            def setup(n):
                return np.random.default_rng().random(n)

            @gpubench.cpu
            def ordered(x):
                return {result}
        """
        bench.write(source, name)
    said = bench.measure("--baseline old.py", status=1)
    assert "1 invalid" in said
    assert bench.values("IsValid") == {"False"}
    assert bench.values("IsValid", "baseline/raw_results.csv") == {"True"}


def test_a_wrong_variant_of_the_old_version_does_not_fail_the_one_that_mends_it(bench):
    source = "@gpubench.cpu\ndef other(x):\n    return {} * x\n"
    bench.write_beside_reference(source.format(3))
    (bench.folder / "mine.py").rename(bench.folder / "old.py")
    bench.write_beside_reference(source.format(2))
    assert "1 was invalid" in bench.measure("--baseline old.py --threshold 1e99")


@pytest.mark.parametrize("library_folder", [".", "bench", "src"])
def test_each_version_imports_its_own_checkout(bench, monkeypatch, library_folder):
    checkout(bench, "base", 2, library_folder)
    checkout(bench, "head", 3, library_folder)
    monkeypatch.setenv("PYTHONPATH", str(bench.folder / "head/src"))
    flags = "--sizes 100 --runs 3 --threshold 1e99"
    said = bench.run(f"--workload head/bench/mine.py --baseline base/bench/mine.py {flags}", 1)
    assert "1 invalid" in said

    bench.folder /= "head"
    said = bench.run(f"--workload bench/mine.py --baseline ../base/bench/mine.py {flags}", 1)
    assert "1 invalid" in said
    checkout(bench, "../base", 3, library_folder)
    said = bench.run(f"--workload bench/mine.py --baseline ../base/bench/mine.py {flags}")
    assert "have the same code" in said


def test_a_class_in_the_input_has_each_versions_own_methods(bench):
    source = """
        class Box:
            def value(self):
                return {}

        def setup(n):
            return Box()

        @gpubench.cpu
        def opened(box):
            return box.value()
    """
    bench.write(source.format(1), "old.py")
    bench.write(source.format(2))
    assert "1 invalid" in bench.measure("--baseline old.py", status=1)


def write_versions(bench, source, old, new):
    bench.write(source.format(old), "old.py")
    bench.write(source.format(new))


@pytest.mark.parametrize("built", ["Box({})", "np.full(n, {})"])
def test_each_version_runs_on_what_its_own_setup_builds(bench, built):
    source = f"""
        class Box:
            def __init__(self, value):
                self.value = value

            def sum(self):
                return self.value

        def setup(n):
            return {built}

        @gpubench.cpu
        def total(x):
            return x.sum()
    """
    write_versions(bench, source, 1, 2)
    said = bench.measure("--baseline old.py", status=1)
    assert "1 invalid" in said
    assert "setups also gave different inputs" in said


def test_an_object_may_gain_an_attribute(bench):
    source = """
        class Box:
            def __init__(self):
                self.{0} = 1

        def setup(n):
            return Box()

        @gpubench.cpu
        def opened(box):
            return box.{0}
    """
    write_versions(bench, source, "value", "contents")
    assert "1 same" in bench.measure("--baseline old.py --threshold 1e99")


@pytest.mark.parametrize("made", ["np.random.rand(n)", "DRAWN[:n]"])
def test_a_random_input_is_shared(bench, made):
    source = f"""
        DRAWN = np.random.rand(1000)

        def setup(n):
            return {made}

        @gpubench.cpu
        def doubled(x):
            return {{}}
    """
    write_versions(bench, source, "2 * x", "x + x")
    said = bench.run("--workload mine.py --baseline old.py --sizes 9,99 --runs 3 --threshold 1e99")
    assert "2 same" in said
    assert "both versions get the baseline's" in said


FAILS_IF = """
    def setup(n):
        return np.ones(n)

    @gpubench.cpu
    def total(x):
        {}
        return x.sum()
"""


@pytest.mark.parametrize(
    "fault",
    [
        "if x.size > 10: raise MemoryError",
        "if x.size > 10: import nonesuch",
        "if x.size < 3: raise ValueError",
    ],
)
def test_a_searched_size_that_stops_working_has_vanished(bench, fault):
    stop = "if x.size > 3000: raise MemoryError"
    write_versions(bench, FAILS_IF, stop, f"{stop}\n        {fault}")
    flags = "--workload mine.py --baseline old.py --runs 3 --threshold 1e99 --budget 1e6"
    assert "vanished (" in bench.run(flags, 1)


def test_a_failure_is_in_the_summary_and_mending_it_passes(bench):
    fault = "if x.size == 20: raise ValueError"
    flags = "--workload mine.py --baseline old.py --sizes 10,20 --runs 3 --threshold 1e99"
    write_versions(bench, FAILS_IF, fault, fault)
    bench.run(f"{flags} --export markdown out.md", 1)
    assert "Failure in 1 of 2" in (bench.folder / "out.md").read_text()
    bench.run("--compare results/baseline results --threshold 1e99", 1)
    write_versions(bench, FAILS_IF, fault, "")
    assert "1 new, 1 same" in bench.run(flags)
    write_versions(bench, FAILS_IF, "", "raise ValueError")
    bench.run(f"{flags} --export markdown out.md", 1)
    assert "2 vanished" in (bench.folder / "out.md").read_text()


def test_git_roots_are_the_checkouts_and_their_src_comes_before_an_installed_copy(
    bench, monkeypatch
):
    for name, factor in (("base", 2), ("head", 3)):
        checkout(bench, name, factor, "src")
        (bench.folder / name / ".git").touch()
    (bench.folder / "base/bench").rename(bench.folder / "base/benchmarks")
    shutil.copytree(bench.folder / "head/src", bench.folder / "site-packages")
    monkeypatch.setenv("PYTHONPATH", str(bench.folder / "site-packages"))
    flags = "--workload head/bench/mine.py --baseline base/benchmarks/mine.py --sizes 9 --runs 3"
    assert "1 invalid" in bench.run(flags, 1)

    (bench.folder / "base/src").rename(bench.folder / "base/lib")
    monkeypatch.setenv("PYTHONPATH", str(bench.folder / "head/src"))
    assert "mylib is only in the other version" in bench.run(flags, 2)
    monkeypatch.setenv("PYTHONPATH", str(bench.folder / "base/lib"))
    assert "1 invalid" in bench.run(flags, 1)


def test_a_copy_that_was_installed_from_one_checkout_is_refused(bench, monkeypatch):
    for name, factor in (("base", 2), ("head", 3)):
        checkout(bench, name, factor, "lib")
        (bench.folder / name / ".git").touch()
    site = shutil.copytree(bench.folder / "head/lib", bench.folder / "site-packages")
    record = site / "mylib-1.dist-info"
    record.mkdir()
    (record / "RECORD").write_text("mylib.py,,\n")
    origin = {"url": (bench.folder / "head").as_uri(), "dir_info": {}}
    (record / "direct_url.json").write_text(json.dumps(origin))
    flags = "--workload head/bench/mine.py --baseline base/bench/mine.py --sizes 9 --runs 3"
    monkeypatch.setenv("PYTHONPATH", str(site))
    assert "mylib is a checkout's installed copy" in bench.run(flags, 2)
    monkeypatch.setenv("PYTHONPATH", f"{bench.folder / 'head/lib'}:{site}")
    assert "1 invalid" in bench.run(flags, 1)


def test_the_command_that_decides_a_case_measures_that_size(bench):
    script(bench, "old", "n")
    script(bench, "new", "n * (noise() if n == 4 else 1)")
    said = bench.run("--workload new --baseline old --budget 1e6 --runs 10 --threshold 10")
    flags = re.search(r"to decide the largest change: \S+ (.*? --runs \d+)", said)[1]
    assert "1 same" in bench.run(flags)
    assert bench.values("InputSize") == {"4"}


def test_resume_finishes_both_versions_unless_one_has_changed(bench):
    source = """
        @gpubench.cpu
        def other(x):
            if x.size == 200 and not os.path.exists("killed"):
                open("killed", "w").close()
                os.kill(os.getppid(), 9)
            return 2 * x
    """
    bench.write_beside_reference(source)
    old = bench.folder / "old.py"
    old.write_text(code := (bench.folder / "mine.py").read_text())
    bench.run("--workload mine.py --baseline old.py --sizes 100,200 --runs 3 --threshold 1e99", -9)
    old.write_text(code + "# changed")
    assert "the baseline's code has changed" in bench.run("--resume", 2)
    old.write_text(code)
    assert "4 cases" in bench.run("--resume")
    assert len(bench.rows()) == len(bench.rows("baseline/raw_results.csv")) == 12


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        ("--baseline mine.py", "without --workload"),
        ("--workload mine.py --baseline absent.py", "absent.py: there is no such file"),
        ("--workload mine.py --baseline program", "both must be Python files"),
        ("--workload mine.py program --baseline mine.py", "it takes one file"),
        ("--workload mine.py --baseline mine.py --tasks matmul", "compares one workload"),
        ("--workload mine.py --baseline mine.py --crossover", "cannot be combined"),
    ],
)
def test_bad_usage_is_refused_before_anything_is_written(bench, flags, cause):
    bench.write_beside_reference("")
    script(bench, "program", "n")
    assert cause in bench.run(flags, 2)
    assert not (bench.folder / "results").exists()


def test_a_cold_run_in_place_gets_its_input_back_before_the_eviction(bench):
    bench.write_beside_reference(
        textwrap.dedent("""
        @gpubench.cpu
        def in_place(x):
            x *= 2
        """)
    )
    bench.measure("--cold-cache")
    assert bench.values("Variant") == {"referenceCold", "in_placeCold"}
    assert bench.values("Iterations") == {"1"}
    assert bench.values("IsValid") == {"True"}


def test_the_command_of_the_manuals_github_job_works(bench):
    page = (ROOT / "docs/ci.md").read_text()
    (flags,) = re.findall(r"- run: gpubench (.*)", page)
    for name, ms in (("base", "n"), ("head", "2 * n")):
        (bench.folder / name / "bench").mkdir(parents=True)
        script(bench, f"{name}/bench/solver", ms)
    bench.run(flags.replace(".py", "") + " --sizes 10", 1)
    assert "slower" in (bench.folder / "summary.md").read_text()


def test_a_crash_is_named_and_its_fix_passes(bench):
    source = "def setup(n): return np.ones(n)\n@gpubench.cpu\ndef f(x): return np.{}(x)\n"
    bench.write(source.format("sine"), "broken.py")
    unready = "@gpubench.cpu\ndef g(x): import no_such_package\n"
    bench.write(source.format("sin"), "good.py")
    bench.write(source.format("sin") + unready)
    said = bench.run("--workload broken.py --baseline good.py --sizes 10 --runs 3", 1)
    assert "vanished (failed: AttributeError at broken.py" in said
    assert "AttributeError" in bench.run("--compare results/baseline results", 1)
    said = bench.measure("--baseline broken.py")
    assert "Every old case failed" in said
    assert "Not checked, since it could not run: mine g (No module named" in said
