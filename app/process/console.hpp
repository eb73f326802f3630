#pragma once

#include <cstddef>
#include <filesystem>
#include <mutex>
#include <ostream>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "reporting/writers/terminal.hpp"

namespace gpubench::app {

/// The words with which a person starts the program.
struct Launcher {
  std::vector<std::string> program{"gpubench"};
  std::vector<std::string> resuming = program;  ///< Other, if the run needs mpirun to go on.
  bool is_a_shell = true;  ///< False under `gpubench.run`, whose caller has no use for a command.
};

/// Tables go to one stream; progress, notes and errors to the other. Any thread may call it.
class Console {
 public:
  struct Stream {
    std::ostream* sink = nullptr;
    bool is_terminal = false;
    reporting::Terminal style;
  };

  Console(Stream out, Stream err, Launcher launcher = {})
      : out_(out), err_(err), launcher_(std::move(launcher)) {}
  /// stdout and stderr, with colour where they are terminals and NO_COLOR is not set.
  [[nodiscard]] static Console standard(Launcher launcher);

  /// Whole lines that are already safe to print. The first throws if they cannot be written.
  void print(std::string_view lines);
  void print_aside(std::string_view lines);

  /// Prints an export whose path is "-", and otherwise says where it went.
  void exported(const std::filesystem::path& path, const std::string& text);
  /// The command stays on one line, so that it can be copied. `purpose` completes "Next, ...".
  void suggest(std::string_view purpose, std::string_view command);
  /// One line of any text. A note is given only once.
  void note(const std::string& text);
  void notes(const std::vector<std::string>& texts);
  void error(std::string_view text);

  /// Shows a line that the next output overwrites. Only on a terminal.
  void show_status(std::string_view text);

  /// How the program was started, for the commands that it suggests.
  [[nodiscard]] const Launcher& launcher() const { return launcher_; }

  [[nodiscard]] const Stream& out() const { return out_; }
  [[nodiscard]] const Stream& err() const { return err_; }

 private:
  void write(const Stream& stream, std::string_view text);

  Stream out_;
  Stream err_;
  Launcher launcher_;
  std::mutex mutex_;
  bool status_shown_ = false;
  std::set<std::string> noted_;
};

}  // namespace gpubench::app
