#pragma once

// What a trial throws when a call had to be ended, or cannot be made.

#include <stdexcept>

#include "kernels/solver.hpp"

namespace gpubench::app {

/// A skip that holds at every size: a package or a GPU is missing.
class AlwaysUnavailable : public gpu::Unavailable {
 public:
  using Unavailable::Unavailable;
};

/// The call passed --case-timeout. Its case has failed.
class CallTimedOut : public std::runtime_error {
 public:
  using runtime_error::runtime_error;
};

/// The call passed the limit given to `Workload::end_calls_in`. Its case is skipped.
class BudgetOverrun : public std::runtime_error {
 public:
  BudgetOverrun() : runtime_error("a call was ended, since --budget was overrun by a quarter") {}
};

}  // namespace gpubench::app
