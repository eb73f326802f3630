// Any bytes are either refused with a FileError, or are read, analysed, and read back the same
// from the rows that gpubench would write for them.

#include <unistd.h>

#include <cstdint>
#include <cstdlib>
#include <fstream>

#include "reporting/store/records/codec.hpp"
#include "reporting/store/records/infer_facts.hpp"
#include "reporting/store/records/raw_file.hpp"
#include "reporting/tables/derived_tables.hpp"
#include "reporting/text/text.hpp"
#include "scaling/analysis.hpp"

namespace gpubench::reporting {
namespace {

RawFile read_bytes(std::string_view bytes, scaling::Study study) {
  static const auto file =
      std::filesystem::temp_directory_path() / ("gpubench-fuzz-" + std::to_string(getpid()));
  std::ofstream(file, std::ios::binary) << bytes;
  return read_raw_file(file, study);
}

std::string respelled(const RawFile& file) {
  const SampleFields fields{scaling::is_weak(file.dataset.study)};
  std::string csv = header_of(fields);
  for_each_sample(file, [&](scaling::Sample sample, std::size_t /*line*/) {
    sample.case_runs.reset();  // Else a short case that has become the last would be left out.
    append_row(csv, fields, sample);
  });
  return csv;
}

void analyse_as_every_study(const RawFile& file) {
  scaling::Results results;
  for (const scaling::Dataset dataset : {file.dataset,
                                         scaling::search_dataset,
                                         scaling::gpu_results_dataset,
                                         {scaling::Study::WeakGranularity}}) {
    scaling::StudyResults& copy = results.studies[dataset.study];
    for (const scaling::CaseSamples& measured : file.cases) {
      copy.cases.emplace_back(measured).origin = dataset.origin;
    }
  }
  for (auto& [study, copy] : results.studies) {
    Guesses guesses;
    copy.tasks = infer_facts(copy.cases, {}, {}, {}, guesses);
  }
  const scaling::Analysis analysis = scaling::analyse(results);
  for (const Table& table : tables(analysis)) {
    if (!is_utf8(to_csv(table))) {
      std::abort();
    }
  }
}

void exercise(std::string_view bytes) {
  const auto study = bytes.size() % 2 == 0 ? scaling::Study::Strong : scaling::Study::Weak;
  RawFile file;
  try {
    file = read_bytes(bytes, study);
  } catch (const FileError&) {
    return;
  }
  analyse_as_every_study(file);
  const std::string csv = respelled(file);
  if (read_bytes(csv, study).cases.size() != file.cases.size()) {
    std::abort();
  }
}

}  // namespace
}  // namespace gpubench::reporting

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* bytes, std::size_t size) {
  gpubench::reporting::exercise({reinterpret_cast<const char*>(bytes), size});
  return 0;
}
