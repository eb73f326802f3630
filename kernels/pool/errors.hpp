#pragma once

#include <stdexcept>

namespace gpubench::pool {

/// The base of the pool's own errors. What a job throws is passed on as it is.
class Error : public std::runtime_error {
 public:
  using runtime_error::runtime_error;
};

/// No device is enabled, or the one that was named is unknown or disabled.
class SelectionError : public Error {
 public:
  using Error::Error;
};

/// The job needs more than the whole budget of every device that it may use.
class BudgetError : public Error {
 public:
  using Error::Error;
};

/// Listing devices, or asking for their free memory, failed or took too long.
class ProbeError : public Error {
 public:
  using Error::Error;
};

/// A driver could not open a stream, or reported a fault in the work queued on it.
class DeviceError : public Error {
 public:
  using Error::Error;
};

class TimeoutError : public Error {
 public:
  using Error::Error;
};

class CancelledError : public Error {
 public:
  using Error::Error;
};

}  // namespace gpubench::pool
