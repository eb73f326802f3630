#include "kernels/cuda/handles.hpp"

#include <string>

namespace gpubench::gpu {

void CudaDeleter::operator()(cudaStream_t stream) const {
  clean_up_on(device, [stream] {
    ignore(cudaStreamSynchronize(stream));
    return cudaStreamDestroy(stream);
  });
}

void CudaDeleter::operator()(cudaEvent_t event) const {
  clean_up_on(device, [event] { return cudaEventDestroy(event); });
}

void CudaDeleter::operator()(void* memory) const {
  clean_up_on(device, [&] { return host_memory ? cudaFreeHost(memory) : cudaFree(memory); });
}

CudaStream::CudaStream(int device) {
  const DeviceScope scope(device);
  cudaStream_t stream = nullptr;
  check(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking), "creating a stream");
  own(stream, {device});
}

void CudaStream::copy(void* to, const void* from, std::size_t bytes, cudaMemcpyKind kind) const {
  const DeviceScope scope(device());
  check(cudaMemcpyAsync(to, from, bytes, kind, get()), "a copy");
}

void CudaStream::wait_for(const CudaEvent& event) const {
  const DeviceScope scope(device());
  check(cudaStreamWaitEvent(get(), event.get(), 0), "queueing a wait");
}

void CudaStream::synchronize() const {
  const DeviceScope scope(device());
  check(cudaStreamSynchronize(get()), "queued work");
}

CudaEvent::CudaEvent(int device, unsigned flags) {
  const DeviceScope scope(device);
  cudaEvent_t event = nullptr;
  check(cudaEventCreateWithFlags(&event, flags), "creating an event");
  own(event, {device});
}

void CudaEvent::record(const CudaStream& stream) const {
  const DeviceScope scope(device());
  check(cudaEventRecord(get(), stream.get()), "recording an event");
}

void CudaEvent::synchronize() const {
  const DeviceScope scope(device());
  check(cudaEventSynchronize(get()), "queued work");
}

double CudaEvent::ms_since(const CudaEvent& earlier) const {
  const DeviceScope scope(device());
  synchronize();
  float ms = 0;
  check(cudaEventElapsedTime(&ms, earlier.get(), get()), "timing two events");
  return ms;
}

DeviceMemory::DeviceMemory(int device, std::size_t bytes) {
  const DeviceScope scope(device);
  void* memory = nullptr;
  if (const cudaError_t status = cudaMalloc(&memory, bytes); status != cudaSuccess) {
    std::size_t available = 0;
    std::size_t total = 0;
    ignore(cudaMemGetInfo(&available, &total));
    check(status, "allocating " + std::to_string(bytes) + " bytes, with " +
                      std::to_string(available) + " available,");
  }
  own(memory, {device});
}

PinnedMemory::PinnedMemory(int device, std::size_t bytes) {
  const DeviceScope scope(device);
  void* memory = nullptr;
  check(cudaHostAlloc(&memory, bytes, cudaHostAllocPortable),
        "allocating " + std::to_string(bytes) + " bytes of pinned host memory");
  own(memory, {.device = device, .host_memory = true});
}

}  // namespace gpubench::gpu
