#include "cpu/host/eviction.hpp"

#ifdef __x86_64__
#include <cpuid.h>
#endif

#include <algorithm>
#include <cstring>

#include "cpu/host/team.hpp"

namespace gpubench::host {
namespace {

constexpr std::size_t line_bytes = 64;
/// For a machine that does not say what caches it has.
constexpr std::size_t least_sweep_bytes = std::size_t{64} << 20;

#if defined(__x86_64__)
constexpr bool can_flush = true;

bool has_clflushopt() {
  unsigned eax = 0;
  unsigned ebx = 0;
  unsigned ecx = 0;
  unsigned edx = 0;
  return __get_cpuid_count(7, 0, &eax, &ebx, &ecx, &edx) != 0 && (ebx & bit_CLFLUSHOPT) != 0;
}

void flush_line(const std::byte* address) {
  // The older instruction waits for each line, and takes many times as long.
  static const bool overlaps = has_clflushopt();
  if (overlaps) {  // NOLINT(bugprone-branch-clone): it does not read the assembly.
    asm volatile("clflushopt %0" : : "m"(*address));
  } else {
    asm volatile("clflush %0" : : "m"(*address));
  }
}

void await_flushes() { asm volatile("mfence" : : : "memory"); }
#elif defined(__aarch64__)
constexpr bool can_flush = true;
void flush_line(const std::byte* address) {
  asm volatile("dc civac, %0" : : "r"(address) : "memory");
}
void await_flushes() { asm volatile("dsb ish" : : : "memory"); }
#else
constexpr bool can_flush = false;
void flush_line(const std::byte* /*address*/) {}
void await_flushes() {}
#endif

int sweeping_threads() { return std::min(topology().usable_cpus, topology().thread_limit); }

}  // namespace

bool flush_from_caches(std::span<const std::byte> bytes, int threads) {
  // One more than the whole lines, since the bytes need not start at a line's edge.
  const std::size_t lines = bytes.empty() ? 0 : ((bytes.size() - 1) / line_bytes) + 2;
#pragma omp parallel num_threads(threads)
  {
#pragma omp for schedule(static) nowait
    for (std::size_t line = 0; line < lines; ++line) {
      flush_line(&bytes[std::min(line * line_bytes, bytes.size() - 1)]);
    }
    await_flushes();
  }
  return can_flush;
}

CacheSweep::CacheSweep() : lines_(std::max(least_sweep_bytes, 2 * topology().usable_cache_bytes)) {
  std::memset(lines_.data(), 1, lines_.size());  // Untouched pages would all be one page of zeros.
}

void CacheSweep::run() const {
  const Team team(sweeping_threads());
  const volatile unsigned char* const bytes = lines_.data();
#pragma omp parallel for schedule(static)
  for (std::size_t i = 0; i < lines_.size(); i += line_bytes) {
    [[maybe_unused]] const unsigned char byte = bytes[i];
  }
}

}  // namespace gpubench::host
