#include "reporting/store/intake/source.hpp"

#include <fmt/format.h>

#include <memory>

#include "reporting/store/hash.hpp"
#include "reporting/store/layout.hpp"
#include "reporting/text/text.hpp"

namespace gpubench::reporting {

namespace fs = std::filesystem;

Source source_of(const fs::path& path, Saved saved) {
  Source source{.path = path,
                .settings = std::move(saved.settings),
                .runs = std::move(saved.runs),
                .jobs = std::move(saved.jobs.records),
                .limits = std::move(saved.limits.records),
                .skips = std::move(saved.skips.records),
                .notes = std::move(saved.notes)};
  for (const auto& [variant, side] : saved.sides) {
    if (!side) {
      source.left_out.insert(variant);
    }
  }
  for (RawFile& file : saved.raw_files) {
    file.cases = {};
    source.rows[file.dataset] = {
        file.path, [file](const Source::Visit& visit) { for_each_sample(file, visit); }};
  }
  return source;
}

Source gpu_results_source(Timings timings, const std::set<std::string>& own_machines) {
  constexpr scaling::Dataset dataset = scaling::gpu_results_dataset;
  const auto set_apart = [&own_machines](std::string& run_id, std::string& machine) {
    constexpr std::string_view prefix = "imported-";
    if (!run_id.empty() && !run_id.starts_with(prefix) && !run_id.starts_with(merged_id_prefix)) {
      run_id.insert(0, prefix);
    }
    machine += own_machines.contains(machine) ? " (imported)" : "";
  };
  for (scaling::Sample& sample : timings.samples) {
    set_apart(sample.run_id, sample.machine);
  }
  for (scaling::Skip& skip : timings.skips) {
    set_apart(skip.run_id, skip.machine);
  }
  for (scaling::RunRecord& run : timings.runs) {
    set_apart(run.id, run.machine.name);
    run.study = dataset.study;
    run.origin = dataset.origin;
  }
  const auto samples = std::make_shared<std::vector<scaling::Sample>>(std::move(timings.samples));
  const auto for_each = [samples](const Source::Visit& visit) {
    for (const scaling::Sample& sample : *samples) {
      visit(sample, 0);
    }
  };
  return {.rows = {{dataset, {{}, for_each}}},
          .settings = {{dataset, std::move(timings.settings)}},
          .runs = std::move(timings.runs),
          .skips = std::move(timings.skips),
          .notes = std::move(timings.notes)};
}

std::string label_of(const fs::path& path) {
  fs::path named = fs::absolute(path).lexically_normal();
  const bool is_folder = fs::is_directory(named);
  if (!named.has_filename() || (!is_folder && is_raw_file_name(named.filename().string()))) {
    named = named.parent_path();
  } else if (!is_folder) {
    named = named.stem();
  }
  const std::string label = as_utf8(named.filename().string());
  return label.empty() || label == scaling::unknown_machine ? "input" : label;
}

std::string numbered(const std::string& label, int copy) {
  return copy == 1 ? label : fmt::format("{} ({})", label, copy);
}

std::string source_file_id(const fs::path& file) {
  std::error_code unreadable;  // Reading it has said so.
  return fmt::format("{}#{:08x}", as_utf8(file.filename().string()),
                     hash_of(fs::weakly_canonical(fs::absolute(file), unreadable).string()) >> 32);
}

}  // namespace gpubench::reporting
