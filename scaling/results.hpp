#pragma once

#include <map>
#include <set>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "scaling/cards.hpp"
#include "scaling/records.hpp"
#include "scaling/run_record.hpp"

namespace gpubench::scaling {

/// The cases of one study, from all of its raw files.
struct StudyResults {
  std::vector<CaseSamples> cases;             ///< In the order of `sort_cases`.
  std::map<Origin, SettingsByTask> settings;  ///< A raw file holds one problem for each task.
  FactsByTask tasks;

  [[nodiscard]] std::span<const CaseSamples> from(Origin origin) const;
};

/// Everything that a results folder records.
struct Results {
  std::map<Study, StudyResults> studies;  ///< Those that have cases.
  std::vector<BatchJob> batch_jobs;
  std::vector<Limit> limits;
  std::vector<Skip> skips;
  std::vector<RunRecord> runs;     ///< Oldest first.
  std::vector<std::string> notes;  ///< What reading left out or found odd.
  WhatIf what_if;

  /// Empty for a study that is not there.
  [[nodiscard]] const StudyResults& of(Study study) const;
  [[nodiscard]] std::span<const CaseSamples> cases_of(Dataset dataset) const;
  [[nodiscard]] const SettingsByTask& settings_of(Dataset dataset) const;
  /// Those that have rows.
  [[nodiscard]] std::set<Dataset> datasets() const;
  /// Null where there is none, as for the thesis suite's files.
  [[nodiscard]] const RunRecord* find_run(std::string_view id) const;
  [[nodiscard]] const RunRecord* latest_run_on(std::string_view machine) const;
  /// Whether any case or any finished job gave a wrong result.
  [[nodiscard]] bool any_invalid() const;
};

/// Adds the facts of another raw file's tasks. A task keeps a precision only if none has another.
void add_tasks(FactsByTask& all, const FactsByTask& more);

/// By origin, machine, task, base size and size; then Sequential, the other CPU variants and the
/// GPU's, each family by rising workers and falling elements per thread.
void sort_cases(std::vector<CaseSamples>& cases);

}  // namespace gpubench::scaling
