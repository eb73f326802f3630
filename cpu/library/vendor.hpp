#pragma once

namespace gpubench::cpu::library {

[[nodiscard]] int max_threads();

/// Gives library calls `threads` threads while it lives, and leaves OpenMP's default team size as
/// it found it. The setting is the whole process's, as it is in the libraries.
class ThreadScope {
 public:
  explicit ThreadScope(int threads);
  ~ThreadScope();
  ThreadScope(const ThreadScope&) = delete;
  ThreadScope& operator=(const ThreadScope&) = delete;

 private:
  int openmp_threads_;
};

}  // namespace gpubench::cpu::library
