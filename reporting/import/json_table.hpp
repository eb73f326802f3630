#pragma once

// The JSON that other tools write. A field of the wrong type is a nlohmann::json::exception.

#include <map>
#include <nlohmann/json.hpp>
#include <set>

#include "reporting/import/timing_table.hpp"

namespace gpubench::reporting {

/// One benchmark at one size.
struct JsonCase {
  std::string name;
  std::map<std::string, std::string> cells;  ///< By heading: its arguments, and any others.
  std::vector<double> times_ms;              ///< None if it failed.
  scaling::Sample facts{.foreign = true};
};

/// Gives the table a row for each time, and one for each case that has none. Its columns are the
/// name, the time, those that it has already, and the cases' other cells as arguments.
void fill_table(TimingTable& table, std::vector<JsonCase> cases);

/// The names that have no time, for each reason.
using LeftOutNames = std::map<std::string, std::set<std::string>>;
void note_left_out(TimingTable& table, const LeftOutNames& left_out);

void read_google_benchmark(const nlohmann::json& document, const ImportRequest& request,
                           TimingTable& table);
void read_hyperfine(const nlohmann::json& document, const ImportRequest& request,
                    TimingTable& table);
void read_pytest_benchmark(const nlohmann::json& document, TimingTable& table);

}  // namespace gpubench::reporting
