#pragma once

// Folders of made-up results, for tests of reading and writing them.

#include <gtest/gtest.h>

#include <cstdlib>
#include <fstream>
#include <iterator>
#include <map>

#include "reporting/store/derived.hpp"
#include "reporting/store/file_error.hpp"
#include "reporting/store/results_folder.hpp"
#include "tests/scaling/made_up.hpp"
#include "tests/support/workspace.hpp"

namespace gpubench::made_up {

namespace fs = std::filesystem;
using test::read_file;
using test::Scratch;
using test::snapshot;
using test::write_file;

inline const fs::path version1 = fs::path(GPUBENCH_FIXTURES) / "v1";

inline const std::string six_columns = "TaskName,Variant,InputSize,RunNumber,TimeMs,IsValid\n";

/// Every occurrence.
inline std::string replaced(std::string text, const std::string& old, const std::string& with) {
  for (std::size_t at = text.find(old); at != std::string::npos;
       at = text.find(old, at + with.size())) {
    text.replace(at, old.size(), with);
  }
  return text;
}

/// The message of the FileError that `action` throws; empty if it throws none.
inline std::string refusal(const std::function<void()>& action) {
  try {
    action();
  } catch (const reporting::FileError& error) {
    return error.what();
  }
  return "";
}

/// Passes if `text` has `part`.
inline testing::AssertionResult says(const std::string& text, const std::string& part) {
  return testing::AssertionResult(text.find(part) != std::string::npos)
         << '"' << text << "\" against \"" << part << '"';
}

inline scaling::RunRecord run_on(const std::string& machine = "box",
                                 const std::string& cpu = "Ryzen") {
  return {.settings = {{matmul, {{"seed", "42"}}}, {life, {{"seed", "42"}, {"steps", "100"}}}},
          .machine = {.name = machine, .cpu = {.model = cpu, .usable_cores = 2}},
          .build = {.version = "1.0.0", .commit = "abc"}};
}

inline scaling::RunRecord run_of(scaling::Dataset dataset) {
  scaling::RunRecord run = run_on();
  run.study = dataset.study;
  run.origin = dataset.origin;
  return run;
}

/// A valid case, whose runs take `time_ms`, and 1% more each.
inline std::vector<scaling::Sample> rows(const std::string& variant, std::int64_t size,
                                         double time_ms, int runs = 3,
                                         const std::string& task = matmul) {
  std::vector<scaling::Sample> samples;
  samples.reserve(runs);
  for (int run = 0; run < runs; ++run) {
    samples.push_back({.task = task,
                       .variant = variant,
                       .size = size,
                       .time_ms = time_ms * (1 + run / 100.0),
                       .valid = true,
                       .checksum = 1e6,
                       .device_type = device_type(variant)});
  }
  return samples;
}

inline void recalc(const fs::path& folder) {
  reporting::write_derived(folder, scaling::analyse(reporting::load(folder)));
}

/// A whole run, with its derived files.
inline void save_run(const fs::path& path, const std::vector<std::vector<scaling::Sample>>& cases,
                     scaling::RunRecord record = run_on(),
                     reporting::Start start = reporting::Start::Replace,
                     scaling::Dataset dataset = {}) {
  record.study = dataset.study;
  record.origin = dataset.origin;
  reporting::ResultsFolder folder(path);
  folder.begin_run(record, start);
  for (const auto& samples : cases) {
    folder.append_case(samples);
  }
  scaling::RunRecord stored = folder.run();
  stored.finished = true;
  folder.update_run(stored);
  recalc(path);
}

inline std::vector<scaling::CaseSamples> strong_cases(const fs::path& source) {
  const scaling::Results results = reporting::load(source);
  const auto swept = results.cases_of(scaling::Study::Strong);
  return {swept.begin(), swept.end()};
}

}  // namespace gpubench::made_up
