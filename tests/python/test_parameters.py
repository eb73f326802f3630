"""A workload's parameters: a task for each combination."""

import html
import json
import sys

import pytest

PLAIN = """
gpubench.cpu(lambda x: 2 * x, name="doubles")
"""
LENGTHS = 'parameters = {"length": [32, 256]}\ndef setup(n, length): return np.ones(n)' + PLAIN

# Speaks the protocol, and reports times that cross at 40,000 / (length * width).
SCRIPTED_PROGRAM = f"""#!{sys.executable}
import json
replies = open(4, "w", buffering=1)
print(json.dumps(dict(gpubench=1)), file=replies)
values = dict()
for request in open(3):
    verb, _, argument = request.strip().partition(" ")
    reply = dict()
    if verb == "describe":
        reply["variants"] = [dict(name="cpu", side="cpu"), dict(name="gpu", side="gpu", device="X")]
        reply["parameters"] = [
            dict(name="length", values=["8", "32", "256"]), dict(name="width", values=["1", "3"])]
    elif verb == "parameter":
        values.update([argument.split("=")])
    elif verb == "size":
        reply["size"] = int(argument)
    elif verb == "setup":
        open("/dev/fd/5", "w").write(argument)
    elif verb == "open":
        work = int(open("/dev/fd/5").read()) * int(values["length"]) * int(values["width"])
        ms = work / 1000 if argument == "cpu" else 36 + work / 10_000
    elif verb == "run":
        reply["ms"] = ms
    elif verb == "check":
        reply["valid"] = True
    print(json.dumps(reply), file=replies)
"""


def test_each_of_six_combinations_gets_its_own_crossover(bench):
    (bench.folder / "infer").write_text(SCRIPTED_PROGRAM)
    (bench.folder / "infer").chmod(0o755)
    said = bench.run("--workload infer --budget 3000 --warmup 1")
    places = []
    for length in (8, 32, 256):
        for width in (1, 3):
            task = f"infer[length={length},width={width}]"
            (size,) = bench.values("CrossoverSize", "crossover_analysis.csv", TaskName=task)
            assert int(size) == pytest.approx(40_000 / length / width, rel=0.1)
            places.append(said.rindex(f" {length}, {width} GPU from "))
    assert places == sorted(places)
    report = (bench.folder / "results/report.html").read_text()
    figures = [json.loads(part.partition("</script>")[0]) for part in report.split('json">')[1:]]
    (drawn,) = [figure for figure in figures if figure["isMap"]]
    (gpu_wins,) = [one["points"] for one in drawn["series"] if one["name"] == "The GPU wins"]
    assert drawn["bars"][5] == "length=256,width=3"
    assert [row for _, row, _, _ in gpu_wins] == list(range(6))
    assert gpu_wins[5][0] == pytest.approx(52, rel=0.1)


def test_every_function_gets_the_values_that_it_names(bench):
    bench.write("""
        parameters = {"scale": [2, 0.5], "dtype": [np.float32, np.dtype("f8")]}
        def size(n, scale): return 8 if scale == 2 else 4
        def setup(n, **values): return gpubench.resident(1), np.ones(n, values["dtype"])
        def flops(n, *, scale): return n * scale
        def items(n): return 3
        def canonical(result, scale): return result / scale
        def check(result, reference, one, x, scale): return (result == scale).all()

        @gpubench.cpu(prepare=lambda one, scale: one * scale)
        def scaled(factor, x, scale=7): return factor * scale * x
    """)
    bench.measure()
    columns = ("TaskName", "InputSize", "Flops", "Precision", "IsValid")
    assert {tuple(row[name] for name in columns) for row in bench.rows()} == {
        ("mine[scale=2,dtype=float32]", "8", "16", "fp32", "True"),
        ("mine[scale=2,dtype=float64]", "8", "16", "fp64", "True"),
        ("mine[scale=0.5,dtype=float32]", "4", "2", "fp32", "True"),
        ("mine[scale=0.5,dtype=float64]", "4", "2", "fp64", "True"),
    }


@pytest.mark.parametrize(
    "typed",
    [
        "length=064,2^7,64 --param rate=0.50 fast=TRUE",
        "length=64, 128 rate=.5,fast=true",
    ],
)
def test_typed_values_are_read_as_the_files_are_and_have_one_spelling(bench, typed):
    bench.write("""
        parameters = {"length": range(3), "rate": [1.0], "fast": [False], "shape": [(2, 3)]}
        def setup(n, length, rate, fast, shape):
            assert (type(length), rate, fast, shape) == (int, 0.5, True, (2, 3))
            return np.ones(n)
        gpubench.cpu(np.negative)
    """)
    bench.measure(f"--param {typed}")
    assert bench.values("TaskName") == {
        f"mine[length={length},rate=0.5,fast=True,shape=2x3]" for length in (64, 128)
    }


