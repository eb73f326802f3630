"""The real array libraries, on the CPU. A test is skipped without its library."""

import json

import pytest
from conftest import ROOT

needs = pytest.mark.needs


@needs("jax")
def test_jax_is_charged_for_work_that_ends_after_its_call_and_compiles_off_the_record(bench):
    bench.write_beside_reference("""
        import functools

        @functools.cache
        def compiled():
            import jax
            jax.config.update("jax_enable_x64", True)

            def slow(x):
                time.sleep(0.05)
                return 2 * np.asarray(x)

            @jax.jit
            def function(x):
                open("traces", "a").write("x")
                time.sleep(1)
                return jax.pure_callback(slow, jax.ShapeDtypeStruct(x.shape, x.dtype), x)
            return function

        @gpubench.gpu
        def later(x):
            return compiled()(x)
        """)
    said = bench.measure()
    assert min(bench.times("later")) >= 50
    assert (bench.folder / "traces").read_text() == "x"
    notes = json.loads((bench.folder / "results/run.json").read_text())["runs"][0]["case_notes"]
    assert next(note for note in notes if note["variant"] == "later")["cold_ms"] >= 1000
    assert bench.values("DeviceType") == {"cpu"}
    assert "JAX ran it on the CPU" in said


@needs("jax")
def test_jaxs_silent_float32_is_invalid(bench):
    bench.write_beside_reference("""
        @gpubench.gpu
        def with_jax(x):
            import jax.numpy as jnp
            return 2 * jnp.asarray(x)
        """)
    assert "jax_enable_x64" in bench.measure(status=1)


@needs("pyopencl")
def test_pyopencl_is_charged_for_work_that_ends_after_its_call(bench, monkeypatch):
    monkeypatch.setenv("OCL_ICD_VENDORS", "/etc/OpenCL/vendors/pocl.icd")
    bench.write_beside_reference("""
        import functools, threading

        @functools.cache
        def queue():
            import pyopencl as cl
            return cl.CommandQueue(cl.create_some_context(interactive=False))

        @gpubench.gpu
        def later(x):
            import pyopencl as cl, pyopencl.array
            on_device = cl.array.to_device(queue(), x)
            gate = cl.UserEvent(queue().context)
            cl.enqueue_barrier(queue(), wait_for=[gate])
            threading.Timer(0.05, gate.set_status, [cl.command_execution_status.COMPLETE]).start()
            return 2 * on_device
        """)
    bench.measure()
    assert min(bench.times("later")) >= 50
    assert bench.values("DeviceType") == {"cpu"}


@needs("pyopencl")
@pytest.mark.parametrize("side", ["cpu", "gpu"])
@pytest.mark.parametrize(
    "download",
    [
        "on_device.get_async()",
        "cl.enqueue_map_buffer(queue(), on_device.data, cl.map_flags.READ, 0, x.shape, x.dtype,"
        " is_blocking=False)",
    ],
)
def test_a_pyopencl_download_that_was_only_started_is_waited_for(
    bench, monkeypatch, side, download
):
    monkeypatch.setenv("OCL_ICD_VENDORS", "/etc/OpenCL/vendors/pocl.icd")
    bench.write_beside_reference(f"""
        import functools, threading
        kept = []

        @functools.cache
        def queue():
            import pyopencl as cl
            return cl.CommandQueue(cl.create_some_context(interactive=False))

        @gpubench.{side}
        def unwaited(x):
            import pyopencl as cl, pyopencl.array
            on_device = cl.array.to_device(cl.CommandQueue(queue().context), 2 * x)
            on_device = on_device.with_queue(queue())
            gate = cl.UserEvent(queue().context)
            cl.enqueue_barrier(queue(), wait_for=[gate])
            threading.Timer(0.05, gate.set_status, [cl.command_execution_status.COMPLETE]).start()
            result, event = {download}
            kept.append((on_device, result, event))
            return result
        """)
    bench.measure()
    assert min(bench.times("unwaited")) >= 45


