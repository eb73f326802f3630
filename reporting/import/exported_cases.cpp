#include "reporting/import/exported_cases.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <sstream>

#include "reporting/store/file_error.hpp"
#include "reporting/store/layout.hpp"
#include "reporting/store/records/known_tasks.hpp"
#include "reporting/store/records/raw_file.hpp"
#include "reporting/text/words.hpp"

namespace gpubench::reporting {
namespace {

using nlohmann::json;
using scaling::Dataset;
using scaling::Sample;
using scaling::Study;

bool gives_verdict(std::optional<Dataset> dataset) {
  return dataset && dataset->study == Study::Strong;
}

template <typename Value>
std::optional<Value> amount(const json& description, const char* key) {
  const double value = description.value(key, 0.0);
  return value > 0 && value < static_cast<double>(std::numeric_limits<Value>::max())
             ? std::optional(static_cast<Value>(value))
             : std::nullopt;
}

template <typename Enum>
std::optional<Enum> one_of(const json& description, const char* key,
                           std::initializer_list<Enum> values) {
  const std::string name = description.value(key, "");
  const auto* found =
      std::ranges::find_if(values, [&](Enum value) { return scaling::name_of(value) == name; });
  return found == values.end() ? std::nullopt : std::optional(*found);
}

/// "[study/][machine/]task/variant/size"
std::optional<Sample> from_name(const std::string& name) {
  std::vector<std::string> parts;
  std::istringstream stream(name);
  for (std::string part; std::getline(stream, part, '/');) {
    parts.push_back(part);
  }
  for (const Dataset dataset : all_datasets()) {
    std::string title(study_title(dataset));
    std::ranges::replace(title, ' ', '_');
    if (parts.size() > 3 && parts.front() == title) {
      if (!gives_verdict(dataset)) {
        return std::nullopt;
      }
      parts.erase(parts.begin());
    }
  }
  if (parts.size() < 3 || parts.size() > 4) {
    return std::nullopt;
  }
  const std::string& digits = parts.back();
  std::int64_t size = 0;
  std::from_chars(digits.data(), digits.data() + digits.size(), size);
  return Sample{.task = parts[parts.size() - 3],
                .variant = parts[parts.size() - 2],
                .size = size,
                .valid = true,
                .machine = parts.size() == 4 ? parts.front() : "",
                .foreign = true};
}

}  // namespace

const Sample* ExportedCases::row_of(const std::string& name) {
  const auto [place, added] = rows_.try_emplace(name);
  std::optional<Sample>& row = place->second;
  if (added) {
    row = document_.contains("cases") ? described(document_.at("cases").at(name)) : from_name(name);
    if (row && (row->size <= 0 || row->variant.empty())) {
      throw FileError(table_.file, fmt::format("\"{}\" has no variant or no size", name));
    }
  }
  return row ? &*row : nullptr;
}

std::optional<Sample> ExportedCases::described(const json& description) {
  using enum scaling::Effort;
  using enum scaling::Precision;
  if (!gives_verdict(dataset_named(description.at("study").get<std::string>()))) {
    return std::nullopt;
  }
  Sample row{
      .task = description.at("task").get<std::string>(),
      .variant = description.at("variant").get<std::string>(),
      .size = description.at("size").get<std::int64_t>(),
      .valid = true,
      .phases = {.prepare_ms = amount<double>(description, "prepare_ms")},
      .device_type =
          one_of(description, "device_type", {scaling::DeviceType::Cpu, scaling::DeviceType::Gpu}),
      .device = description.value("device", ""),
      .machine = description.value("machine", ""),
      .facts = {.family = description.value("family", ""),
                .effort = one_of(description, "effort", {Unknown, Textbook, Tuned, Library}),
                .threads = amount<int>(description, "threads"),
                .devices = amount<int>(description, "devices"),
                .ranks = amount<int>(description, "ranks")},
      .problem = {.flops = amount<double>(description, "flops"),
                  .bytes_in = amount<double>(description, "bytes_in"),
                  .bytes_out = amount<double>(description, "bytes_out"),
                  .precision = one_of(description, "precision", {Fp64, Fp32, Tf32, Fp16, Bf16}),
                  .resident_bytes = amount<double>(description, "resident_bytes"),
                  .items = amount<double>(description, "items")},
      .validated = description.value("validated", true),
      .foreign = true};
  if (row.machine == scaling::unknown_machine) {
    row.machine.clear();
  }
  const auto settings = description.value("settings", scaling::Settings{});
  join_settings(table_.settings, {{row.task, settings}}, table_.file);
  // Rows with no run are taken to have solved the default problem, so any other needs a record.
  if (scaling::settings_difference(settings, assumed_settings(row.task))) {
    row.run_id = "exported-" + description.value("run_id", row.machine);
    if (std::ranges::count(table_.runs, row.run_id, &scaling::RunRecord::id) == 0) {
      table_.runs.push_back({.id = row.run_id,
                             .origin = scaling::Origin::GpuResults,
                             .settings = {{row.task, settings}},
                             .machine = {.name = row.machine},
                             .finished = true});
    }
  }
  return row;
}

}  // namespace gpubench::reporting
