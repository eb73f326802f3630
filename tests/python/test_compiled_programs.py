"""Resident data, parameters, precisions, maps and structs in <gpubench/workload.hpp>."""

import re
import subprocess

import pytest
from conftest import ROOT
from test_compiled import build

STRICT = ("-O1", "-Wall", "-Wextra", "-Wshadow", "-Werror")
SOLVER = """
#include <fstream>
#include <memory>
#include <vector>

template <class Csr>
std::vector<double> times(const Csr& a, const std::vector<double>& x) {
  std::vector<double> y(x.size());
  for (std::size_t row = 0; row < y.size(); ++row)
    for (int at = a.starts[row]; at < a.starts[row + 1]; ++at)
      y[row] += a.values[at] * x[a.columns[at]];
  return y;
}
"""
FOR_THE_MANUAL = """
Csr banded(std::size_t n, int band) {
  Csr a{{0}, {}, {}};
  for (std::size_t row = 0; row < n; ++row) {
    for (int k = 0; k < (n > 1000 ? row == 0 : band); ++k) {
      a.columns.push_back(int((row + k) % n));
      a.values.push_back(0.1 * (k + 1));
    }
    a.starts.push_back(int(a.values.size()));
  }
  return a;
}

struct DeviceCsr {  // It cannot be copied, and points into what it was made from.
  explicit DeviceCsr(const Csr& a) : matrix(std::make_unique<const Csr*>(&a)) {
    std::ofstream("prepared", std::ios::app) << a.starts.size() - 1 << '\\n';
  }
  std::vector<double> times(const std::vector<double>& x) const {
    std::vector<double> y = ::times(**matrix, x);
    for (double& value : y) value = float(value);
    return y;
  }
  std::unique_ptr<const Csr*> matrix;
};
"""


def test_the_manuals_program_prepares_once_for_each_size_and_combination(bench):
    text = re.search(r"```cpp\n(.*?)```", (ROOT / "docs/real-programs.md").read_text(), re.S)[1]
    text = SOLVER + text.replace("int main", FOR_THE_MANUAL + "int main")
    (bench.folder / "mine.cpp").write_text(text)
    build(bench, "g++", *STRICT, "mine.cpp")
    bench.run("--workload mine --sizes 10,100 --runs 2")
    assert bench.values("TaskName") == {"mine[band=3]", "mine[band=27]"}
    assert (bench.folder / "prepared").read_text().split() == ["10", "100"] * 2
    (row, _) = bench.rows(TaskName="mine[band=3]", Variant="cusparse", InputSize="10")
    columns = ("IsValid", "Precision", "BytesIn", "ResidentBytes", "ItemsPerCall")
    assert [row[name] for name in columns] == ["True", "fp32", "80", "404", "30"]
    assert float(row["PrepareMs"]) > 0 and float(row["MaxError"]) > 5e-9

    (bench.folder / "prepared").unlink()
    bench.run("--workload mine --sizes 2^24 --runs 3 --warmup 0 --param band=05")  # It unloads.
    assert bench.values("TaskName", IsValid="True") == {"mine[band=5]"}
    assert (bench.folder / "prepared").read_text() == f"{2**24}\n"
    assert "band takes whole numbers" in bench.run("--workload mine --param band=1.5", 2)


COUNTS = """
#include <gpubench/workload.hpp>
#include <map>
#include <unordered_map>

using Prices = std::unordered_map<std::string, double>;
using Keys = std::vector<int>;

template <class Map>
Map totals(const Prices& prices, const Keys& keys) {
  Map sums;
  for (const int key : keys) sums[key] += prices.at("tea");
  return sums;
}

int main() {
  using Tree = std::map<int, double>;
  gpubench::Parameter word("word", {"a \\"b\\""});
  gpubench::Parameter rate("rate", {0.1});
  gpubench::Parameter fast("fast", {true});
  gpubench::Workload workload([&](std::size_t n) {
    Keys keys;
    for (std::size_t i = 0; i < n; ++i) keys.push_back(int(i * 7 % 13));
    return std::pair(gpubench::resident(Prices{{"tea", *rate}, {*word, *fast}}), keys);
  });
  workload.cpu("tree", totals<Tree>);
  workload.cpu("hash", totals<std::unordered_map<int, double>>);
  workload.cpu("changes", [](Prices& prices, const Keys& keys) {
    const Tree sums = totals<Tree>(prices, keys);
    prices["tea"] += 1;
    return sums;
  });
  workload.cpu("reuses", [](const Prices& prices, const Keys& keys) -> const Tree& {
    static Tree kept;
    for (const auto& [key, sum] : totals<Tree>(prices, keys)) kept[key] = sum;
    return kept;
  });
  workload.cpu("remembers", [](const Prices& prices, const Keys& keys) -> const Tree& {
    static Tree kept = totals<Tree>(prices, keys);
    return kept;
  });
  workload.cpu("other_key", [](const Prices& prices, const Keys& keys) {
    Tree sums = totals<Tree>(prices, keys);
    sums[13] = sums[12];
    sums.erase(12);
    return sums;
  }).absolute_tolerance = 5;
  for (const double error : {0.01, 0.3}) {
    workload.cpu(error < 0.1 ? "coarse" : "wrong", [=](const Prices& prices, const Keys& keys) {
      return totals<Tree>({{"tea", prices.at("tea") * (1 + error)}}, keys);
    }).precision = gpubench::Precision::bf16;
  }
  return workload.serve();
}
"""


def test_maps_are_inputs_and_results(bench):
    (bench.folder / "mine.cpp").write_text(COUNTS)
    build(bench, "g++", *STRICT, "mine.cpp")
    said = bench.run("--workload mine --sizes 100 --runs 2", 1)
    assert bench.values("TaskName") == {'mine[word=a "b",rate=0.1,fast=true]'}
    valid = {"tree", "hash", "changes", "reuses", "coarse"}
    assert bench.values("Variant", IsValid="True") == valid
    assert bench.values("Variant", IsValid="False") == {"remembers", "other_key", "wrong"}
    assert "a map's key" in said


@pytest.mark.parametrize(
    ("setup", "variant", "words"),
    [
        ("Values(n)", "const Values& x", "prepare needs an argument that setup marks"),
        ("gpubench::resident(Values(n))", "Values& x", "const std::vector<double"),
        ("gpubench::resident(Values(n)), Halves{}", "const Values& x, Halves", "list every member"),
    ],
)
def test_a_misused_prepare_or_members_does_not_compile(bench, capfd, setup, variant, words):
    (bench.folder / "mine.cpp").write_text(f"""
        #include <gpubench/workload.hpp>
        using Values = std::vector<double>;
        struct Halves {{ Values a, b; auto members() {{ return std::tie(a); }} }};
        int main() {{
          gpubench::Workload workload([](std::size_t n) {{ return std::tuple({setup}); }});
          workload.cpu("a", gpubench::prepare([](const Values& x) {{ return x; }}),
                       []({variant}) {{ return x; }});
          return workload.serve();
        }}""")
    with pytest.raises(subprocess.CalledProcessError):
        build(bench, "g++", "-fsyntax-only", "mine.cpp")
    assert words in capfd.readouterr().err
