#include "cpu/library/openblas_buffers.hpp"

#include <sched.h>
#include <unistd.h>

#include <algorithm>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <string>
#include <string_view>
#include <vector>

#include "cpu/host/memory.hpp"
#include "cpu/host/process_limits.hpp"

namespace gpubench::cpu::library {
namespace {

// OpenBLAS's BUFFER_SIZE, which it does not export, and a margin for its alignment.
#ifdef __aarch64__
constexpr std::uint64_t buffer_bytes = 33 << 20;
#else
constexpr std::uint64_t buffer_bytes = 129 << 20;
#endif

std::string mebibytes(std::uint64_t bytes) { return std::to_string(bytes >> 20) + " MiB"; }

/// The number after `key` in `text`, or 0.
int number_after(std::string_view key, const char* text) {
  const char* const found = std::strstr(text, std::string(key).c_str());
  return found == nullptr ? 0 : static_cast<int>(std::strtol(found + key.size(), nullptr, 10));
}

/// The threads that OpenBLAS prepares for as it loads; 0 when it is not the BLAS.
int threads_at_load(char** environment) {
  const auto config = Symbols().find<const char*()>("openblas_get_config");
  // FlexiBLAS has not chosen its back end yet, and mostly takes OpenBLAS.
  if (config == nullptr && !Symbols().has("flexiblas_current_backend")) {
    return 0;
  }
  cpu_set_t mask;
  int threads = sched_getaffinity(0, sizeof mask, &mask) == 0 ? CPU_COUNT(&mask) : CPU_SETSIZE;
  if (config != nullptr) {
    threads = std::clamp(number_after("MAX_THREADS=", config()), 1, threads);
  }
  constexpr std::string_view variable = "OMP_NUM_THREADS=";
  for (; *environment != nullptr; ++environment) {
    if (std::string_view(*environment).starts_with(variable)) {
      const int asked = number_after(variable, *environment);
      threads = asked > 0 ? std::min(threads, asked) : threads;
    }
  }
  return threads;
}

void refuse_to_start_without_room(int /*argc*/, char** /*argv*/, char** environment) {
  const std::optional<std::uint64_t> left = host::address_space_left();
  const int threads = left ? threads_at_load(environment) : 0;
  // The pthread build starts its threads at once too.
  constexpr std::uint64_t stack_bytes = 8 << 20;
  const std::uint64_t needed = threads * (buffer_bytes + stack_bytes);
  if (threads == 0 || needed <= *left) {
    return;
  }
  const std::string message =
      "gpubench: OpenBLAS needs " + mebibytes(needed) + " of address space to load, and " +
      host::address_space_limit() + " leaves " + mebibytes(*left) + "; raise the limit" +
      (threads > 1 && needed / threads <= *left ? ", or set OMP_NUM_THREADS=1\n" : "\n");
  std::fputs(message.c_str(), stderr);
  _exit(2);
}

[[gnu::used, gnu::section(".preinit_array")]] constexpr auto before_libraries =
    &refuse_to_start_without_room;

}  // namespace

OpenBlasBuffers::OpenBlasBuffers(Symbols library)
    : library_(library), mapped_(library.find<int()>("openblas_get_num_threads")()) {
  // The OpenMP build has a buffer for each thread by now; in the others the caller has none.
  mapped_ -= library.find<int()>("openblas_get_parallel")() == 2 ? 0 : 1;
}

void OpenBlasBuffers::reserve(int threads, int calls) {
  const std::scoped_lock lock(mutex_);
  const int missing = threads + calls - mapped_;
  if (missing <= 0) {
    return;
  }
  // The other calls may hold their buffers already, so that taking `calls` below maps more.
  const std::uint64_t needed = (missing + calls - 1) * buffer_bytes;
  if (const std::uint64_t left = host::address_space_for_data().value_or(needed); needed > left) {
    throw host::LimitReached("OpenBLAS needs " + mebibytes(needed) +
                             " more address space for its buffers, and " +
                             host::address_space_limit() + " leaves " + mebibytes(left));
  }
  library_.find<void(int)>("openblas_set_num_threads")(threads);
  const auto take = library_.find<void*(int)>("blas_memory_alloc");
  const auto give_back = library_.find<void(void*)>("blas_memory_free");
  if (take == nullptr || give_back == nullptr) {
    return;  // The buffers cannot be mapped ahead, so the next call checks the limit again.
  }
  std::vector<void*> buffers(calls);
  std::ranges::generate(buffers, [&] { return take(0); });
  std::ranges::for_each(buffers, give_back);  // They stay mapped.
  mapped_ = threads + calls;
}

}  // namespace gpubench::cpu::library
