"""Workloads that are built with <gpubench/workload.hpp>."""

import shutil
import subprocess

import pytest
from conftest import PROGRAM, ROOT

INCLUDE = f"-I{PROGRAM.parent / 'include'}"
FAULTS = """
#include <cmath>
#include <cstdio>
#include <gpubench/workload.hpp>
#include <vector>

using Values = std::vector<double>;

Values doubled(Values x) {
  for (double& value : x) value *= 2;
  return x;
}

int main() {
  gpubench::Workload workload([](std::size_t n) { return Values(n, 0.1); });
  workload.cpu("reference", doubled);
  workload.gpu("one_wrong", [](const Values& x) { auto y = doubled(x); y[7] += 1e-6; return y; });
  workload.gpu("nan", [](const Values& x) { auto y = doubled(x); y[7] = NAN; return y; });
  workload.gpu("short", [](const Values& x) { auto y = doubled(x); y.pop_back(); return y; });
  workload.gpu("float32", [](const Values& x) { return std::vector<float>(x.size(), 0.2F); });
  workload.gpu("crashes", [](const Values&) -> Values { std::abort(); });
  workload.gpu("throws", [](const Values& x) { return Values(1, x.at(x.size())); });
  workload.gpu("huge", [](const Values&) { return Values(std::size_t{1} << 50); });
  workload.cpu("prints", [](const Values& x) { std::puts("hello"); return doubled(x); });
  workload.cpu("in_place", [](Values& x) { x = doubled(x); });
  return workload.serve();
}
"""


def build(bench, *command):
    subprocess.run([*command, "-std=c++17", INCLUDE, "-o", "mine"], cwd=bench.folder, check=True)


def test_planted_faults_are_caught_and_harm_no_other_variant(bench):
    (bench.folder / "mine.cpp").write_text(FAULTS)
    build(bench, "g++", "-O1", "-Wall", "-Wextra", "-Werror", "mine.cpp")
    said = bench.run("--workload mine --sizes 100 --runs 2", 1)
    assert bench.values("Variant", IsValid="True") == {"reference", "prints", "in_place"}
    assert bench.values("Variant", IsValid="False") == {"one_wrong", "nan", "short", "float32"}
    assert bench.values("Variant", "skipped.csv", Kind="failed") == {"crashes", "throws"}
    assert bench.values("Variant", "skipped.csv", Kind="memory") == {"huge"}
    assert "[7] is" in said


DOUBLES_IN_PLACE = """
#include <gpubench/workload.hpp>
#include <vector>

int main() {
  gpubench::Workload workload([](std::size_t n) { return std::vector<double>(n, 0.1); });
  workload.cpu("in_place", [](std::vector<double>& x) { for (double& value : x) value *= BY; });
  return workload.serve();
}
"""


def test_a_baseline_is_the_reference_with_warm_caches_and_cold(bench):
    (bench.folder / "mine.cpp").write_text(DOUBLES_IN_PLACE)
    build(bench, "g++", "-O1", "-DBY=2", "mine.cpp")
    (bench.folder / "mine").rename(bench.folder / "old")
    build(bench, "g++", "-O1", "-DBY=3", "mine.cpp")
    for caches in ("", "--cold-cache"):
        flags = f"--baseline old --sizes 100 --runs 3 --threshold 1e99 {caches}"
        assert "1 same" in bench.run(f"--workload old {flags}")
        assert "1 invalid" in bench.run(f"--workload mine {flags}", 1)
    assert bench.values("Variant") == {"in_placeCold"}


