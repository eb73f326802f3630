#pragma once

// Tells a case that cannot run here from one that went wrong.

#include <exception>
#include <new>
#include <string>

#include "basics.hpp"
#include "reply.hpp"

namespace gpubench::detail {

/// The runtime's name for an error decides, where the text has one: Thrust throws bad_alloc
/// whatever made an allocation fail, and system_error when memory ran out elsewhere.
inline Reply reply_to(const std::exception& error) {
  const std::string text = error.what();
  const auto names = [&](const char* sign) { return text.find(sign) != std::string::npos; };
  if (dynamic_cast<const Skip*>(&error) != nullptr) {
    return Reply().text("skip", text).flag("always", true);
  }
  if (names("ErrorNoDevice") || names("ErrorInsufficientDriver")) {
    return Reply().text("skip", "no usable GPU (" + text + ")").flag("always", true);
  }
  if (names("busy or unavailable")) {
    return Reply()
        .text("error", "the GPU is busy or unavailable (" + text + ")")
        .flag("busy", true);
  }
  const bool is_out_of_memory = names("cudaError") || names("hipError")
                                    ? names("ErrorMemoryAllocation") || names("ErrorOutOfMemory")
                                    : dynamic_cast<const std::bad_alloc*>(&error) != nullptr;
  return is_out_of_memory ? Reply().text("skip", "out of memory (" + text + ")")
                          : Reply().text("error", text);
}

}  // namespace gpubench::detail
