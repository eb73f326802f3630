#pragma once

#include <boost/context/detail/fcontext.hpp>
#include <boost/context/stack_context.hpp>
#include <cstddef>

namespace cuda_sim {

/// A stack that can be left and resumed. It uses Boost.Context's bare switch and tells
/// AddressSanitizer itself: Boost's own support for that costs a system call a switch.
class Fiber {
 public:
  /// `body` must never return.
  explicit Fiber(void (*body)());
  Fiber(const Fiber&) = delete;
  Fiber& operator=(const Fiber&) = delete;
  ~Fiber();

  /// Runs the fiber until it calls `yield`.
  void resume();
  void yield();

 private:
  static void start(boost::context::detail::transfer_t from);
  void arrive(boost::context::detail::fcontext_t caller, void* saved_frames);

  void (*body_)();
  boost::context::stack_context stack_;
  /// The side that is not running: the fiber, or its caller.
  boost::context::detail::fcontext_t other_;
  const void* caller_stack_ = nullptr;
  std::size_t caller_stack_bytes_ = 0;
};

}  // namespace cuda_sim
