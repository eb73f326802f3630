#include "reporting/store/own_files.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <map>

#include "reporting/store/file_error.hpp"
#include "reporting/store/files.hpp"
#include "reporting/store/layout.hpp"
#include "reporting/store/records/codec.hpp"
#include "reporting/store/records/derived_versions.hpp"
#include "reporting/store/records/stated_sides.hpp"
#include "reporting/store/what_if_files.hpp"
#include "reporting/tables/derived_tables.hpp"

namespace gpubench::reporting {
namespace {

constexpr std::size_t head_bytes = 4096;

/// That column is there only where a GPU is another machine's.
std::string without_gpu_machine(std::string header) {
  constexpr std::string_view column = ",GpuMachine";
  const std::size_t at = header.find(column);
  return at == std::string::npos ? header : header.erase(at, column.size());
}

/// By file name, each with a comma after its last column.
std::map<std::string, std::string> own_headers() {
  scaling::Analysis analysis;
  analysis.what_if.cards.emplace_back();
  for (const scaling::Dataset dataset : all_datasets()) {
    analysis.datasets.insert(dataset);
  }
  for (const scaling::Dataset dataset : granularity_datasets) {
    analysis.granularity.try_emplace(dataset);
  }
  std::map<std::string, std::string> headers{
      {std::string(skips_file), fmt::format("{},", fmt::join(schema_of(SkipFields{}).names, ","))}};
  for (const Table& table : tables(analysis)) {
    headers[table.name() + ".csv"] =
        without_gpu_machine(fmt::format("{},", fmt::join(table.columns(), ",")));
  }
  return headers;
}

/// An older version's header may end sooner, but not before Machine, which the thesis suite's lack.
bool is_own_header(const std::string& name, std::string header) {
  static const std::map<std::string, std::string> headers = own_headers();
  header = without_gpu_machine(std::move(header));
  header += ',';
  const auto own = headers.find(name);
  return own != headers.end() && own->second.starts_with(header) &&
         header.find(",Machine,") != std::string::npos;
}

bool begins_as_own(const std::string& name, const std::string& head) {
  const auto has = [&head](std::string_view text) { return head.find(text) != std::string::npos; };
  if (name == report_file) {
    return has("<title>gpubench report</title>");
  }
  if (name == system_info_file) {
    return head.starts_with("Run:             ") && has("\nMachine:         ");
  }
  if (name == run_file) {
    return has("\"format_version\"");
  }
  if (name == cards_file || name == prices_file) {
    return head.starts_with("Card,");
  }
  if (name == sides_file) {
    return head.starts_with("Variant,DeviceType\n");
  }
  if (name == versions_file) {
    return head.starts_with(derived_versions_csv({}));
  }
  return is_own_header(name, head.substr(0, head.find('\n')));
}

}  // namespace

bool is_results_file_name(std::string_view name) {
  return name == run_file || name == skips_file || name == system_info_file ||
         name == report_file || name == sides_file || name == cards_file || name == prices_file ||
         name == versions_file || is_raw_file_name(name) ||
         std::ranges::any_of(derived_files(),
                             [name](const DerivedFile& file) { return file.name == name; });
}

bool is_own_output(const std::filesystem::path& file) {
  // system_info.txt has the whole command line before the machine.
  const std::size_t most = file.filename() == system_info_file ? 64 * head_bytes : head_bytes;
  try {
    return begins_as_own(file.filename(), read_bytes(file, most));
  } catch (const FileError&) {
    return false;
  }
}

}  // namespace gpubench::reporting
