#include "reporting/store/derived.hpp"

#include <algorithm>

#include "reporting/store/csv/writer.hpp"
#include "reporting/store/file_error.hpp"
#include "reporting/store/folder_change.hpp"
#include "reporting/store/layout.hpp"
#include "reporting/tables/derived_tables.hpp"

namespace gpubench::reporting {
namespace {

using scaling::Dataset;
using scaling::Study;

bool in_scope(Dataset dataset, Scope scope) {
  return scope == Scope::All ||
         (has_samples(dataset) && scaling::is_weak(dataset.study) == (scope == Scope::Weak));
}

}  // namespace

std::vector<std::string> write_derived(const std::filesystem::path& folder,
                                       const scaling::Analysis& analysis, Scope scope,
                                       std::string_view report) {
  if (std::none_of(analysis.datasets.begin(), analysis.datasets.end(),
                   [scope](Dataset dataset) { return in_scope(dataset, scope); })) {
    throw FileError(folder / raw_file(scope == Scope::Weak ? Study::Weak : Study::Strong),
                    "no such file, so there is nothing to recalculate");
  }
  const std::vector<Table> present = tables(analysis);
  FolderChange change(folder);
  for (const DerivedFile& file : derived_files()) {
    if (!in_scope(file.sources.front(), scope)) {
      continue;
    }
    const auto table = std::find_if(present.begin(), present.end(), [&](const Table& candidate) {
      return candidate.name() + ".csv" == file.name;
    });
    // One whose raw file is absent may be all that is left of a study, so it stays.
    if (table != present.end()) {
      change.write(file.name, to_csv(*table));
    }
  }
  if (!report.empty()) {
    change.write(report_file, report);
  }
  return change.commit();
}

}  // namespace gpubench::reporting
