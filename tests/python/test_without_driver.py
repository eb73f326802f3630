"""Our calls into the real CuPy and Numba. Only what would reach the driver is replaced."""

import inspect
import runpy
from unittest.mock import Mock

import pytest
from conftest import ROOT

from gpubench._devices import device_wait, free_device_pools
from gpubench._frameworks import Device, device_of, is_on_host


@pytest.fixture
def cupy(monkeypatch):
    import cupy

    monkeypatch.setattr(cupy.cuda.runtime, "getDevice", lambda: 0)
    monkeypatch.setattr(
        cupy.cuda.runtime, "getDeviceProperties", lambda index: {"name": f"Card {index}".encode()}
    )
    return cupy


@pytest.mark.needs("cupy")
def test_the_elementwise_example_makes_a_fused_kernel(cupy):
    fused = runpy.run_path(ROOT / "examples/workloads/elementwise.py")["cupy_gelu"]()
    assert isinstance(fused, cupy._core.fusion.Fusion)
    assert fused.name == "gelu"


@pytest.mark.needs("cupy")
def test_dense_and_sparse_arrays_name_their_card(cupy):
    import cupyx.scipy.sparse

    memory = cupy.cuda.UnownedMemory(4096, 32, None, device_id=1)
    dense = cupy.ndarray(4, "float64", cupy.cuda.MemoryPointer(memory, 0))
    sparse = object.__new__(cupyx.scipy.sparse.csr_matrix)
    assert device_of(dense) == Device("gpu", "Card 1")
    assert device_of((sparse, dense)) == Device("gpu", "Card 0")
    assert not is_on_host(dense)
    assert not is_on_host(sparse)
    assert "stream" in inspect.signature(sparse.get).parameters


@pytest.mark.needs("cupy")
def test_cupys_streams_are_waited_for_and_its_pools_are_freed(cupy, monkeypatch):
    pool = Mock(spec=cupy.get_default_memory_pool())
    pinned_pool = Mock(spec=cupy.get_default_pinned_memory_pool())
    plans = Mock(spec=cupy.fft._cache.PlanCache)
    synchronize = Mock()
    monkeypatch.setattr(cupy, "get_default_memory_pool", lambda: pool)
    monkeypatch.setattr(cupy, "get_default_pinned_memory_pool", lambda: pinned_pool)
    monkeypatch.setattr(cupy.fft.config, "get_plan_cache", lambda: plans)
    monkeypatch.setattr(cupy.cuda.runtime, "deviceSynchronize", synchronize)
    assert device_wait(on_gpu=True) is synchronize
    free_device_pools()
    pool.free_all_blocks.assert_called_once()
    pinned_pool.free_all_blocks.assert_called_once()
    plans.clear.assert_called_once()


@pytest.mark.needs("numba")
def test_numbas_pending_frees_are_carried_out(monkeypatch):
    from numba import cuda
    from numba.cuda.cudadrv import driver

    monkeypatch.setattr(driver, "_logger", Mock(), raising=False)  # Made as the driver starts.
    context = driver.Context(device=None, handle=None)
    monkeypatch.setattr(cuda, "current_context", lambda: context)
    freed = []
    context.memory_manager.deallocations.memory_capacity = 1 << 30
    context.memory_manager.deallocations.add_item(freed.append, "array", 8)
    context.deallocations.add_item(freed.append, "stream")
    assert freed == []
    free_device_pools()
    assert sorted(freed) == ["array", "stream"]
