#include "reporting/store/gpu_import.hpp"

#include <algorithm>
#include <set>

#include "reporting/store/folder_change.hpp"
#include "reporting/store/layout.hpp"
#include "reporting/store/records/codec.hpp"
#include "reporting/store/records/raw_file.hpp"
#include "reporting/store/records/run_file.hpp"

namespace gpubench::reporting {
namespace {

namespace fs = std::filesystem;
using scaling::Dataset;
using scaling::RunRecord;
using scaling::Sample;
using scaling::Study;

/// The side that the imported rows are judged against.
struct CpuSide {
  std::set<std::string> machines;
  scaling::SettingsByTask settings;
};

CpuSide saved_cpu_side(const fs::path& folder, const std::vector<RunRecord>& runs) {
  const RawFile file = read_raw_file(folder / raw_file(Study::Strong), Study::Strong, runs);
  CpuSide side{.settings = settings_of(file, runs)};
  for (const scaling::CaseSamples& measured : file.cases) {
    side.machines.insert(measured.machine);
  }
  return side;
}

/// Keeps an import apart from the folder's own runs and rows, even when it is a copy of them.
void set_apart(GpuRows& rows, const std::set<std::string>& own_machines) {
  const auto rename = [&own_machines](std::string& run_id, std::string& machine) {
    constexpr std::string_view prefix = "imported-";
    if (!run_id.empty() && !run_id.starts_with(prefix) && !run_id.starts_with(merged_id_prefix)) {
      run_id.insert(0, prefix);
    }
    machine += own_machines.contains(machine) ? " (imported)" : "";
  };
  for (Sample& sample : rows.samples) {
    rename(sample.run_id, sample.machine);
  }
  for (RunRecord& run : rows.runs) {
    rename(run.id, run.machine.name);
    run.study = Study::Strong;
    run.origin = scaling::Origin::GpuResults;
  }
}

}  // namespace

std::vector<std::string> store_gpu_rows(const fs::path& folder, GpuRows rows, const RunRecord* own,
                                        std::vector<RunRecord>& runs) {
  const fs::path file = folder / raw_file(scaling::gpu_results_dataset);
  const CpuSide cpu =
      own != nullptr ? CpuSide{{own->machine.name}, own->settings} : saved_cpu_side(folder, runs);
  join_settings(rows.settings, cpu.settings, file);
  set_apart(rows, cpu.machines);

  // An earlier import stays, but for the machines that this one brings again.
  std::set<std::string> machines;
  for (const Sample& sample : rows.samples) {
    machines.insert(sample.machine);
  }
  std::string csv = header_of(SampleFields{});
  if (is_present(file)) {
    const RawFile earlier = read_raw_file(file, scaling::gpu_results_dataset);
    join_settings(rows.settings, settings_of(earlier, runs), file);
    for_each_sample(earlier, [&](const Sample& sample, std::size_t /*line*/) {
      if (!machines.contains(sample.machine)) {
        append_row(csv, SampleFields{}, sample);
      }
    });
  }
  for (RunRecord& run : rows.runs) {
    if (std::ranges::find(runs, run.id, &RunRecord::id) == runs.end()) {
      // The run in progress stays the latest.
      runs.insert(own != nullptr ? std::ranges::find(runs, own->id, &RunRecord::id) : runs.end(),
                  std::move(run));
    }
  }
  FolderChange change(folder);
  change.write(run_file, runs_json(runs));
  change.write(raw_file(scaling::gpu_results_dataset), csv + rows_of(SampleFields{}, rows.samples));
  return change.commit();
}

}  // namespace gpubench::reporting
