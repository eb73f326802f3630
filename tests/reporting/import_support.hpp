#pragma once

// What the tests of --import's readers share.

#include <map>
#include <set>
#include <string>

#include "reporting/import/timings.hpp"
#include "scaling/statistics.hpp"
#include "tests/reporting/saved_results.hpp"

namespace gpubench::made_up {

using reporting::ImportRequest;
using reporting::Timings;

/// By "task variant size".
using Medians = std::map<std::string, double>;

inline Timings imported_rows(const fs::path& file, const ImportRequest& request = {}) {
  const reporting::Source source = reporting::read_timings({file}, request).at(0);
  Timings timings{.notes = source.notes};
  source.rows.at({}).for_each(
      [&](const scaling::Sample& row, std::size_t /*line*/) { timings.samples.push_back(row); });
  return timings;
}

inline Timings imported(const std::string& name, const std::string& text,
                        const ImportRequest& request = {}) {
  const Scratch scratch;
  write_file(scratch / name, text);
  return imported_rows(scratch / name, request);
}

/// The refusal, or the question on one line; empty if the file is read.
inline std::string import_error(const std::string& name, const std::string& text,
                                const ImportRequest& request = {}) {
  try {
    return refusal([&] { static_cast<void>(imported(name, text, request)); });
  } catch (const reporting::NeedsAnswer& open) {
    return open.question().text(1000);
  }
}

inline Medians medians_of(const Timings& timings) {
  std::map<std::string, std::vector<double>> times;
  for (const scaling::Sample& sample : timings.samples) {
    times[sample.task + ' ' + sample.variant + ' ' + std::to_string(sample.size)].push_back(
        sample.time_ms);
  }
  Medians medians;
  for (const auto& [name, values] : times) {
    medians[name] = scaling::median(values);
  }
  return medians;
}

inline std::set<std::string> distinct(const Timings& timings,
                                      std::string scaling::Sample::* column) {
  std::set<std::string> values;
  for (const scaling::Sample& sample : timings.samples) {
    values.insert(sample.*column);
  }
  return values;
}

inline std::string notes_of(const Timings& timings) {
  std::string all;
  for (const std::string& note : timings.notes) {
    all += note + '\n';
  }
  return all;
}

}  // namespace gpubench::made_up
