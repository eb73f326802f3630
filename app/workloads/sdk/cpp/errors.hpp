#pragma once

// Tells a case that cannot run here from one that went wrong.
//
// An exception's text may hold a key or a private path. So `summary` and `skip`, which are stored,
// have only its type, and its text goes in the fields that the terminal shows.

#include <cxxabi.h>

#include <cstdlib>
#include <exception>
#include <memory>
#include <new>
#include <stdexcept>
#include <string>

#include "basics.hpp"
#include "reply.hpp"

namespace gpubench::detail {

/// A mistake in a workload. Its text gives the cause and the fix, and is stored.
class Mistake : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// Of the exception that is being handled.
inline std::string exception_type() {
  const char* const mangled = abi::__cxa_current_exception_type()->name();
  const std::unique_ptr<char, void (*)(void*)> name(
      abi::__cxa_demangle(mangled, nullptr, nullptr, nullptr), std::free);
  return name ? name.get() : mangled;
}

/// The runtime's name for an error decides, where the text has one: Thrust throws bad_alloc
/// whatever made an allocation fail, and system_error when memory ran out elsewhere.
inline Reply reply_to(const std::exception& error) {
  const std::string text = error.what();
  const std::string type = exception_type();
  const auto names = [&](const char* sign) { return text.find(sign) != std::string::npos; };
  if (dynamic_cast<const Skip*>(&error) != nullptr) {
    return Reply().text("skip", text).flag("always", true);
  }
  if (dynamic_cast<const Mistake*>(&error) != nullptr) {
    return Reply().text("error", text).text("summary", text);
  }
  if (names("ErrorNoDevice") || names("ErrorInsufficientDriver")) {
    return Reply().text("skip", "no usable GPU").flag("always", true).text("detail", text);
  }
  if (names("busy or unavailable")) {
    return Reply()
        .text("error", text)
        .text("summary", "the GPU is busy or unavailable")
        .flag("busy", true);
  }
  const bool is_out_of_memory = names("cudaError") || names("hipError")
                                    ? names("ErrorMemoryAllocation") || names("ErrorOutOfMemory")
                                    : dynamic_cast<const std::bad_alloc*>(&error) != nullptr;
  return is_out_of_memory ? Reply().text("skip", "out of memory").text("detail", text)
                          : Reply().text("error", type + ": " + text).text("summary", type);
}

}  // namespace gpubench::detail
