"""Libraries that need a card, and a card that is busy or full, through stand-ins."""

import fcntl
import textwrap

import pytest


def install(bench, module, text):
    (bench.folder / f"{module}.py").write_text(textwrap.dedent(text))


def logged(bench):
    return (bench.folder / "log").read_text().split()


CUPY = """
    from types import SimpleNamespace as Names
    class ndarray: ...
    cuda = Names(runtime=Names(deviceSynchronize=lambda: None, getDevice=lambda: 0,
                               getDeviceProperties=lambda index: {"name": b"Card"}))
"""


def test_a_cudf_column_is_downloaded_on_the_clock(bench):
    install(bench, "cupy", CUPY)
    install(
        bench,
        "cudf",
        """
        import time, cupy
        class Series:
            def __init__(self, values): self.values = values
            def __array__(self, *_, **__): raise TypeError("no implicit conversion")
            def to_pandas(self):
                time.sleep(0.02)
                return self.values
        """,
    )
    bench.write_beside_reference("""
        @gpubench.gpu
        def column(x):
            import cudf
            return cudf.Series(2 * x)
        """)
    bench.measure()
    assert min(bench.times("column")) >= 20
    assert bench.values("Device", Variant="column", IsValid="True") == {"Card"}


@pytest.mark.parametrize(("base", "module"), [("object", "pandas"), ("np.ndarray", "numpy")])
def test_a_proxy_of_cudf_pandas_is_downloaded_on_the_clock(bench, base, module):
    install(
        bench,
        "cudf",
        f"""
        import time, numpy as np
        class _FastSlowProxy:
            @property
            def _fsproxy_slow(self):
                time.sleep(0.02)
                return self.wrapped
        class Proxy(_FastSlowProxy, {base}):
            __module__ = "{module}"
            def __new__(cls, values):
                self = {base}.__new__(cls, *([] if {base} is object else [0]))
                self.wrapped = values
                return self
            def to_numpy(self): return self.wrapped
        """,
    )
    bench.write_beside_reference("""
        @gpubench.gpu
        def proxied(x):
            import cudf
            return cudf.Proxy(2 * x)
        """)
    bench.measure()
    assert min(bench.times("proxied")) >= 20


def test_a_tensor_that_numpy_refuses_is_copied_once_and_every_cache_is_emptied(bench):
    install(
        bench,
        "torch",
        """
        from types import SimpleNamespace as Names
        def log(word): open("log", "a").write(word + " ")
        def back_end(name):
            return Names(is_initialized=lambda: True, synchronize=lambda *_: None,
                         get_device_name=lambda _: "Card", empty_cache=lambda: log(name))
        cuda, xpu = back_end("cuda"), back_end("xpu")
        class Tensor:
            def __init__(self, place): self.device = Names(type=place)
            def detach(self): return self
            def cpu(self):
                if self.device.type != "cpu": log("copy")
                return Tensor("cpu")
            def numpy(self, force):
                self.cpu()
                raise TypeError("Got unsupported ScalarType BFloat16")
        """,
    )
    bench.write_beside_reference("""
        def check(*_): return True

        @gpubench.gpu
        def narrow(x):
            import torch
            torch.log("call")
            return torch.Tensor("xpu")
        """)
    bench.measure()
    words = logged(bench)
    assert words.count("copy") == words.count("call") > 0
    assert words[-2:] == ["cuda", "xpu"]


@pytest.mark.parametrize(
    ("name", "text", "kind"),
    [
        ("RuntimeError", "Failed to allocate 8000000000 bytes on device cuda:0", "memory"),
        ("ResourceExhaustedError", "OOM when allocating tensor with shape[9]", "memory"),
        ("InternalError", "Failed copying input tensor: Dst tensor is not initialized.", "memory"),
        ("RuntimeError", "HIP error: out of memory", "memory"),
        ("CUDARuntimeError", "hipErrorOutOfMemory: out of memory", "memory"),
        ("MemoryError", "std::bad_alloc: CUDA error: cudaErrorNoDevice", "unavailable"),
        ("MemoryError", "std::bad_alloc: CUDA error: cudaErrorDevicesUnavailable", "failed"),
        ("RuntimeError", "CUDA out of memory. Tried to allocate 2.00 GiB", "memory"),
        ("RuntimeError", "HIP error: invalid device function", "failed"),
    ],
)
def test_an_error_is_a_skip_or_a_failure_by_its_cause(bench, name, text, kind):
    bench.write_beside_reference(f"""
        @gpubench.gpu
        def raises(x):
            raise type({name!r}, (Exception,), {{}})({text!r})
        """)
    bench.measure(status=1 if kind == "failed" else 0)
    assert bench.values("Kind", "skipped.csv") == {kind}


# The card is a lock, which a process holds until it ends.
TAKING_THE_CARD = """
import fcntl, functools

@functools.cache
def context():
    card = open("card", "w")
    try:
        fcntl.flock(card, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except OSError:
        open("log", "a").write("refused ")
        raise RuntimeError({refusal!r})
    return card

def on_card(x):
    context()
    assert os.environ["TF_FORCE_GPU_ALLOW_GROWTH"] == "true"
    return 2 * x

gpubench.gpu(on_card, name="first", device="A card")
gpubench.gpu(on_card, name="second", device="A card")
"""
BUSY = "CUDA error: CUDA-capable device(s) is/are busy or unavailable"


@pytest.mark.parametrize("refusal", [BUSY, "CUDA error: out of memory"])
def test_variants_take_turns_on_a_card_that_holds_one_process(bench, refusal):
    bench.write_beside_reference(TAKING_THE_CARD.format(refusal=refusal))
    assert "uses up --budget" in bench.run("--workload mine.py --sizes 10,20 --runs 2")
    for size in ("10", "20"):
        valid = bench.values("Variant", InputSize=size, IsValid="True")
        assert valid == {"reference", "first", "second"}
    assert bench.rows("skipped.csv") == []
    assert "refused" in logged(bench)


def test_a_card_that_someone_else_holds_is_a_failure_that_resuming_mends(bench):
    bench.write_beside_reference(TAKING_THE_CARD.format(refusal=BUSY))
    with open(bench.folder / "card", "w") as card:
        fcntl.flock(card, fcntl.LOCK_EX)
        assert "the GPU is busy" in bench.measure("--require-gpu", status=1)
    assert bench.values("Variant", "skipped.csv", Kind="failed") == {"first", "second"}
    bench.run("--resume")
    assert bench.values("Variant", IsValid="True") == {"reference", "first", "second"}


def test_gpu_variants_that_gave_no_time_on_the_card_are_still_named_at_home(bench):
    bench.write_beside_reference("""
        gpubench.gpu(lambda x: 2 * x, name="works", device="card")
        gpubench.gpu(lambda x: 3 * x, name="wrong", device="card")

        @gpubench.gpu
        def missing(x):
            import no_such_package
        """)
    bench.measure("--machine rented --results-dir rented", status=1)
    for flags in ("--workload mine.py", "--recalc"):
        said = bench.run(f"{flags} --gpu-results rented")
        assert "may be left out: missing (no result at size 1000) and wrong (no result" in said
        assert len(bench.rows("skipped.csv", Machine="rented")) == 2
    bench.run("--verify")
