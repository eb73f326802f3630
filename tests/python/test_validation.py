"""The comparison accepts honest rounding, and nothing else."""

import numpy as np
import pandas as pd
import pytest
import scipy.fft
import scipy.signal
import scipy.sparse
from inputs import KINDS, near_result, random_reference, scale_of, with_one_error

from gpubench._rule import Tolerances
from gpubench._validation import compare

VALUES = np.random.default_rng(0).standard_normal(100_000)


def test_an_honest_float32_fft_is_valid():
    x = VALUES.astype(np.float32)
    assert compare(scipy.fft.fft(x), np.fft.fft(x.astype(float)).astype(np.complex64)).valid


@pytest.mark.parametrize("kind", [np.float32, np.float64, np.complex128])
@pytest.mark.parametrize("fault", [0.01, np.nan, np.inf])
def test_one_wrong_element_is_found_and_named(kind, fault):
    got = VALUES.astype(kind)
    got[77_777] += fault
    finding = compare(got, VALUES.astype(kind))
    assert not finding.valid
    assert finding.wrong == 1
    assert finding.difference.startswith("result[77777] is")


def test_float32_does_not_pass_for_float64():
    assert not compare(VALUES.astype(np.float32).astype(float), VALUES).valid
    assert compare(VALUES.astype(np.float32), VALUES, Tolerances(1e-6)).valid


def test_integers_and_a_tolerance_of_zero_are_exact():
    large = np.array([2**62, 1])
    assert not compare(large + np.array([1, 0]), large).valid
    assert not compare(np.nextafter(VALUES, 9), VALUES, Tolerances(0)).valid


def test_nan_and_infinity_match_only_themselves():
    reference = np.array([np.nan, np.inf, 1])
    assert compare(reference.copy(), reference).valid
    assert not compare(np.array([0, np.inf, 1]), reference).valid
    assert not compare(np.array([np.nan, -np.inf, 1]), reference).valid


@pytest.mark.parametrize(
    "got", [VALUES[:, None], VALUES[1:], (VALUES, VALUES), {"x": VALUES}, None, "text"]
)
def test_another_shape_or_structure_is_invalid(got):
    assert not compare(got, VALUES).valid


def test_a_fault_inside_a_structure_is_named():
    finding = compare({"a": (1, [2.0, 4.0])}, {"a": (1, [2.0, 3.0])})
    assert finding.difference.startswith("result['a'][1][1] is 4.0")


def test_sparse_results_are_compared_by_value():
    dense = np.diag([1.0, 0.0, 3.0])
    assert compare(scipy.sparse.coo_array(dense), scipy.sparse.csr_array(dense)).valid
    assert not compare(scipy.sparse.csr_array(dense[::-1]), scipy.sparse.csr_array(dense)).valid


def test_a_tolerance_does_not_loosen_integers():
    indexes = np.arange(5000)
    assert not compare((VALUES, indexes + 1), (VALUES, indexes), Tolerances(1e-3)).valid


def test_masks_must_agree_and_what_is_under_them_need_not():
    masked = np.ma.masked_less(VALUES, 0)
    assert not compare(np.ma.masked_greater(VALUES, 0), masked).valid
    assert compare(np.ma.array(np.abs(VALUES), mask=masked.mask), masked).valid


@pytest.mark.parametrize("kind", KINDS)
def test_a_few_roundings_pass_and_one_element_five_percent_off_does_not(kind):
    for seed in range(150):
        random = np.random.default_rng(seed)
        reference = random_reference(random, kind)
        near = near_result(random, reference)
        assert compare(near, reference).valid, seed
        finding = compare(with_one_error(random, near, 0.05 * scale_of(reference)), reference)
        assert finding.wrong == 1, seed


def test_a_narrow_peak_convolved_by_fft_is_valid():
    for width in (0.4, 0.5, 0.7, 1, 2, 20):
        signal = np.exp(-(((np.arange(20_000) - 7_000) / width) ** 2)).astype(np.float32)
        window = np.exp(-((np.arange(-30, 31) / width) ** 2)).astype(np.float32)
        assert compare(scipy.signal.fftconvolve(signal, window), np.convolve(signal, window)).valid


@pytest.mark.parametrize("fillers", [np.float32([3e10]), np.full(40_000, np.finfo("float32").max)])
@pytest.mark.parametrize("filler_differs", [False, True])
def test_huge_values_hide_nothing(fillers, filler_differs):
    ordinary = np.float32(20 + VALUES[:10_000])
    own = np.nextafter(fillers, 0) if filler_differs else fillers
    reference = np.append(ordinary, fillers)
    assert compare(np.append(ordinary, own), reference).valid
    assert not compare(np.append(0 * ordinary, own), reference).valid
    ordinary[5] *= 1.05
    assert compare(np.append(ordinary, own), reference).wrong == 1


def test_a_few_values_among_zeros_still_give_a_scale():
    reference = np.zeros(1_000_000, np.float32)
    reference[[123_457, 800_003]] = 2, 1e9
    assert compare(reference + np.float32(1e-7), reference).valid
    assert not compare(reference + np.float32(0.1), reference).valid


