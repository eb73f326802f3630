#include "reporting/store/intake/machine_names.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "reporting/text/text.hpp"
#include "reporting/text/words.hpp"

namespace gpubench::reporting {

void MachineNames::add(const scaling::RunRecord& run) {
  if (run.origin == scaling::Origin::GpuResults) {
    return;  // Its rows are in no machine's own statistics.
  }
  names_.insert(run.machine.name);
  std::vector<scaling::MachineRecord>& known = hardware_[run.machine.name];
  if (std::ranges::all_of(known, [&run](const scaling::MachineRecord& other) {
        return scaling::allotment_difference(other, run.machine).has_value();
      })) {
    known.push_back(run.machine);
  }
}

void MachineNames::add(const RowGroup& group) {
  names_.insert(group.machine);
  std::uint64_t contents = group.contents;
  if (!group.source_file.empty()) {
    by_source_file_[group.source_file].insert(group.machine);
  } else if (!group.is_known_by_contents) {
    std::uint64_t& sum = contents_with_no_source_[{group.dataset, group.machine}];
    by_contents_[{group.dataset, sum}].erase(group.machine);
    contents = sum += group.contents;
  }
  by_contents_[{group.dataset, contents}].insert(group.machine);
}

void MachineNames::remove(const RowGroup& group) {
  by_contents_[{group.dataset, group.contents}].erase(group.machine);
  if (const auto sum = contents_with_no_source_.find({group.dataset, group.machine});
      sum != contents_with_no_source_.end() && group.source_file.empty()) {
    by_contents_[{group.dataset, sum->second}].erase(group.machine);
  }
}

std::string MachineNames::for_run(const scaling::RunRecord& run) {
  std::optional<std::string> first_difference;
  for (int copy = 1;; ++copy) {
    std::string name = numbered(run.machine.name, copy);
    std::optional<std::string> difference;
    const auto known = hardware_.find(name);
    if (known != hardware_.end() && run.origin != scaling::Origin::GpuResults) {
      for (const scaling::MachineRecord& other : known->second) {
        difference = difference ? difference : scaling::allotment_difference(other, run.machine);
      }
    } else if (first_difference) {
      renamings_.push_back(fmt::format(R"(two machines are named "{}" ({}), so one is now "{}")",
                                       run.machine.name, *first_difference, name));
    }
    if (!difference) {
      return name;
    }
    first_difference = first_difference ? first_difference : difference;
  }
}

std::optional<std::string> MachineNames::known_for(const RowGroups& input) const {
  std::set<std::string> stated;
  for (const RowGroup& group : input.groups) {
    if (!group.names_no_machine()) {
      stated.insert(group.machine);
    }
  }
  const auto first_in = [&stated](const auto& index, const auto& key) {
    if (const auto found = index.find(key); found != index.end()) {
      for (const std::string& machine : found->second) {
        if (!stated.contains(machine)) {
          return std::optional(machine);
        }
      }
    }
    return std::optional<std::string>();
  };
  std::map<scaling::Dataset, std::uint64_t> whole_files;
  for (const RowGroup& group : input.groups) {
    if (group.names_no_machine()) {
      whole_files[group.dataset] += group.contents;
      if (auto machine = first_in(by_source_file_, group.source_file)) {
        return machine;
      }
    }
  }
  for (const auto& [dataset, contents] : whole_files) {
    if (auto machine =
            contents == 0 ? std::nullopt : first_in(by_contents_, Contents(dataset, contents))) {
      return machine;
    }
  }
  return std::nullopt;
}

std::string MachineNames::new_for(const Source& source) {
  const std::string label = label_of(source.path);
  int copy = 1;
  while (!names_.insert(numbered(label, copy)).second) {
    ++copy;
  }
  named_after_sources_.push_back(fmt::format("\"{}\"", numbered(label, copy)));
  return numbered(label, copy);
}

bool MachineNames::has_copy_of(const RowGroup& group) const {
  const auto machines = by_contents_.find({group.dataset, group.contents});
  return machines != by_contents_.end() && machines->second.contains(group.machine);
}

std::vector<std::string> MachineNames::notes() const {
  std::vector<std::string> notes;
  if (renamings_.size() == 1) {
    notes.push_back(printable(renamings_.front()));
  } else if (!renamings_.empty()) {
    notes.push_back(printable(fmt::format("{}; {} more are renamed likewise", renamings_.front(),
                                          renamings_.size() - 1)));
  }
  if (!named_after_sources_.empty()) {
    notes.push_back(
        printable(fmt::format("each file that names no machine is taken for a machine of its own: "
                              "{}; --machine NAME pools files as one machine",
                              listed(named_after_sources_))));
  }
  return notes;
}

}  // namespace gpubench::reporting
