#pragma once

#include <stdexcept>
#include <string>

namespace gpubench::app {

/// The process's exit status. A signal gives 128 plus its number.
enum class Status : int { done = 0, fault = 1, refused = 2 };

/// What was asked for cannot be done as asked: Status::refused.
class UsageError : public std::runtime_error {
 public:
  /// `details` are whole lines that are already safe to print, and follow the message.
  explicit UsageError(const std::string& message, const std::string& details = "")
      : runtime_error(message), details_(details) {}

  [[nodiscard]] const char* details() const { return details_.what(); }

 private:
  std::runtime_error details_;  ///< Unlike a string, it is copied without throwing.
};

}  // namespace gpubench::app
