#include "reporting/store/records/derived_versions.hpp"

#include "reporting/store/file_error.hpp"
#include "reporting/store/records/codec.hpp"

namespace gpubench::reporting {
namespace {

struct VersionFields {
  using Record = std::pair<std::string, std::string>;
  static constexpr std::size_t required = 2;

  void operator()(auto& entry, auto&& visit) const {
    visit("File", entry.first);
    visit("Version", entry.second);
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

}  // namespace gpubench::reporting
