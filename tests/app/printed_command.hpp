#pragma once

#include <algorithm>
#include <sstream>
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

/// The question has the `words`, wherever its lines break.
inline void expect_question(const Outcome& outcome, const std::string& words) {
  EXPECT_STATUS(outcome, 2);
  std::string flowed;
  std::istringstream text(outcome.err);
  for (std::string word; text >> word;) {
    flowed += word + ' ';
  }
  EXPECT_THAT(flowed, testing::AllOf(HasSubstr("gpubench cannot tell"), HasSubstr(words)));
  EXPECT_EQ(outcome.out, "");
}

}  // namespace gpubench::test
