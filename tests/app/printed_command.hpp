#pragma once

#include <algorithm>
#include <string>

#include "tests/app/harness.hpp"

namespace gpubench::test {

/// Those of the last command in `output`, as `AppTest::gpubench` takes them, with `answers` in
/// place of the first placeholders.
inline std::string flags_printed_in(const std::string& output,
                                    const std::vector<std::string>& answers = {}) {
  const std::size_t start = output.find(" --", output.rfind("gpubench --"));
  std::string flags = output.substr(start, output.find('\n', start) - start);
  std::ranges::replace(flags, '\'', '"');
  for (const std::string& answer : answers) {
    flags.replace(flags.find("CHOOSE"), std::string_view("CHOOSE").size(), answer);
  }
  return flags;
}

}  // namespace gpubench::test
