#include "cpu/host/buffer.hpp"

#include <sys/mman.h>

#include <cstdint>
#include <new>

namespace gpubench::host {

void* allocate_aligned(std::size_t count, std::size_t element_bytes) {
  constexpr std::size_t cache_line = 64;
  constexpr std::size_t huge_page = std::size_t{2} << 20;
  if (count > PTRDIFF_MAX / element_bytes) {
    throw std::bad_alloc();
  }
  // The size is not rounded up, so that AddressSanitizer sees an overrun of one byte.
  const std::size_t bytes = count * element_bytes;
  const bool large = bytes >= huge_page;
  void* memory = nullptr;
  if (posix_memalign(&memory, large ? huge_page : cache_line, bytes) != 0) {
    throw std::bad_alloc();
  }
  if (large) {
    madvise(memory, bytes, MADV_HUGEPAGE);
  }
  return memory;
}

}  // namespace gpubench::host
