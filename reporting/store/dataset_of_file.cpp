#include "reporting/store/dataset_of_file.hpp"

#include "reporting/store/file_error.hpp"
#include "reporting/store/layout.hpp"
#include "reporting/store/records/codec.hpp"
#include "reporting/store/records/known_names.hpp"

namespace gpubench::reporting {
namespace {

namespace fs = std::filesystem;
using scaling::Dataset;
using scaling::Study;

template <typename Fields>
bool has_columns_of(const fs::path& file) {
  try {
    const CsvReader reader(file, schema_of(Fields{}));
    return true;
  } catch (const FileError&) {
    return false;
  }
}

struct Kind {
  bool weak = false;
  bool granularity = false;
};

Kind kind_of_rows(const fs::path& file) {
  RecordReader reader(file, SampleFields{.weak = true});
  const scaling::Sample* row = reader.next();
  const bool weak = row != nullptr && row->base_size;
  for (; row != nullptr; row = reader.next()) {
    if (!row->facts.elements_per_thread && !split_name(row->variant).elements_per_thread) {
      return {weak, false};
    }
  }
  return {weak, true};
}

}  // namespace

/// The longest name that fits: alice_weak_raw_results.csv ends with two.
Dataset dataset_of_name(const std::string& name) {
  Dataset found = Study::Strong;
  for (const Dataset dataset : all_datasets()) {
    if (has_samples(dataset) && name.ends_with(raw_file(dataset)) &&
        raw_file(dataset).size() > raw_file(found).size()) {
      found = dataset;
    }
  }
  return found;
}

Dataset dataset_of_file(const fs::path& file) {
  const std::string name = file.filename();
  if (!has_columns_of<SampleFields>(file)) {
    if (has_columns_of<JobFields>(file) || name == raw_file(Study::Batch)) {
      return Study::Batch;
    }
    return has_columns_of<LimitFields>(file) || name == raw_file(Study::Limits) ? Study::Limits
                                                                                : Study::Strong;
  }
  if (const Dataset named = dataset_of_name(name); named != Study::Strong) {
    return named;
  }
  const Kind kind = kind_of_rows(file);
  if (kind.granularity && name != raw_file(Study::Strong)) {
    return kind.weak ? Study::WeakGranularity : Study::Granularity;
  }
  return kind.weak ? Study::Weak : Study::Strong;
}

}  // namespace gpubench::reporting
