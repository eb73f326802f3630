#include "reporting/store/records/derived_versions.hpp"

#include <fmt/format.h>

#include "reporting/store/file_error.hpp"
#include "reporting/store/files.hpp"
#include "reporting/store/hash.hpp"
#include "reporting/store/layout.hpp"
#include "reporting/store/records/codec.hpp"

namespace gpubench::reporting {
namespace {

struct VersionFields {
  using Record = std::pair<std::string, DerivedVersion>;
  static constexpr std::size_t required = 2;

  void operator()(auto& entry, auto&& visit) const {
    visit("File", entry.first);
    visit("Version", entry.second.version);
    visit("Hash", entry.second.hash);
  }
};

}  // namespace

DerivedVersions read_derived_versions(const std::filesystem::path& folder) {
  try {
    DerivedVersions versions;
    RecordReader<VersionFields> reader(folder / versions_file);
    while (const VersionFields::Record* entry = reader.next()) {
      versions.insert(*entry);
    }
    return versions;
  } catch (const FileError&) {
    return {};
  }
}

std::string derived_versions_csv(const DerivedVersions& versions) {
  return header_of(VersionFields{}) + rows_of(VersionFields{}, {versions.begin(), versions.end()});
}

std::string this_version() { return GPUBENCH_VERSION; }

// The prefix keeps a spreadsheet from taking it for a number.
DerivedVersion version_of(std::string_view contents) {
  return {this_version(), fmt::format("xxh3:{:016x}", hash_of(contents))};
}

bool is_as_written(const std::filesystem::path& file) {
  const DerivedVersions versions = read_derived_versions(file.parent_path());
  try {
    if (file.filename() == versions_file) {
      return read_bytes(file) == derived_versions_csv(versions);
    }
    const auto listed = versions.find(file.filename().string());
    return listed != versions.end() && listed->second.hash == version_of(read_bytes(file)).hash;
  } catch (const FileError&) {
    return false;
  }
}

}  // namespace gpubench::reporting
