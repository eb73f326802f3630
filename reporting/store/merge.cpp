#include "reporting/store/merge.hpp"

#include "reporting/store/intake/intake.hpp"
#include "reporting/store/layout.hpp"
#include "reporting/store/load.hpp"

namespace gpubench::reporting {
namespace {

namespace fs = std::filesystem;
using scaling::Dataset;

void refuse_own_input(const fs::path& input, const fs::path& destination) {
  std::error_code absent;
  bool same = fs::equivalent(input, destination, absent);
  for (const Dataset dataset : all_datasets()) {
    same = same || fs::equivalent(input, destination / raw_file(dataset), absent);
  }
  if (same) {
    throw FileError(input,
                    "an input never changes, so it cannot be the destination too; choose another "
                    "--results-dir, or leave it out of the inputs to merge into it");
  }
}

}  // namespace

std::vector<std::string> merge(const std::vector<fs::path>& inputs, const fs::path& destination,
                               const std::optional<std::string>& machine) {
  std::vector<Source> sources;
  for (const fs::path& input : inputs) {
    refuse_own_input(input, destination);
    sources.push_back(source_of(input, read_saved(input)));
  }
  // A new folder is made last, so that a refusal leaves nothing behind.
  std::optional<FolderLock> lock;
  if (is_present(destination)) {
    lock.emplace(destination);
    recover(destination);
  }
  Intake intake(destination);
  intake.add(std::move(sources), {.machine = machine});
  if (!lock) {
    create_folder(destination);
    lock.emplace(destination);
    if (has_results(destination)) {
      throw FileError(destination, "another gpubench wrote to this folder meanwhile; merge again");
    }
  }
  return intake.commit();
}

}  // namespace gpubench::reporting