def test_a_float32_product_is_valid_and_tf32_or_one_percent_is_not():
    a, b = np.random.default_rng(1).standard_normal((2, 512, 512), dtype=np.float32)
    reference = a @ b
    exact = (a.astype(float) @ b).astype(np.float32)
    assert compare(exact, reference).valid
    a, b = (((m.view(np.uint32) + 0x1000) & ~np.uint32(0x1FFF)).view(np.float32) for m in (a, b))
    finding = compare(a @ b, reference)
    assert not finding.valid
    assert compare(a @ b, reference, Tolerances(finding.passing_tolerance)).valid
    exact[3, 4] += 0.01 * reference.std()
    assert compare(exact, reference).wrong == 1


def test_one_element_near_zero_may_differ_by_rounding_alone():
    reference = np.float32([*VALUES[:999], 1e-9])
    assert compare(np.float32([*VALUES[:999], 3e-7]), reference).valid


def test_a_reference_of_zeros_takes_its_scale_from_the_rest():
    zeros = np.zeros(9)
    assert compare((VALUES, zeros + 1e-16), (VALUES, zeros)).valid
    assert not compare((VALUES, zeros + 1e-12), (VALUES, zeros)).valid
    assert not compare(zeros + 1e-16, zeros).valid
    assert compare(zeros + 1e-12, zeros, Tolerances(absolute=1e-11)).valid


def test_an_absolute_tolerance_admits_pixels_but_no_flag():
    image = np.uint8([0, 7, 255])
    assert compare(np.uint8([1, 6, 254]), image).passing_absolute_tolerance == 1
    assert compare(np.uint8([1, 6, 254]), image, Tolerances(absolute=1)).valid
    assert not compare(np.uint8([255, 7, 0]), image, Tolerances(absolute=1)).valid
    assert not compare(image > 9, image > 3, Tolerances(absolute=1)).valid


def test_the_passing_tolerance_admits_every_part_or_is_not_given():
    got, reference = (VALUES * (1 + 1e-7), VALUES * (1 + 1e-5)), (VALUES, VALUES)
    assert compare(
        got, reference, Tolerances(compare(got, reference).passing_tolerance * 1.01)
    ).valid
    assert compare((*got, 1), (*reference, 2)).passing_tolerance is None


def trips():
    return pd.DataFrame(
        {
            "id": 2**60 + np.arange(4),
            "km": np.float32([0.5, np.nan, 2, 3]),
            "city": ["Oslo", None, "Lima", "Pune"],
            "kind": pd.Categorical(["a", "b", None, "a"]),
            "seats": pd.array([1, None, 3, 40_000], "Int64"),
            "start": pd.to_datetime(["2020-01-01", None, "2021-01-01", "2022-01-01"], utc=True),
            "stops": [[1.0], [], [2.0, 3.0], [4.0]],
        },
        index=pd.Index(list("wxyz"), name="trip"),
    )


def test_a_table_is_valid_in_another_column_order_or_with_its_keys_as_a_column():
    assert compare(trips().assign(km=trips().km * np.float32(1 + 1e-6)), trips()).valid
    assert compare(trips().iloc[:, ::-1], trips()).valid
    assert compare(trips().reset_index(), trips()).valid
    assert compare(trips().km.rename(None), trips().km).valid
    assert compare(trips().km.to_numpy(), trips().km).valid
    assert not compare(trips().km.to_numpy() + 1, trips().km).valid


@pytest.mark.parametrize(
    ("change", "words"),
    [
        (lambda t: t.assign(id=t.id + 1), "result['id']"),
        (lambda t: t.assign(km=t.km * 1.01), "result['km']"),
        (lambda t: t.assign(city=t.city.fillna("Rome")), "result['city'][1] is Rome"),
        (lambda t: t.assign(kind=t.kind.fillna("a")), "result['kind'][2]"),
        (lambda t: t.assign(seats=t.seats.replace(40_000, 40_001)), "result['seats'][3]"),
        (lambda t: t.assign(start=t.start + pd.Timedelta("1s")), "result['start']"),
        (lambda t: t.assign(stops=[[1.0], [], [2.0, 3.5], [4.0]]), "result['stops'][2][1]"),
        (lambda t: t.rename(columns={"km": "miles"}), "has the columns"),
        (lambda t: t.rename(index={"x": "q"}), "result['trip'][1] is q"),
        (lambda t: t.iloc[1:], "has shape"),
    ],
)
def test_a_fault_in_a_table_is_named(change, words):
    assert words in compare(change(trips()), trips()).difference


def test_large_integers_beside_a_gap_are_exact_and_a_name_may_be_a_number():
    ids = pd.DataFrame({2020: pd.array([2**60, None], "Int64")})
    assert compare(ids.rename(columns=str), ids).valid
    assert not compare(ids + 1, ids).valid


def test_a_structured_array_is_compared_by_its_fields_and_not_its_padding():
    kind = np.dtype([("flag", "u1"), ("mass", "f8")], align=True)
    got, reference = np.full(32, 7, np.uint8).view(kind), np.zeros(2, kind)
    got["flag"], got["mass"], reference["mass"] = 0, 1 + 1e-15, 1
    assert compare(got, reference).valid
    got["mass"][1] = 1.001
    assert compare(got, reference).difference.startswith("result['mass'][1]")
