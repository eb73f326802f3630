#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <stdexcept>
#include <string>

// The limits that `ulimit` and cgroups put on this process. OpenMP ends a process that meets one,
// and OpenBLAS retries for ever, so callers ask here first.
namespace gpubench::host {

/// A limit leaves no room for what was asked. The message names the limit.
class LimitReached : public std::runtime_error {
 public:
  using runtime_error::runtime_error;
};

class ThreadLimitReached : public LimitReached {
 public:
  using LimitReached::LimitReached;
};

/// The bytes that can still be mapped under `ulimit -v` and `ulimit -d`; nothing when neither is
/// set. It may be called before the C++ library is initialised.
[[nodiscard]] std::optional<std::uint64_t> address_space_left();

/// The tighter of those two, such as "ulimit -v 1000000"; empty when neither is set.
[[nodiscard]] std::string address_space_limit();
/// The same for the end of a sentence: " under ulimit -v 1000000".
[[nodiscard]] std::string under_address_space_limit();

/// The stack of each thread that OpenMP starts.
[[nodiscard]] std::size_t openmp_stack_bytes();

/// What may have stopped a thread or a process from starting, such as "ulimit -u 64, or ...".
[[nodiscard]] std::string limit_on_threads();

struct ThreadRoom {
  int threads = 0;
  std::string limit;  ///< What stopped the next one; empty when all of them started.
};

/// Starts up to `wanted` further threads like OpenMP's, all at once, and ends them again.
[[nodiscard]] ThreadRoom try_threads(int wanted);

}  // namespace gpubench::host