STRUCTS = """
#include <algorithm>
#include <cstring>
#include <gpubench/workload.hpp>
#include <thread>

// The verdict names only those invalid variants that are not clearly behind the valid ones.
void dawdle() { std::this_thread::sleep_for(std::chrono::milliseconds(20)); }

enum class Phase : char { solid, gas };
struct Point { float x[2]; };
struct Body { bool moves; double mass; Phase phase; Point at; short id; };
using Bodies = std::vector<Body>;
using Values = std::vector<double>;

Bodies bodies(const Values& masses, Values& scratch, int padding) {
  scratch = masses;
  Bodies all(masses.size());
  std::memset(static_cast<void*>(all.data()), padding, all.size() * sizeof(Body));
  for (std::size_t i = 0; i < all.size(); ++i) {
    all[i].moves = true;
    all[i].mass = scratch[i] * (1 + 1e-15 * padding);
    all[i].phase = Phase::gas;
    all[i].at = {{1.5F, 2.5F}};
    all[i].id = static_cast<short>(i);
  }
  return all;
}

int main() {
  gpubench::Workload workload([](std::size_t n) { return std::pair(Values(n, 0.1), Values(n)); });
  const auto add = [&](const char* name, void (*change)(Bodies&)) -> gpubench::VariantSettings& {
    return workload.gpu(name, [change](const Values& masses, Values& scratch) {
      Bodies all = bodies(masses, scratch, 7);
      change(all);
      return all;
    });
  };
  workload.cpu("reference", [](const Values& x, Values& y) { dawdle(); return bodies(x, y, 0); });
  add("other_padding", [](Bodies&) { dawdle(); }).device = "A stand-in";
  add("reversed", [](Bodies& all) { dawdle(); std::reverse(all.begin(), all.end()); });
  add("admitted", [](Bodies& all) { dawdle(); all[3].mass += 1e-4; }).tolerance = 1e-3;
  add("wrong_mass", [](Bodies& all) { all[3].mass += 1e-8; });
  add("wrong_place", [](Bodies& all) { all[3].at.x[1] = 2; });
  add("wrong_phase", [](Bodies& all) { all[3].phase = Phase::solid; });
  add("throws", [](Bodies&) { throw std::domain_error("token_8842"); });
  Bodies kept;
  workload.cpu("kept", [&](const Values& x, Values& y) -> Bodies& {
    dawdle();
    return kept = bodies(x, y, 0);
  });
  workload.cpu("remembered", [&](const Values& x, Values& y) -> const Bodies& {
    return kept.empty() ? kept = bodies(x, y, 0) : kept;
  });
  workload.canonical([](Bodies all) {
    std::sort(all.begin(), all.end(), [](const Body& a, const Body& b) { return a.id < b.id; });
    return all;
  });
  return workload.serve();
}
"""


def test_structs_are_compared_by_their_members(bench):
    (bench.folder / "mine.cpp").write_text(STRUCTS)
    build(bench, "g++", "-O2", "-Wall", "-Wextra", "-Werror", "mine.cpp")
    said = bench.run("--workload mine --sizes 100 --runs 2", 1)
    valid = {"reference", "other_padding", "reversed", "admitted", "kept"}
    assert bench.values("Variant", IsValid="True") == valid
    assert len(bench.values("Variant", IsValid="False")) == 4
    assert "result[3], number 5 of its struct, is 2," in said
    assert (
        "wrong_mass (invalid at size 100, but tolerance = 6e-08 admits it at these sizes)" in said
    )
    assert "Every call must compute its whole result" in said
    assert bench.values("Device", DeviceType="gpu") == {"A stand-in"}
    assert bench.values("BytesIn") == {"800"}
    assert "token_8842" in said
    assert bench.values("Reason", "skipped.csv") == {"failed: std::domain_error"}


CLASSES = """
#include <gpubench/workload.hpp>

class Ratio {
 public:
  explicit Ratio(double value = 0) : value_(value) {}
  double value() const { return value_; }
 private:
  double value_;
};

int main(int, char** words) {
  gpubench::Workload workload([](std::size_t n) { return n; });
  workload.cpu("reference", [](std::size_t n) { return Ratio(1.0 / n); });
  workload.cpu("rounded", [](std::size_t n) { return Ratio((1 + 1e-15) / n); });
  workload.cpu("remembered", [](std::size_t n) -> Ratio& {
    static Ratio kept(1.0 / n);
    return kept;
  });
  if (std::string(words[0]).back() == '2') {
    workload.canonical([](const Ratio& ratio) { return ratio.value(); });
  }
  return workload.serve();
}
"""


def test_a_class_is_compared_through_canonical(bench):
    (bench.folder / "mine.cpp").write_text(CLASSES)
    build(bench, "g++", "-O1", "mine.cpp")
    assert "have workload.canonical take" in bench.run("--workload mine --sizes 7 --runs 2", 1)
    assert bench.values("Variant") == {"reference"}
    (bench.folder / "mine").rename(bench.folder / "mine2")
    bench.run("--workload mine2 --sizes 7 --runs 2", 1)
    assert bench.values("Variant", IsValid="True") == {"reference", "rounded"}
    assert bench.values("Variant", IsValid="False") == {"remembered"}