def test_mistakes_are_refused_before_any_result_is_touched(bench):
    bench.write(LENGTHS)
    bench.measure()

    def contents():
        return {file: file.read_bytes() for file in bench.folder.glob("results/**/*.*")}

    before = contents()
    many = ",".join(map(str, range(65)))
    for old, new, flags, words in [
        ("", "", "--param lenght=64", "there is no parameter lenght; the workload has length"),
        ("", "", "--param length=", "the list of length is empty"),
        ("", "", "--param 64", "'64' is not NAME=VALUES"),
        ("", "", "--param length=1.5", "length takes whole numbers, and not '1.5'"),
        ("", "", f"--param length={many}", "the limit is 64"),
        ('"length"', '"lenght"', "", "has lenght, but setup does not take it; is it meant to be"),
        ("n, length)", "n)", "", "write `def setup(n, length)`"),
        ("n, length)", "n, length, width)", "", "setup takes width, which is not in `parameters`"),
        ("[32, 256]", "[]", "", "the list of length is empty"),
        ("[32, 256]", "'float32'", "", "must give length a list"),
        ("[32, 256]", "[1, '1']", "", "lists length=1 twice"),
        ("[32, 256]", "[object()]", "", "cannot be written in a task's name"),
        ("[32, 256]", "range(10**15)", "", "over 64 values"),
        ("]}\ndef setup(n,", '], "w": range(33)}\ndef setup(n, w,', "", "66 combinations"),
    ]:
        bench.write(LENGTHS.replace(old, new))
        assert words in bench.measure(flags, status=2)
    assert contents() == before


@pytest.mark.parametrize("own", ["{'rate': 0.1}", "np.ones(3)", "{'bias': np.ones(3)}", "[1, 2]"])
def test_a_file_may_use_the_name_for_something_else(bench, own):
    bench.write(f"parameters = {own}\nitems = [1]\ndef setup(n): return np.ones(n)" + PLAIN)
    bench.measure()
    assert bench.values("TaskName") == {"mine"}


def test_keywords_get_every_value_but_one_that_partial_has_fixed(bench):
    bench.write("""
        import functools
        parameters = {"steps": [200], "x": [1]}
        def setup(n, steps, x): return np.ones(n)
        def work(x, steps=1): return steps * x
        gpubench.cpu(work)
        gpubench.cpu(lambda x, **keywords: work(x, **keywords), name="wrapped")
        gpubench.cpu(functools.partial(lambda x, steps: 40 * steps * x, steps=5), name="fixed")
    """)
    bench.measure()
    assert bench.values("Variant", IsValid="True") == {"work", "wrapped", "fixed"}


def test_a_skip_in_one_combination_leaves_the_others(bench):
    bench.write(
        LENGTHS
        + """
@gpubench.cpu
def long_only(x, length):
    if length < 100:
        raise gpubench.Skip("too short")
    return 2 * x
"""
    )
    bench.measure()
    assert bench.values("TaskName", Variant="long_only") == {"mine[length=256]"}


def test_a_caveat_with_figures_is_given_once_for_all_combinations(bench):
    bench.write(LENGTHS + 'gpubench.cpu(lambda x: 2.00001 * x, name="close")')
    said = bench.measure("--param length=1,2,3", status=1)
    assert said.count("! 3 combinations, such as mine[length=1]: ") == 1


def test_a_baseline_compares_each_combination(bench):
    bench.write(LENGTHS, "old.py")
    bench.write(LENGTHS.replace("x: 2 * x", "x, length: (2 + (length == 9)) * x"))
    flags = "--baseline old.py --threshold 1e99 --param length=8,9"
    said = bench.measure(flags, status=1)
    assert "1 invalid" in said
    assert bench.values("TaskName", IsValid="False") == {"mine[length=9]"}
    bench.write("def setup(n): return np.ones(n)" + PLAIN, "old.py")
    assert "must have the same parameters" in bench.measure(flags, status=2)


def test_a_values_text_stays_text(bench):
    values = ['=1+"2", ü', "</script><b>", "$x_1$ % \\end{a} #&", "a|*b*", "\x1b[31m\t\n"]
    bench.write(
        f"""
        values = {values!r}
        parameters = dict(word=values)
        def setup(n, word): return np.full(n, values.index(word))
        gpubench.cpu(np.negative)
        gpubench.gpu(np.negative, name="card", device="card")
        """
    )
    said = bench.measure()
    names = {f"mine[word={value}]" for value in [*values[:4], r"\x1b[31m\t\n"]}
    assert bench.values("TaskName") == bench.values("TaskName", "verdict.csv") == names
    assert "\x1b" not in said
    bench.run("--verify")
    report = (bench.folder / "results/report.html").read_text()
    assert "<b>" not in report and html.escape(values[1]) in report
    latex, markdown = (bench.run(f"--export {kind} -") for kind in ("latex", "markdown"))
    assert r"\$x\_1\$ \% \textbackslash{}end\{a\} \#\&" in latex and r"\end{a}" not in latex
    assert "a|*b*" not in markdown and "</script>" not in markdown.replace("\\<", "")
