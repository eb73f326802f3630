#include "cpu/host/process_limits.hpp"

#include <pthread.h>
#include <sched.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <algorithm>
#include <cctype>
#include <cstdio>
#include <cstdlib>
#include <mutex>
#include <string_view>
#include <vector>

namespace gpubench::host {
namespace {

struct AddressLimit {
  char ulimit_flag;
  std::uint64_t bytes;
  std::uint64_t left;
};

rlim_t soft_limit(int resource) {
  rlimit limit{};
  return getrlimit(resource, &limit) == 0 ? limit.rlim_cur : RLIM_INFINITY;
}

std::optional<AddressLimit> tightest_address_limit() {
  const rlim_t all = soft_limit(RLIMIT_AS);
  const rlim_t data = soft_limit(RLIMIT_DATA);
  if (all == RLIM_INFINITY && data == RLIM_INFINITY) {
    return std::nullopt;
  }
  unsigned long all_pages = 0;
  unsigned long data_pages = 0;
  if (std::FILE* const file = std::fopen("/proc/self/statm", "re")) {
    [[maybe_unused]] const int read =
        // NOLINTNEXTLINE(bugprone-unchecked-string-to-number-conversion): the kernel wrote them.
        std::fscanf(file, "%lu %*u %*u %*u %*u %lu", &all_pages, &data_pages);
    std::fclose(file);
  }
  const auto limit = [](char flag, std::uint64_t bytes, std::uint64_t used_pages) {
    const std::uint64_t used = used_pages * sysconf(_SC_PAGESIZE);
    return AddressLimit{flag, bytes, bytes - std::min(bytes, used)};
  };
  return std::ranges::min(limit('v', all, all_pages), limit('d', data, data_pages), {},
                          &AddressLimit::left);
}

/// OMP_STACKSIZE's form: a number, then B, K, M or G; K when there is none. 0 if it is not that.
std::size_t parse_stack_size(const char* text) {
  char* unit = nullptr;
  const std::size_t number = std::strtoul(text, &unit, 10);
  while (*unit == ' ') {
    ++unit;
  }
  const std::size_t power =
      std::string_view("BKMG").find(*unit == '\0' ? 'K' : static_cast<char>(std::toupper(*unit)));
  return power == std::string_view::npos ? 0 : number << (10 * power);
}

struct TrialThread {
  std::mutex* gate = nullptr;
  pthread_t handle{};
  long kernel_id = 0;
};

void* wait_at_gate(void* argument) {
  auto& self = *static_cast<TrialThread*>(argument);
  self.kernel_id = syscall(SYS_gettid);
  const std::scoped_lock passed(*self.gate);
  return nullptr;
}

}  // namespace

std::optional<std::uint64_t> address_space_left() {
  const std::optional<AddressLimit> limit = tightest_address_limit();
  return limit ? std::optional(limit->left) : std::nullopt;
}

std::string address_space_limit() {
  const std::optional<AddressLimit> limit = tightest_address_limit();
  return limit ? std::string("ulimit -") + limit->ulimit_flag + " " +
                     std::to_string(limit->bytes >> 10)
               : "";
}

std::string under_address_space_limit() {
  const std::string limit = address_space_limit();
  return limit.empty() ? "" : " under " + limit;
}

std::size_t openmp_stack_bytes() {
  for (const char* const name : {"OMP_STACKSIZE", "GOMP_STACKSIZE"}) {
    if (const char* const text = std::getenv(name); text != nullptr && parse_stack_size(text) > 0) {
      return parse_stack_size(text);
    }
  }
  pthread_attr_t defaults;
  pthread_attr_init(&defaults);
  std::size_t bytes = 0;
  pthread_attr_getstacksize(&defaults, &bytes);
  pthread_attr_destroy(&defaults);
  return bytes;
}

std::string limit_on_threads() {
  const std::size_t stack_bytes = openmp_stack_bytes();
  if (const auto left = address_space_left(); left && *left < 2 * stack_bytes) {
    return address_space_limit() + ", with " + std::to_string(stack_bytes >> 10) +
           " KiB of stack a thread";
  }
  const rlim_t processes = soft_limit(RLIMIT_NPROC);
  return (processes == RLIM_INFINITY ? "" : "ulimit -u " + std::to_string(processes) + ", or ") +
         "the container's or system's limit on threads";
}

ThreadRoom try_threads(int wanted) {
  const std::size_t stack_bytes = openmp_stack_bytes();
  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  // The extra covers what OpenMP allocates for each thread.
  pthread_attr_setstacksize(&attributes, stack_bytes + (64 << 10));

  std::mutex gate;
  std::vector<TrialThread> threads(wanted, {.gate = &gate});
  ThreadRoom room;
  {
    const std::scoped_lock closed(gate);
    for (TrialThread& thread : threads) {
      if (pthread_create(&thread.handle, &attributes, wait_at_gate, &thread) != 0) {
        break;
      }
      ++room.threads;
    }
    if (room.threads < wanted) {
      room.limit = limit_on_threads();
    }
  }
  pthread_attr_destroy(&attributes);

  threads.resize(room.threads);
  for (const TrialThread& thread : threads) {
    pthread_join(thread.handle, nullptr);
    // A thread counts against the limits for a moment after it can be joined.
    while (syscall(SYS_tgkill, getpid(), thread.kernel_id, 0) == 0) {
      sched_yield();
    }
  }
  return room;
}

}  // namespace gpubench::host
