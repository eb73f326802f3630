"""A variant that compiles on every call is marked, and one that compiles once for a size is not."""

import pytest

needs = pytest.mark.needs

# Each defines `compiled()`, which makes a new function on each call.
JAX = """
def compiled():
    import jax
    jax.config.update("jax_enable_x64", True)
    return jax.jit(lambda x: 2 * x)
"""
NUMBA = """
def compiled():
    import numba

    @numba.njit
    def twice(x):
        for i in range(x.size):
            x[i] *= 2
    return twice
"""
PYOPENCL = """
@functools.cache
def context():
    import pyopencl
    return pyopencl.create_some_context(interactive=False)

def compiled():
    import pyopencl
    pyopencl.Program(context(), "kernel void nothing() {}").build()
    return lambda x: 2 * x
"""
# With no driver, CuPy's compiler is reached and then fails.
CUPY = """
def compiled():
    import contextlib, cupy
    with contextlib.suppress(RuntimeError):
        cupy.cuda.compiler._compile_module_with_cache("")
    return lambda x: 2 * x
"""


@pytest.mark.parametrize(
    "library",
    [
        pytest.param(JAX, marks=needs("jax"), id="jax"),
        pytest.param(NUMBA, marks=needs("numba"), id="numba"),
        pytest.param(PYOPENCL, marks=needs("pyopencl"), id="pyopencl"),
        pytest.param(CUPY, marks=needs("cupy"), id="cupy"),
    ],
)
def test_compiling_in_every_call_is_recorded(bench, monkeypatch, library):
    monkeypatch.setenv("OCL_ICD_VENDORS", "/etc/OpenCL/vendors/pocl.icd")
    bench.write_beside_reference(f"""
import functools
{library}
kept = functools.cache(compiled)
gpubench.gpu(lambda x: compiled()(x), name="always")
gpubench.gpu(lambda x: kept()(x), name="once")
""")
    bench.run("--workload mine.py --sizes 100,200 --runs 2 --warmup 0")
    notes = bench.stored_run()["case_notes"]
    assert {"always", "once"} <= bench.values("Variant", IsValid="True")
    marked = {(note["variant"], note["size"]) for note in notes if note["compiles_each_call"]}
    assert marked == {("always", 100), ("always", 200)}
