#pragma once

// What gpubench asks when it cannot tell what a file's columns or variants are.

#include <exception>
#include <filesystem>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "reporting/import/request.hpp"

namespace gpubench::reporting {

/// Stands in a printed command for what the person must decide. No flag takes it.
inline constexpr std::string_view placeholder = "CHOOSE";

/// One thing that is not understood.
struct OpenPoint {
  std::string text;   ///< Completes "gpubench cannot tell ...".
  std::string flag;   ///< That settles it; empty if the lists of variants do.
  std::string value;  ///< With the placeholder.
};

struct Question {
  struct Line {
    std::string name;
    std::string first_value;
    std::string taken_for;
  };
  struct File {
    std::filesystem::path path;
    std::vector<OpenPoint> points;
    std::vector<Line> columns;
    std::vector<Line> variants;  ///< If they are not columns.
  };

  std::vector<File> files;  ///< Those that have an open point.
  /// --cpu-variants, --gpu-variants and --columns, in place of those that were given, and any other
  /// flag that is needed. Each is followed by its value.
  std::vector<std::string> flags;

  /// Whole lines that are safe to print. The command is for the caller to add.
  [[nodiscard]] std::string text(std::size_t width) const;
};

/// Exit status 2, and nothing is written.
class NeedsAnswer : public std::exception {
 public:
  explicit NeedsAnswer(Question question)
      : question_(std::make_shared<Question>(std::move(question))) {}

  [[nodiscard]] const char* what() const noexcept override {
    return "nothing was imported, since a guess could give the wrong verdict";
  }
  [[nodiscard]] const Question& question() const { return *question_; }

 private:
  std::shared_ptr<const Question> question_;
};

}  // namespace gpubench::reporting
