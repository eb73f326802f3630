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
    build(bench, "g++", "-Wall", "-Wextra", "-Werror", "mine.cpp")
    said = bench.run("--workload mine --sizes 100 --runs 2", 1)
    assert bench.values("Variant", IsValid="True") == {"reference", "prints", "in_place"}
    assert bench.values("Variant", IsValid="False") == {"one_wrong", "nan", "short", "float32"}
    assert bench.values("Variant", "skipped.csv", Kind="failed") == {"crashes", "throws"}
    assert bench.values("Variant", "skipped.csv", Kind="memory") == {"huge"}
    assert "[7] is" in said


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
    build(bench, "nvcc", "mine.cu")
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
    build(bench, "nvcc", "-Xcompiler=-fopenmp", ROOT / "examples/workloads/nbody.cu")
    assert "no usable GPU" in bench.run("--workload mine --sizes 100 --runs 2")
    assert bench.values("IsValid") == {"True"}
