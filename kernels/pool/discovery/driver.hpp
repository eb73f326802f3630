#pragma once

#include <dlfcn.h>

#include <string>

#include "kernels/pool/errors.hpp"

namespace gpubench::pool::detail {

/// A function of a driver's library, which knows its own name.
template <typename Signature>
struct DriverCall {
  DriverCall(void* library, const char* symbol)
      : name(symbol), call(reinterpret_cast<Signature*>(dlsym(library, symbol))) {
    if (call == nullptr) {
      throw ProbeError("the driver is too old: it has no " + name);
    }
  }

  std::string name;
  Signature* call;
};

/// A driver's table of calls, or null if the library is not installed. Both stay for the life of
/// the process, since a pool may be destroyed at any point of its exit.
template <typename Driver>
[[nodiscard]] const Driver* load_driver(const char* file) {
  static const Driver* const driver = [file]() -> const Driver* {
    void* const library = dlopen(file, RTLD_NOW | RTLD_LOCAL);
    return library == nullptr ? nullptr : new Driver{library};
  }();
  return driver;
}

}  // namespace gpubench::pool::detail
