#include "reporting/store/merged_names.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "reporting/store/layout.hpp"
#include "reporting/text/text.hpp"

namespace gpubench::reporting {
namespace {

namespace fs = std::filesystem;

struct NamelessCase {
  scaling::Dataset dataset;
  const scaling::CaseSamples* rows;
};
using NamelessCases = std::vector<NamelessCase>;

std::string numbered(const std::string& name, int copy) {
  return copy == 1 ? name : fmt::format("{} ({})", name, copy);
}

NamelessCases nameless_cases(const Saved& saved) {
  std::set<std::string_view> recorded;
  for (const scaling::RunRecord& run : saved.runs) {
    if (run.machine.name == scaling::unknown_machine) {
      recorded.insert(run.id);
    }
  }
  NamelessCases cases;
  for (const RawFile& file : saved.raw_files) {
    for (const scaling::CaseSamples& rows : file.cases) {
      if (rows.machine == scaling::unknown_machine && !recorded.contains(rows.run_id)) {
        cases.push_back({file.dataset, &rows});
      }
    }
  }
  return cases;
}

/// "alice" for alice.csv, alice/ and alice/raw_results.csv.
std::string name_of_input(const fs::path& input) {
  fs::path path = fs::absolute(input).lexically_normal();
  const bool is_folder = fs::is_directory(path);
  if (!path.has_filename() || (!is_folder && is_raw_file_name(path.filename().string()))) {
    path = path.parent_path();
  } else if (!is_folder) {
    path = path.stem();
  }
  const std::string name = as_utf8(path.filename().string());
  return name.empty() || name == scaling::unknown_machine ? "input" : name;
}

std::optional<std::string> machine_with_copy(const NamelessCases& cases, const RowPools& pools) {
  std::optional<std::set<std::string>> machines;
  for (const auto& [dataset, rows] : cases) {
    const std::set<std::string> holders = pools.at(dataset).machines_with(*rows);
    if (!machines) {
      machines = holders;
    }
    std::erase_if(*machines, [&](const std::string& name) { return !holders.contains(name); });
    if (machines->empty()) {
      return std::nullopt;
    }
  }
  return *machines->begin();
}

/// Also true for a machine with no rows.
bool is_earlier_version(const std::string& machine, const NamelessCases& cases,
                        const RowPools& pools) {
  std::int64_t theirs = 0;
  for (const auto& [dataset, pool] : pools) {
    theirs += pool.rows_on(machine);
  }
  std::int64_t ours = 0;
  std::int64_t shared = 0;
  for (const auto& [dataset, rows] : cases) {
    ours += std::ssize(rows->times_ms);
    shared += pools.at(dataset).shared_rows(*rows, machine);
  }
  return theirs == 0 || 2 * shared > std::min(ours, theirs);
}

std::string first_few(const auto& names) {
  constexpr std::size_t most = 4;
  const std::vector<std::string> shown(names.begin(),
                                       std::next(names.begin(), std::min(names.size(), most)));
  return fmt::format("\"{}\"{}", fmt::join(shown, "\", \""),
                     names.size() > most ? fmt::format(" and {} more", names.size() - most) : "");
}

}  // namespace

std::string MergedNames::for_machine(const scaling::MachineRecord& machine) {
  std::optional<std::string> difference;
  for (int copy = 1;; ++copy) {
    std::string name = numbered(machine.name, copy);
    const auto [known, added] = machines_.try_emplace(name, machine);
    if (added && difference) {
      renamings_.push_back(fmt::format(R"(two machines are named "{}" ({}), so one is now "{}")",
                                       machine.name, *difference, name));
    }
    difference = scaling::allotment_difference(known->second, machine);
    if (!difference) {
      return name;
    }
  }
}

std::optional<std::string> MergedNames::for_input(const fs::path& input, const Saved& saved,
                                                  const RowPools& pools) {
  const NamelessCases cases = nameless_cases(saved);
  if (cases.empty()) {
    return std::nullopt;
  }
  const std::string stem = name_of_input(input);
  std::optional<std::string> name = machine_with_copy(cases, pools);
  for (int copy = 1; !name; ++copy) {
    const std::string candidate = numbered(stem, copy);
    if (!input_names_.contains(candidate) && !machines_.contains(candidate) &&
        is_earlier_version(candidate, cases, pools)) {
      name = candidate;
    }
  }
  input_names_.insert(*name);
  return name;
}

std::vector<std::string> MergedNames::notes() const {
  std::vector<std::string> notes;
  if (renamings_.size() == 1) {
    notes.push_back(printable(renamings_.front()));
  } else if (!renamings_.empty()) {
    notes.push_back(printable(fmt::format("{}; {} more are renamed likewise", renamings_.front(),
                                          renamings_.size() - 1)));
  }
  if (!input_names_.empty()) {
    notes.push_back(
        printable(fmt::format("rows that name no machine are kept apart by input, as "
                              "{}; --machine NAME pools them as one machine",
                              first_few(input_names_))));
  }
  return notes;
}

}  // namespace gpubench::reporting
