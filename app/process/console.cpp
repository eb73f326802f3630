#include "app/process/console.hpp"

#include <fmt/format.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include <cstdlib>
#include <iostream>
#include <utility>

#include "app/process/status.hpp"
#include "reporting/text/columns.hpp"
#include "reporting/text/text.hpp"

namespace gpubench::app {
namespace {

Console::Stream describe(std::ostream& sink, int descriptor) {
  const char* const no_colour = std::getenv("NO_COLOR");
  const char* const kind = std::getenv("TERM");
  Console::Stream stream{&sink};
  stream.is_terminal =
      isatty(descriptor) == 1 && (kind == nullptr || std::string_view(kind) != "dumb");
  stream.style.colour = stream.is_terminal && (no_colour == nullptr || *no_colour == '\0');
  if (winsize window{}; ioctl(descriptor, TIOCGWINSZ, &window) == 0 && window.ws_col > 0) {
    stream.style.width = window.ws_col;
  }
  return stream;
}

/// A terminal would break a long line in mid-word. A log or a script gets each message as one line.
std::string message(std::string_view lead, std::string_view text, const Console::Stream& stream) {
  const std::string safe = reporting::printable(text);
  return stream.is_terminal ? reporting::hanging_paragraph(lead, safe, stream.style.width)
                            : std::string(lead) + safe + '\n';
}

}  // namespace

Console Console::standard(Launcher launcher) {
  return {describe(std::cout, STDOUT_FILENO), describe(std::cerr, STDERR_FILENO),
          std::move(launcher)};
}

void Console::write(const Stream& stream, std::string_view text) {
  if (std::exchange(status_shown_, false)) {
    *err_.sink << "\r\x1b[K" << std::flush;
  }
  *stream.sink << text << std::flush;
}

void Console::print(std::string_view lines) {
  const std::scoped_lock lock(mutex_);
  write(out_, lines);
  if (out_.sink->fail()) {
    throw UsageError("cannot write to standard output");
  }
}

void Console::print_aside(std::string_view lines) {
  const std::scoped_lock lock(mutex_);
  write(err_, lines);
}

void Console::exported(const std::filesystem::path& path, const std::string& text) {
  if (path == "-") {
    print(text);
  } else {
    note("exported to " + path.string());
  }
}

void Console::note(const std::string& text) {
  const std::scoped_lock lock(mutex_);
  if (noted_.insert(text).second) {
    write(err_, message("note: ", text, err_));
  }
}

void Console::notes(const std::vector<std::string>& texts) {
  for (const std::string& text : texts) {
    note(text);
  }
}

void Console::suggest(std::string_view purpose, std::string_view command) {
  if (launcher_.is_a_shell) {
    print_aside(fmt::format("Next, {}:\n  {}\n", purpose, reporting::printable(command)));
  }
}

void Console::error(std::string_view text) { print_aside(message("gpubench: ", text, err_)); }

void Console::show_status(std::string_view text) {
  if (err_.is_terminal) {
    const std::scoped_lock lock(mutex_);
    // A line that wrapped could not be overwritten.
    write(err_, reporting::leading_columns(reporting::printable(text), err_.style.width - 1));
    status_shown_ = true;
  }
}

}  // namespace gpubench::app
