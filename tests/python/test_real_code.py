"""Code as its users write it is valid, and an error planted in it is caught."""

import numpy as np
import pytest
import scipy.fft

from gpubench._validation import compare

needs = pytest.mark.needs


def assert_only_the_planted_error_is_invalid(bench, text, size=5000):
    bench.write(text)
    bench.run(f"--workload mine.py --sizes {size} --runs 2 --warmup 1", 1)
    assert not (bench.folder / "results/skipped.csv").exists() or not bench.rows("skipped.csv")
    assert bench.values("Variant", IsValid="False") == {"planted"}
    assert len(bench.values("Variant", IsValid="True")) >= 2
    assert bench.values("Validated") == {"True"}


SALES = """
    def sales(n):
        random = np.random.default_rng(0)
        return {"shop": random.choice(["Oslo", "Lima", "Pune", "Kobe"], n),
                "day": random.integers(0, 7, n), "price": random.random(n, "float32")}
"""


def test_a_pandas_group_by(bench):
    text = """
    import pandas as pd
    def setup(n): return pd.DataFrame(sales(n))
    def canonical(table): return table.sort_index()

    def summary(table, middle="mean", **options):
        groups = table.groupby(["shop", "day"], **options)
        return groups.agg(price=("price", middle), count=("price", "size"))

    gpubench.cpu(summary)
    gpubench.cpu(lambda table: summary(table, sort=False), name="unsorted")
    gpubench.cpu(lambda table: summary(table.astype({"shop": "category"})), name="categories")
    gpubench.cpu(lambda table: summary(table, "median"), name="planted")
    """
    assert_only_the_planted_error_is_invalid(bench, SALES + text)


@needs("polars")
@needs("pyarrow")
def test_a_polars_group_by_beside_arrow_and_pandas(bench):
    text = """
    import polars as pl
    def setup(n): return pl.DataFrame(sales(n))

    def canonical(table):
        return pl.DataFrame(table).sort("shop", "day")

    @gpubench.cpu
    def eager(table): return table.group_by("shop", "day").agg(price_mean=pl.col("price").mean())

    @gpubench.cpu
    def lazy(table): return eager(table.lazy()).collect()

    @gpubench.cpu
    def arrow(table):
        return table.to_arrow().group_by(["shop", "day"]).aggregate([("price", "mean")])

    @gpubench.cpu
    def with_pandas(table):
        groups = table.to_pandas().groupby(["shop", "day"], as_index=False)
        return groups.agg(price_mean=("price", "mean"))

    @gpubench.cpu
    def planted(table): return eager(table.filter(pl.col("price") > 0.01))
    """
    assert_only_the_planted_error_is_invalid(bench, SALES + text)


@needs("polars")
@needs("pyarrow")
def test_the_tables_of_three_libraries_compare_with_one_another():
    import pandas as pd
    import polars as pl
    import pyarrow as pa

    columns = {"key": ["a", None], "count": [None, 50_000], "mean": [0.5, None], "is": [True, None]}
    tables = [pd.DataFrame(columns).convert_dtypes(), pl.DataFrame(columns), pa.table(columns)]
    for make in (pl.DataFrame, pa.table):
        nested = pl.DataFrame({"s": [{"mean": 0.5, "id": 2**60}, None]})
        assert compare(make({"s": [{"mean": 0.5 + 1e-15, "id": 2**60}, None]}), nested).valid
        assert not compare(make({"s": [{"mean": 0.5, "id": 2**60 + 1}, None]}), nested).valid
    for reference in tables:
        assert all(compare(table, reference).valid for table in tables)
        assert not compare(pl.DataFrame(columns | {"count": [None, 50_001]}), reference).valid
        assert not compare(pa.table(columns | {"key": ["a", "b"]}), reference).valid


@needs("sklearn")
def test_kmeans(bench):
    text = """
    from sklearn.cluster import KMeans
    from sklearn.datasets import make_blobs
    def setup(n): return make_blobs(n, 8, centers=5, random_state=0)[0].astype("float32")
    def canonical(model): return model.cluster_centers_[model.cluster_centers_[:, 0].argsort()]

    gpubench.cpu(lambda x: KMeans(5, n_init=8).fit(x), name="lloyd")
    gpubench.cpu(KMeans(5, n_init=8, algorithm="elkan").fit, name="elkan")
    gpubench.cpu(lambda x: KMeans(5, n_init=8).fit(x[::2]), name="planted")
    """
    assert_only_the_planted_error_is_invalid(bench, text)


