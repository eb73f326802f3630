"""The Python and C++ validators give the same findings."""

import json
import struct
import subprocess

import numpy as np
import pytest
from conftest import PROGRAM
from inputs import KINDS, near_result, random_reference, scale_of, with_one_error

from gpubench._rule import Tolerances
from gpubench._validation import compare

JUDGE = """
#include <gpubench/workload.hpp>
#include <iostream>

int main() {
  using namespace gpubench::detail;
  std::string name;
  for (double relative = 0, absolute = 0; std::cin >> name >> relative >> absolute;) {
    const StoredParts got((name + ".got").c_str());
    const StoredParts reference((name + ".reference").c_str());
    const auto given = [](double value) { return value < 0 ? std::nullopt : std::optional(value); };
    const Finding finding =
        Comparison(got.parts, reference.parts, {given(relative), given(absolute)}).finding();
    std::cout << Reply().whole("wrong", finding.wrong)
                     .number("max_error", finding.max_error.value_or(0))
                     .number("passing_tolerance", finding.passing_tolerance)
                     .number("passing_absolute_tolerance", finding.passing_absolute_tolerance)
                     .line() << std::endl;
  }
}
"""


def cases():
    for seed in range(120):
        random = np.random.default_rng(seed)
        reference = random_reference(random, KINDS[seed % 4])
        near, scale = near_result(random, reference), scale_of(reference)
        tolerances = Tolerances(
            *[(None, None), (0, None), (1e-3, None), (None, scale / 1e4)][seed // 4 % 4]
        )
        noise = random.standard_normal(near.shape) * scale * 10 ** random.uniform(-10, -2)
        zeros = np.zeros(5, near.dtype)
        yield (near,), (reference,), tolerances
        yield (with_one_error(random, near, 0.05 * scale),), (reference,), tolerances
        yield ((near + noise).astype(near.dtype),), (reference,), tolerances
        yield (np.nan_to_num(near),), (reference,), tolerances
        yield (near, zeros + abs(float(noise.flat[0]))), (reference, zeros), tolerances
        pixels = random.integers(3, 100, 50, ["u1", "i2", "i4", "u8"][seed % 4])
        yield (pixels + pixels % 3,), (pixels,), Tolerances(None, [None, 1, 2][seed % 3])


def write(path, arrays):
    with open(path, "wb") as file:
        for array in arrays:
            file.write(
                struct.pack("IIQ", 1 + "iufc".index(array.dtype.kind), array.itemsize, array.size)
            )
            file.write(array.tobytes())


def test_both_validators_agree(tmp_path):
    (tmp_path / "judge.cpp").write_text(JUDGE)
    build = ["g++", "-std=c++17", f"-I{PROGRAM.parent / 'include'}", "judge.cpp", "-o", "judge"]
    subprocess.run(build, cwd=tmp_path, check=True)
    lines, findings = [], []
    for number, (got, reference, tolerances) in enumerate(cases()):
        write(tmp_path / f"{number}.got", got)
        write(tmp_path / f"{number}.reference", reference)
        lines.append(" ".join(str(-1 if word is None else word) for word in (number, *tolerances)))
        findings.append(compare(got, reference, tolerances))
    replies = subprocess.check_output("./judge", input="\n".join(lines), cwd=tmp_path, text=True)
    assert len(replies.splitlines()) == len(findings)
    assert 100 < sum(finding.valid for finding in findings) < len(findings) - 100
    for line, finding, reply in zip(lines, findings, replies.splitlines()):
        for field, value in json.loads(reply).items():
            assert (getattr(finding, field) or 0) == pytest.approx(value, rel=1e-6, abs=0), (
                line,
                field,
            )
