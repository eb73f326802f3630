#include "tests/cuda_sim/runtime/fiber.hpp"

#include <boost/context/protected_fixedsize_stack.hpp>

// Weak, so they are null in a program without AddressSanitizer.
extern "C" {
[[gnu::weak]] void __sanitizer_start_switch_fiber(void** saved_frames, const void* stack,
                                                  std::size_t bytes);
[[gnu::weak]] void __sanitizer_finish_switch_fiber(void* saved_frames, const void** previous_stack,
                                                   std::size_t* previous_bytes);
[[gnu::weak]] void __asan_unpoison_memory_region(const volatile void* memory, std::size_t bytes);
}

namespace cuda_sim {
namespace {

namespace context = boost::context;

constexpr std::size_t stack_bytes = std::size_t{256} * 1024;

bool sanitized() { return __sanitizer_start_switch_fiber != nullptr; }

const void* lowest_address(const context::stack_context& stack) {
  return static_cast<const char*>(stack.sp) - stack.size;
}

}  // namespace

Fiber::Fiber(void (*body)())
    : body_(body),
      stack_(context::protected_fixedsize_stack(stack_bytes).allocate()),
      other_(context::detail::make_fcontext(stack_.sp, stack_.size, start)) {}

Fiber::~Fiber() {
  if (sanitized()) {
    __asan_unpoison_memory_region(lowest_address(stack_), stack_.size);
  }
  context::protected_fixedsize_stack(stack_bytes).deallocate(stack_);
}

void Fiber::resume() {
  void* saved_frames = nullptr;
  if (sanitized()) {
    __sanitizer_start_switch_fiber(&saved_frames, lowest_address(stack_), stack_.size);
  }
  other_ = context::detail::jump_fcontext(other_, this).fctx;
  if (sanitized()) {
    __sanitizer_finish_switch_fiber(saved_frames, nullptr, nullptr);
  }
}

void Fiber::yield() {
  void* saved_frames = nullptr;
  if (sanitized()) {
    __sanitizer_start_switch_fiber(&saved_frames, caller_stack_, caller_stack_bytes_);
  }
  const auto caller = context::detail::jump_fcontext(other_, nullptr).fctx;
  arrive(caller, saved_frames);
}

void Fiber::start(context::detail::transfer_t from) {
  auto* fiber = static_cast<Fiber*>(from.data);
  fiber->arrive(from.fctx, nullptr);
  fiber->body_();
}

void Fiber::arrive(context::detail::fcontext_t caller, void* saved_frames) {
  if (sanitized()) {
    __sanitizer_finish_switch_fiber(saved_frames, &caller_stack_, &caller_stack_bytes_);
  }
  other_ = caller;
}

}  // namespace cuda_sim