@needs("sklearn")
def test_pca(bench):
    text = """
    from sklearn.decomposition import PCA
    def setup(n): return np.random.default_rng(0).standard_normal((n, 12)) * np.arange(1, 13) + 3
    def canonical(axes): return axes * np.sign(axes.sum(axis=1, keepdims=True))

    gpubench.cpu(lambda x: PCA(3).fit(x).components_, name="sklearn")
    gpubench.cpu(lambda x: np.linalg.svd(x - x.mean(0), False)[2][:3], name="svd")
    gpubench.cpu(lambda x: np.linalg.svd(x, False)[2][:3], name="planted")
    """
    assert_only_the_planted_error_is_invalid(bench, text)


def test_a_blur_of_bytes(bench):
    text = """
    from scipy import ndimage, signal
    absolute_tolerance = 1
    def setup(n): return np.random.default_rng(0).integers(0, 256, (n, n), "uint8")

    def boxed(image, edge):
        padded = np.pad(image.astype("float32"), 1, edge)
        return signal.fftconvolve(padded, np.full((3, 3), 1 / 9), "valid").astype("uint8")

    gpubench.cpu(lambda x: ndimage.uniform_filter(x * 1.0, 3).round().astype("uint8"), name="scipy")
    gpubench.cpu(lambda x: boxed(x, "symmetric"), name="fft")
    gpubench.cpu(lambda x: boxed(x, "constant"), name="planted")
    """
    assert_only_the_planted_error_is_invalid(bench, text, 200)


@needs("jax")
def test_jaxs_float32_fft_and_product_are_valid():
    import jax.numpy as jnp

    random = np.random.default_rng(0)
    x = random.random(1 << 24, dtype=np.float32)
    assert compare(np.asarray(jnp.fft.fft(x)), scipy.fft.fft(x)).valid
    a, b = random.standard_normal((2, 512, 512), dtype=np.float32)
    assert compare(np.asarray(jnp.matmul(a, b)), a @ b).valid


@needs("jax")
def test_a_polynomial_with_much_cancellation_in_jax(bench):
    """As an equation of state has: terms of 10^6 and more, whose sum is near 1."""
    text = """
    import jax
    jax.config.update("jax_enable_x64", True)
    TERMS = np.polynomial.Chebyshev.basis(18).convert(kind=np.polynomial.Polynomial).coef
    def setup(n): return np.random.default_rng(0).random(n)
    def value(x): return sum(term * x**power for power, term in enumerate(TERMS))

    compiled = jax.jit(value)
    gpubench.cpu(value)
    gpubench.cpu(lambda x: compiled(x), name="with_jax")
    gpubench.cpu(lambda x: compiled(x).astype("float32").astype(float), name="planted")
    """
    assert_only_the_planted_error_is_invalid(bench, text)


@needs("jax")
def test_jaxs_arrays_show_that_they_are_remembered_and_on_the_cpu(bench):
    text = """
    import jax.numpy as jnp
    kept = {}
    def setup(n): return np.random.default_rng(0).random(n, "float32")
    gpubench.cpu(lambda x: np.sort(x), name="reference")
    gpubench.gpu(lambda x: jnp.sort(x), name="works", device="A card that JAX did not use")
    gpubench.cpu(lambda x: kept.setdefault(x.size, jnp.sort(x)), name="planted")
    """
    assert_only_the_planted_error_is_invalid(bench, text)
    assert bench.values("DeviceType") == {"cpu"}


@needs("torch")
@pytest.mark.parametrize("view", ["[:]", ".detach()", ".numpy()"])
def test_tensors_are_widened_and_found_remembered(bench, view):
    text = f"""
    import torch
    kept = {{}}
    def setup(n): return torch.full((n,), 0.1)
    def running(x): return x.double().cumsum(0).float()
    gpubench.cpu(lambda x: torch.from_numpy(x.numpy().cumsum()), name="drifts")
    gpubench.cpu(lambda x: kept.setdefault(0, torch.empty_like(x)).copy_(running(x)), name="buffer")
    gpubench.cpu(lambda x: kept.setdefault(0, running(x)){view}, name="planted")
    """
    assert_only_the_planted_error_is_invalid(bench, text, 1 << 20)
