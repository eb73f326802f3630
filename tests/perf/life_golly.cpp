#include "tests/perf/life_golly.hpp"

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <fstream>
#include <optional>
#include <sstream>
#include <stdexcept>
#include <string>

namespace gpubench::perf {
namespace {

constexpr const char* pattern_name = "soup.rle";

/// Nothing if the command fails.
std::optional<std::string> output_of(const std::string& command) {
  std::FILE* const pipe = popen(command.c_str(), "r");  // NOLINT(bugprone-command-processor)
  if (pipe == nullptr) {
    return std::nullopt;
  }
  std::string output;
  for (int letter = 0; (letter = std::fgetc(pipe)) != EOF;) {
    output += static_cast<char>(letter);
  }
  return pclose(pipe) == 0 ? std::optional(output) : std::nullopt;
}

}  // namespace

bool golly_is_installed() { return output_of("command -v bgolly").has_value(); }

Golly::Golly(cpu::ConstCells grid, std::size_t side) {
  std::string folder = std::filesystem::temp_directory_path() / "gpubench-golly-XXXXXX";
  if (mkdtemp(folder.data()) == nullptr) {
    throw std::runtime_error("cannot create " + folder);
  }
  folder_ = folder;
  std::ofstream file(folder_ / pattern_name);
  file << "#CXRLE Pos=-" << side / 2 << ",-" << side / 2 << "\nx = " << side << ", y = " << side
       << ", rule = B3/S23:T" << side << ',' << side << '\n';
  std::string row(side, ' ');
  for (std::size_t y = 0; y < side; ++y) {
    std::ranges::transform(grid.subspan(y * side, side), row.begin(),
                           [](std::uint8_t cell) { return cell != 0 ? 'o' : 'b'; });
    file << row << (y + 1 < side ? "$\n" : "!\n");
  }
  if (!file.flush()) {
    throw std::runtime_error("cannot write a pattern in " + folder);
  }
}

Golly::~Golly() {
  std::error_code ignored;
  std::filesystem::remove_all(folder_, ignored);
}

double Golly::seconds_for(int steps) const {
  // Passed as a variable, the path needs no quoting for the shell.
  setenv("GPUBENCH_PERF_PATTERN", (folder_ / pattern_name).c_str(), 1);
  const std::string count = std::to_string(steps);
  const std::string command =
      "bgolly -a QuickLife -q -b -m " + count + " -i " + count + " \"$GPUBENCH_PERF_PATTERN\"";
  std::istringstream output(output_of(command).value_or(""));
  std::optional<double> start;
  for (std::string line; std::getline(output, line);) {
    double stamp = 0;
    int generation = 0;
    if (std::istringstream(line) >> stamp >> generation) {
      if (generation == 0) {
        start = stamp;
      } else if (generation == steps && start) {
        return stamp - *start;
      }
    }
  }
  throw std::runtime_error("no times from " + command);
}

}  // namespace gpubench::perf
