// Tables that are built from a known truth, under words that gpubench has never seen. Each must be
// judged right or asked about, and judged right once the person has said what it holds.

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <random>

#include "tests/app/printed_command.hpp"

namespace gpubench::test {
namespace {

using Cells = std::vector<std::string>;
/// By the value of the setting that changes the problem, if there is one, and by size.
using TrueSpeedups = std::map<std::pair<std::string, std::string>, double>;

class RandomTable {
 public:
  explicit RandomTable(unsigned seed) : random_(seed) {
    is_long_ = chance(2);
    has_units_ = !chance(3);
    name_the_times();
    name_the_other_columns();
    for (const std::string& problem : problems_) {
      for (int size = 100; size <= 10'000; size *= 10) {
        add_case(problem, size);
      }
    }
  }

  [[nodiscard]] std::string csv() {
    Cells headings;
    for (const auto& cell : rows_.front()) {
      headings.push_back(cell.first);
    }
    std::ranges::shuffle(headings, random_);
    std::ranges::shuffle(rows_, random_);
    std::string text = fmt::format("{}\n", fmt::join(headings, ","));
    for (const Row& row : rows_) {
      Cells cells;
      for (const std::string& heading : headings) {
        cells.push_back(row.at(heading));
      }
      text += fmt::format("{}\n", fmt::join(cells, ","));
    }
    return text;
  }

  [[nodiscard]] std::string unit_flag() const { return has_units_ ? "" : " --unit ms"; }
  [[nodiscard]] std::string statement() const {
    return fmt::format(" --cpu-variants {} --gpu-variants {} --columns {}", cpu_,
                       is_long_ || has_total_ ? gpu_ : fmt::to_string(fmt::join(parts_, "+")),
                       fmt::join(roles_, ","));
  }

  TrueSpeedups truth;

 private:
  using Row = std::map<std::string, std::string>;

  int below(int count) { return static_cast<int>(random_() % static_cast<unsigned>(count)); }
  bool chance(int in) { return below(in) == 0; }
  std::string one_of(const Cells& texts) { return texts[random_() % texts.size()]; }

  std::string new_word() {
    std::string word(1, static_cast<char>('a' + words_++));  // No two are the same.
    for (int syllable = 0; syllable < 2; ++syllable) {
      word += one_of({"b", "k", "zw", "gl", "v", "qu"}) + one_of({"a", "o", "u", "ee"});
    }
    return word;
  }

  std::string name_on(const Cells& side_words) {
    const std::string side = one_of(side_words);
    return chance(2) ? side
                     : one_of({new_word(), side + '_' + new_word(), new_word() + '_' + side});
  }

  [[nodiscard]] std::string timed(const std::string& name) const {
    return has_units_ ? name + "_ms" : name;
  }

  /// A long table has its parts as rows beside their total, or as columns.
  void name_the_times() {
    parts_are_rows_ = is_long_ && chance(2);
    const auto heading = [&](const std::string& name) { return is_long_ ? name : timed(name); };
    cpu_ = heading(name_on({"cpu", "serial", "numpy"}));
    gpu_ = heading(name_on({"gpu", "cuda"}));
    cpu_part_ = chance(5) && is_long_ == parts_are_rows_ ? heading("cpu_" + new_word()) : "";
    const int count = chance(2) ? 0 : 2 + below(2);
    has_total_ = count == 0 || parts_are_rows_ || chance(2);
    time_ = timed(chance(2) ? "time" : new_word());
    while (std::ssize(parts_) < count) {
      const std::string name = one_of({"", "gpu_", "cuda_"}) + new_word();
      parts_.push_back(parts_are_rows_ ? name : timed(name));
    }
    if (!has_total_ && chance(2)) {
      parts_[0] = is_long_ ? time_ : gpu_;  // It only looks like the whole.
    }
    if (is_long_) {
      variant_ = chance(3) ? new_word() : "backend";
      roles_ = {"variant=" + variant_,
                fmt::format("time={}", fmt::join(has_total_ ? Cells{time_} : parts_, "+"))};
      for (const std::string& part : has_total_ && !parts_are_rows_ ? parts_ : Cells{}) {
        roles_.push_back("ignore=" + part);
      }
    }
  }

  void name_the_other_columns() {
    size_ = chance(5) ? new_word() : one_of({"n", "N", "size"});
    roles_.push_back("size=" + size_);
    if (chance(3)) {
      counter_ = chance(2) ? "run" : new_word();
      roles_.push_back("run=" + counter_);
    }
    if (chance(3)) {
      constant_ = {one_of({"", "gpu_", "cpu_"}) + new_word(), one_of({"1", "256", new_word()})};
      roles_.push_back("ignore=" + constant_.first);
    }
    if (chance(4)) {
      setting_ = new_word();
      problems_ = chance(2) ? Cells{"32", "64"} : Cells{new_word(), new_word()};
      roles_.push_back("task=" + setting_);
    }
    if (chance(3)) {
      check_ = chance(2) ? one_of({"valid", "status", "correct"}) : new_word();
      const std::vector<Cells> marks{
          {"PASS", "FAIL"},   {"True", "False"},        {"1", "0"},
          {"ok", new_word()}, {new_word(), new_word()}, {new_word(), "failed"}};
      marks_ = marks[random_() % marks.size()];
      roles_.push_back(fmt::format("valid={}:{}", check_, marks_[0]));
    }
  }

