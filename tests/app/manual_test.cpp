// The commands that the manual shows, each page's in order, on a scripted machine with two GPUs.

#include <algorithm>
#include <sstream>

#include "app/workloads/registry.hpp"
#include "tests/app/harness.hpp"

namespace gpubench::test {
namespace {

/// The lines inside the page's fenced blocks of one language.
std::vector<std::string> fenced_lines(const std::string& page, const std::string& language) {
  std::vector<std::string> found;
  std::istringstream lines(read_file(source_path(page)));
  bool inside = false;
  for (std::string line; std::getline(lines, line);) {
    if (line.starts_with("```")) {
      inside = line == "```" + language;
    } else if (inside) {
      found.push_back(line);
    }
  }
  return found;
}

class Manual : public ScriptedTest, public testing::WithParamInterface<const char*> {
 protected:
  Manual() {
    script(app::all_workloads());
    hardware.cpu.usable_cpus = hardware.cpu.usable_cores = 2;
    hardware.device_limits = [](auto&&) { return std::vector<gpu::Limit>{}; };
    add_gpu("Card");
    add_gpu("Card");
  }
};

TEST_P(Manual, ItsCommandsWork) {
  std::string config;
  for (const std::string& line : fenced_lines(GetParam(), "toml")) {
    config += line + '\n';
  }
  write_file("study.toml", config);

  int commands = 0;
  for (const std::string& line : fenced_lines(GetParam(), "sh")) {
    std::istringstream words(line.substr(0, line.find('#')));
    std::string name;
    std::string flags;
    std::getline(words >> name, flags);
    // An indented command is inside a loop.
    for (int turn = 0;
         (name == "gpubench" || name == "scripts/run") && turn < (line.starts_with(' ') ? 2 : 1);
         ++turn) {
      // Scripted trials cannot be jobs, so a batch is planned here, and run in batch_test.cpp.
      const bool batch = flags.find("--batch") != std::string::npos;
      EXPECT_STATUS(gpubench(flags + (batch ? " --dry-run" : "")), 0) << line;
      ++commands;
    }
  }
  EXPECT_GT(commands, 0);
}

INSTANTIATE_TEST_SUITE_P(Pages, Manual,
                         testing::Values("README.md", "docs/usage.md", "docs/ci.md", "docs/pool.md",
                                         "docs/thesis-suite.md"));

}  // namespace
}  // namespace gpubench::test