def test_a_program_that_was_not_optimised_is_refused(bench):
    build(bench, "g++", "-fopenmp", ROOT / "examples/workloads/histogram.cpp")
    assert "add -O3, or give CMake -DCMAKE_BUILD_TYPE=Release" in bench.run("--workload mine", 2)
    assert not (bench.folder / "results").exists()


THRUST_ERRORS = """
#include <thrust/device_vector.h>
#include <gpubench/workload.hpp>

int main() {
  gpubench::Workload workload([](std::size_t n) { return std::vector<int>(n); });
  workload.cpu("reference", [](const std::vector<int>& x) { return x.size(); });
  workload.cpu("no_driver", [](const std::vector<int>& x) {
    return thrust::device_vector<int>(x).size();
  });
  for (const cudaError_t status :
       {cudaErrorMemoryAllocation, cudaErrorIllegalAddress, cudaErrorDevicesUnavailable}) {
    const std::string name = cudaGetErrorName(status);
    workload.cpu("malloc_" + name, [=](const std::vector<int>&) -> std::size_t {
      throw thrust::system::detail::bad_alloc(thrust::cuda_category().message(status));
    });
    workload.cpu("launch_" + name, [=](const std::vector<int>&) -> std::size_t {
      throw thrust::system_error(status, thrust::cuda_category(), "sort failed");
    });
  }
  return workload.serve();
}
"""


@pytest.mark.skipif(shutil.which("nvcc") is None, reason="nvcc is not installed")
def test_thrusts_errors_go_by_their_cause_and_not_their_class(bench):
    (bench.folder / "mine.cu").write_text(THRUST_ERRORS)
    build(bench, "nvcc", "-O1", "mine.cu")
    bench.run("--workload mine --sizes 100 --runs 2", 1)
    kinds = {row["Variant"]: row["Kind"] for row in bench.rows("skipped.csv")}
    assert kinds["no_driver"] == "unavailable"
    for call in ("malloc", "launch"):
        assert kinds[f"{call}_cudaErrorMemoryAllocation"] == "memory"
        assert kinds[f"{call}_cudaErrorIllegalAddress"] == "failed"
        (busy,) = bench.rows("skipped.csv", Variant=f"{call}_cudaErrorDevicesUnavailable")
        assert "the GPU is busy" in busy["Reason"]


def test_the_openmp_example_is_valid(bench):
    build(bench, "g++", "-O1", "-fopenmp", ROOT / "examples/workloads/histogram.cpp")
    bench.run("--workload mine --sizes 100,100000 --threads 1,2 --runs 2")
    assert bench.values("Variant", IsValid="True") == {"loop_1", "loop_2", "openmp_1", "openmp_2"}
    assert bench.values("BytesIn", InputSize="100") == {"100"}


@pytest.mark.skipif(shutil.which("nvcc") is None, reason="nvcc is not installed")
def test_the_cuda_example_compiles_and_skips_its_gpu(bench):
    build(bench, "nvcc", "-O1", "-Xcompiler=-fopenmp", ROOT / "examples/workloads/nbody.cu")
    assert "no usable GPU" in bench.run("--workload mine --sizes 100 --runs 2")
    assert bench.values("IsValid") == {"True"}


@pytest.mark.parametrize("compiler", ["g++", "clang++"])
@pytest.mark.parametrize(
    ("made", "returned", "words"),
    [
        ("std::set<int>()", "1", "containers with data() and size()"),
        ("1", "std::pair(1, std::vector<bool>())", "containers with data() and size()"),
        ("std::string_view()", "1", "must own its memory"),
        ("std::pair(1, std::ref(std::cout))", "1", "have a default constructor"),
    ],
)
def test_an_unsupported_type_gives_one_error_that_says_what_is_supported(
    compiler, made, returned, words
):
    if shutil.which(compiler) is None:
        pytest.skip(f"{compiler} is not installed")
    source = f"""
        #include <gpubench/workload.hpp>
        #include <iostream>
        #include <set>
        int main() {{
          gpubench::Workload workload([](std::size_t) {{ return {made}; }});
          workload.cpu("one", [](const auto&...) {{ return {returned}; }});
          return workload.serve();
        }}"""
    command = [compiler, "-std=c++17", "-fsyntax-only", INCLUDE, "-xc++", "-"]
    said = subprocess.run(command, input=source, capture_output=True, text=True).stderr
    (error,) = [line for line in said.splitlines() if "error:" in line]
    assert words in error