  void add_row(Row row, const std::string& problem, int size, bool has_failed) {
    row[size_] = std::to_string(size);
    row[constant_.first] = constant_.second;
    row[setting_] = problem;
    row[check_] = marks_[has_failed ? 1 : 0];
    for (int run = 1; run <= (counter_.empty() ? 1 : 3); ++run) {
      row[counter_] = std::to_string(run);
      row.erase("");
      rows_.push_back(row);
    }
  }

  /// Whole numbers, so that a time looks like any count.
  void add_case(const std::string& problem, int size) {
    const bool has_failed = !check_.empty() && size == 1000;
    const int cpu = size * (2 + below(20));
    Row cpu_row{{cpu_, std::to_string(cpu)}, {cpu_part_, "2"}};
    Row gpu_row;
    int gpu = parts_.empty() ? size * (1 + below(30)) : 0;
    for (const std::string& part : parts_) {
      const int ms = size * (1 + below(9));
      gpu_row[part] = std::to_string(ms);
      gpu += ms;
    }
    if (!has_failed) {
      truth[{problem, std::to_string(size)}] = 1.0 * cpu / gpu;
    }
    const bool has_time_columns = is_long_ && !parts_are_rows_;
    if (has_total_) {
      gpu_row[has_time_columns ? time_ : gpu_] = std::to_string(gpu);
    }
    if (!is_long_) {
      gpu_row.merge(cpu_row);
      add_row(gpu_row, problem, size, has_failed);
    } else if (has_time_columns) {
      cpu_row = gpu_row;
      for (auto& [heading, cell] : cpu_row) {
        cell = heading == time_ || (!parts_.empty() && heading == parts_[0]) ? std::to_string(cpu)
                                                                             : "0";
      }
      cpu_row[variant_] = cpu_;
      gpu_row[variant_] = gpu_;
      add_row(cpu_row, problem, size, false);
      add_row(gpu_row, problem, size, has_failed);
    } else {
      cpu_row.erase("");
      for (const Row* side : {&cpu_row, &gpu_row}) {
        for (const auto& [name, ms] : *side) {
          add_row({{variant_, name}, {time_, ms}}, problem, size, has_failed && side == &gpu_row);
        }
      }
    }
  }

  std::mt19937 random_;
  int words_ = 0;
  bool is_long_ = false;
  bool has_units_ = false;
  bool has_total_ = false;
  bool parts_are_rows_ = false;
  // Names; empty for what the table lacks.
  std::string cpu_, gpu_, cpu_part_, time_, variant_, size_, counter_, setting_, check_;
  std::pair<std::string, std::string> constant_;
  Cells parts_;
  Cells problems_{""};
  Cells marks_{"", ""};
  Cells roles_;
  std::vector<Row> rows_;
};

void expect_verdict(const TrueSpeedups& truth) {
  TrueSpeedups judged;
  for (const auto& row : read_rows("results/verdict.csv")) {
    const std::string& task = row.at("TaskName");
    const std::size_t value = task.find('=') + 1;
    if (row.at("Speedup") != "N/A") {
      judged[{value == 0 ? "" : task.substr(value, task.size() - value - 1), row.at("InputSize")}] =
          std::stod(row.at("Speedup"));
    }
  }
  ASSERT_EQ(judged.size(), truth.size());
  for (const auto& [key, speedup] : truth) {
    EXPECT_NEAR(judged[key] / speedup, 1, 1e-4);
  }
  std::filesystem::remove_all("results");
}

class UnseenWords : public ScriptedTest {};

TEST_F(UnseenWords, ATableIsJudgedRightOrAskedAboutAndIsRightOnceStated) {
  constexpr unsigned tables = 500;
  unsigned questions = 0;
  for (unsigned seed = 0; seed < tables && !HasFailure(); ++seed) {
    RandomTable table(seed);
    write_file("t.csv", table.csv());
    SCOPED_TRACE(fmt::format("seed {}:{}\n{}", seed, table.statement(), read_file("t.csv")));
    const std::string flags = "--import t.csv" + table.unit_flag();
    if (const Outcome plain = gpubench(flags); plain.status == 2) {
      ++questions;
      EXPECT_THAT(plain.err, HasSubstr("gpubench cannot tell"));
      expect_refusal(gpubench(flags_printed_in(plain.err)), "in place of CHOOSE");
      EXPECT_FALSE(std::filesystem::exists("results"));
    } else {
      expect_verdict(table.truth);
    }
    const Outcome stated = gpubench(flags + table.statement());
    ASSERT_NE(stated.status, 2) << stated.err;
    expect_verdict(table.truth);
  }
  // Asking about every table would pass the rest.
  EXPECT_GT(questions, tables / 2);
  EXPECT_LT(questions, tables - tables / 20);
}

}  // namespace
}  // namespace gpubench::test
