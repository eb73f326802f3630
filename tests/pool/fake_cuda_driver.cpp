#include "tests/pool/fake_cuda_driver.hpp"

#include <cstddef>
#include <cstdio>

namespace fake_cuda {

Driver& driver() {
  static Driver instance;
  return instance;
}

int& current_device() {
  thread_local int device = -1;
  return device;
}

}  // namespace fake_cuda

using fake_cuda::current_device;
using fake_cuda::driver;

namespace {

constexpr int invalid_context = 201;

std::size_t bytes_of(int device) { return std::size_t{1000} * (device + 1); }

}  // namespace

// NOLINTBEGIN(readability-identifier-naming)
extern "C" {

int cuInit(unsigned /*flags*/) { return driver().init_status; }

int cuGetErrorString(int /*status*/, const char** text) {
  *text = "a scripted fault";
  return 0;
}

int cuDeviceGetCount(int* count) {
  *count = static_cast<int>(driver().context_references.size());
  return 0;
}

int cuDeviceGet(int* device, int ordinal) {
  *device = ordinal;
  return 0;
}

int cuDeviceGetName(char* name, int room, int device) {
  std::snprintf(name, room, "Fake GPU %d", device);
  return 0;
}

int cuDeviceTotalMem_v2(std::size_t* bytes, int device) {
  *bytes = bytes_of(device);
  return 0;
}

int cuDevicePrimaryCtxRetain(std::atomic<int>** context, int device) {
  *context = &driver().context_references.at(device);
  ++**context;
  return 0;
}

int cuDevicePrimaryCtxRelease_v2(int device) {
  --driver().context_references.at(device);
  return 0;
}

int cuCtxSetCurrent(std::atomic<int>* context) {
  current_device() = static_cast<int>(context - driver().context_references.data());
  return 0;
}

int cuMemGetInfo_v2(std::size_t* available, std::size_t* total) {
  *total = bytes_of(current_device());
  *available = *total - 100;
  return current_device() < 0 ? invalid_context : 0;
}

int cuStreamCreate(CUstream_st** stream, unsigned /*flags*/) {
  *stream = new CUstream_st{current_device()};
  ++driver().streams;
  return 0;
}

int cuStreamSynchronize(CUstream_st* stream) {
  ++stream->synchronised;
  return stream->device == current_device() ? driver().synchronise_status.load() : invalid_context;
}

int cuStreamDestroy_v2(CUstream_st* stream) {
  delete stream;
  --driver().streams;
  return 0;
}
}
// NOLINTEND(readability-identifier-naming)
