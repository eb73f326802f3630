#include "reporting/import/file_timings.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <fstream>
#include <map>
#include <set>

#include "reporting/store/csv/header.hpp"
#include "reporting/store/file_error.hpp"
#include "reporting/store/layout.hpp"
#include "reporting/store/records/known_names.hpp"
#include "reporting/store/records/raw_file.hpp"
#include "reporting/text/text.hpp"
#include "reporting/text/words.hpp"

namespace gpubench::reporting {
namespace {

namespace fs = std::filesystem;

/// Empty if the file cannot be read, which its reader then reports.
std::string head_of(const fs::path& file) {
  std::string head(std::size_t{64} * 1024, '\0');
  std::ifstream stream(file, std::ios::binary);
  stream.read(head.data(), std::ssize(head));
  head.resize(static_cast<std::size_t>(stream.gcount()));
  return head.erase(0, head.starts_with(utf8_bom) ? utf8_bom.size() : 0);
}

bool is_json(const fs::path& file, std::string_view head) {
  const std::size_t first = head.find_first_not_of(" \t\r\n");
  return equal_ignoring_case(file.extension().string(), ".json") ||
         (first != std::string_view::npos && head[first] == '{');
}

}  // namespace

scaling::Sample& FileTimings::add(std::string variant, std::int64_t size, double time_ms) {
  return samples.emplace_back(scaling::Sample{.variant = std::move(variant),
                                              .size = size,
                                              .time_ms = time_ms,
                                              .valid = true,
                                              .validated = false,
                                              .foreign = true});
}

void FileTimings::note(const std::string& text) { notes.push_back(located(file, 0, text)); }

FileTimings read_file_timings(const fs::path& file, std::optional<double> unit_ms) {
  std::error_code error;
  if (const fs::file_status status = fs::status(file, error); !fs::is_regular_file(status)) {
    throw FileError(file, fs::is_directory(status)
                              ? "it is a folder; name its files, or use --merge"
                          : fs::exists(status) ? "it is not a regular file; save it as one"
                                               : "no such file or folder");
  }
  FileTimings timings;
  timings.file = file;
  const std::string head = head_of(file);
  if (is_json(file, head)) {
    read_json_timings(timings);
  } else if (has_column(head, "Variant") || has_column(head, "TaskName")) {
    read_raw_table(timings);
  } else {
    read_wide_table(timings, unit_ms);
  }
  if (timings.samples.empty()) {
    const std::string reason =
        timings.notes.empty() ? "" : timings.notes.front().substr(located(file, 0, "").size());
    throw FileError(file, reason.empty() ? "it has no times" : "it has no usable times: " + reason);
  }
  return timings;
}

void name_machine(FileTimings& timings, const std::optional<std::string>& typed) {
  const std::string fallback =
      timings.host_name.empty() ? std::string(scaling::unknown_machine) : timings.host_name;
  bool used = false;
  for (scaling::Sample& sample : timings.samples) {
    if (sample.machine.empty()) {
      sample.machine = as_utf8(typed.value_or(fallback));
      used = true;
    }
  }
  if (typed && !used && timings.samples.front().machine != typed) {
    timings.note("--machine is not used, since every row names its machine");
  }
}

void complete_settings(FileTimings& timings) {
  RawFile rows{.path = timings.file};
  for (const scaling::Sample& sample : timings.samples) {
    if (!timings.settings.contains(sample.task)) {
      rows.run_ids[sample.task].insert(sample.run_id);
    }
  }
  timings.settings.merge(settings_of(rows, timings.runs));
}

void separate_devices(FileTimings& timings) {
  const auto device_of = [](const scaling::Sample& sample) {
    return sample.device.empty() && sample.device_type ? std::string(name_of(*sample.device_type))
                                                       : sample.device;
  };
  std::map<std::pair<std::string, std::string>, std::set<std::string>> devices;
  for (const scaling::Sample& sample : timings.samples) {
    if (std::string device = device_of(sample); !device.empty()) {
      devices[{sample.machine, sample.variant}].insert(std::move(device));
    }
  }
  for (scaling::Sample& sample : timings.samples) {
    const std::string device = device_of(sample);
    if (!device.empty() && devices[{sample.machine, sample.variant}].size() > 1) {
      const std::string suffix = fmt::format(" ({})", device);
      // The longer name is not one of gpubench's. Any other side is guessed from it: "mine (cuda)".
      sample.device_type = sample.device_type ? sample.device_type : known_side(sample.variant);
      sample.facts.family += sample.facts.family.empty() ? "" : suffix;
      sample.variant += suffix;
    }
  }
  for (const auto& [key, names] : devices) {
    if (names.size() > 1) {
      timings.note(fmt::format("{} ran on {}, so each is a variant of its own",
                               name_text(key.second), listed({names.begin(), names.end()})));
    }
  }
}

std::vector<fs::path> without_repeats(const std::vector<fs::path>& files,
                                      std::vector<std::string>& notes) {
  std::vector<fs::path> distinct;
  for (const fs::path& file : files) {
    std::error_code missing;  // Reading it says so.
    if (std::ranges::any_of(distinct, [&](const fs::path& other) {
          return fs::equivalent(file, other, missing);
        })) {
      notes.push_back(located(file, 0, "it is given twice, and counts once"));
    } else {
      distinct.push_back(file);
    }
  }
  return distinct;
}

void require_variants(const std::vector<FileTimings>& files,
                      const std::vector<std::string>& gpu_variants) {
  std::set<std::string> variants;
  for (const FileTimings& timings : files) {
    for (const scaling::Sample& sample : timings.samples) {
      variants.insert(sample.variant);
    }
  }
  for (const std::string& name : gpu_variants) {
    if (std::ranges::none_of(variants, [&](const std::string& variant) {
          return equal_ignoring_case(variant, name);
        })) {
      throw FileError(files.front().file,
                      fmt::format("--gpu-variants names \"{}\", but the variants are {}", name,
                                  listed({variants.begin(), variants.end()}, 12)));
    }
  }
}

}  // namespace gpubench::reporting