@needs("pyopencl")
def test_a_pyopencl_kernel_that_writes_into_host_memory_is_waited_for(bench, monkeypatch):
    monkeypatch.setenv("OCL_ICD_VENDORS", "/etc/OpenCL/vendors/pocl.icd")
    bench.write_beside_reference("""
        import functools, threading

        @functools.cache
        def prepared():
            import pyopencl as cl
            queue = cl.CommandQueue(cl.create_some_context(interactive=False))
            source = "kernel void twice(global double* x) { x[get_global_id(0)] *= 2; }"
            return queue, cl.Program(queue.context, source).build().twice, []

        @gpubench.gpu
        def unwaited(x):
            import pyopencl as cl
            queue, twice, kept = prepared()
            result = x.copy()
            kept.append(cl.Buffer(queue.context, cl.mem_flags.USE_HOST_PTR, hostbuf=result))
            gate = cl.UserEvent(queue.context)
            twice(queue, x.shape, None, kept[-1], wait_for=[gate])
            threading.Timer(0.05, gate.set_status, [cl.command_execution_status.COMPLETE]).start()
            return result
        """)
    bench.measure()
    assert min(bench.times("unwaited")) >= 45


@needs("warp")
def test_a_warp_array_is_read_and_shows_its_side(bench):
    bench.write_beside_reference("""
        @gpubench.gpu
        def with_warp(x):
            import warp
            warp.config.kernel_cache_dir = os.path.abspath("warp-cache")
            return gpubench.uploaded(warp.array(2 * x, dtype=warp.float64))

        @gpubench.gpu
        def too_large(x):
            import warp
            warp.config.kernel_cache_dir = os.path.abspath("warp-cache")
            return warp.empty((1 << 30, 1 << 20), dtype=warp.uint8)

        def on_card(device, x):
            import warp
            warp.config.kernel_cache_dir = os.path.abspath("warp-cache")
            return warp.array(2 * x, device=device)

        gpubench.gpu(lambda x: on_card("cuda", x), name="any_card")
        gpubench.gpu(lambda x: on_card("cuda:0", x), name="first_card")
        """)
    assert "Warp ran it on the CPU" in bench.measure()
    assert bench.values("DeviceType", Variant="with_warp", IsValid="True") == {"cpu"}
    assert bench.values("Kind", "skipped.csv", Variant="too_large") == {"memory"}
    assert bench.values("Variant", "skipped.csv", Kind="unavailable") == {"any_card", "first_card"}


@needs("numba")
def test_numba_compiles_once_and_its_cuda_is_skipped(bench):
    bench.write_beside_reference("""
        import numba

        @gpubench.cpu
        @numba.njit
        def compiled(x):
            return 2 * x

        @gpubench.gpu
        def on_card(x):
            from numba import cuda
            return cuda.to_device(2 * x)
        """)
    bench.measure()
    assert bench.values("IsValid", Variant="compiled") == {"True"}
    assert bench.values("Kind", "skipped.csv", Variant="on_card") == {"unavailable"}


@needs("cupy")
def test_cupy_with_no_driver_is_skipped(bench):
    bench.write_beside_reference("""
        @gpubench.gpu
        def with_cupy(x):
            import cupy as cp
            return 2 * cp.asarray(x)
        """)
    assert "No GPU ran: no usable GPU" in bench.measure()


@needs("torch")
def test_pytorch_results_are_read_and_its_cuda_is_skipped(bench):
    bench.write_beside_reference("""
        import torch

        @gpubench.gpu
        def on_host(x):
            return 2 * torch.from_numpy(x).requires_grad_()

        @gpubench.gpu
        def on_card(x):
            return 2 * torch.from_numpy(x).cuda()
        """)
    bench.measure()
    assert bench.values("DeviceType", Variant="on_host", IsValid="True") == {"cpu"}
    assert bench.values("Kind", "skipped.csv", Variant="on_card") == {"unavailable"}


@needs("jax")
@pytest.mark.parametrize("name", sorted(f.name for f in (ROOT / "examples/workloads").glob("*.py")))
def test_every_example_is_valid(bench, name):
    (bench.folder / name).write_bytes((ROOT / "examples/workloads" / name).read_bytes())
    sizes = "1,70" if name == "inference.py" else "16,70000"  # A batch of whole sequences.
    bench.run(f"--workload {name} --sizes {sizes} --runs 1 --warmup 0")
    assert bench.values("IsValid") == {"True"}
    assert {"jax", "jax_bf16", "polars"} & bench.values("Variant")
    assert bench.values("Kind", "skipped.csv") <= {"unavailable"}
