#pragma once

// Made-up timings, for tests of what is derived from them.

#include <string>
#include <vector>

#include "scaling/analysis.hpp"

namespace gpubench::made_up {

inline const std::string matmul = "MatrixMultiply";
inline const std::string life = "GameOfLife";

/// The facts of one of gpubench's own names, such as "Simd_4" and "Cuda_Ept8".
inline scaling::VariantFacts facts_of(const std::string& variant) {
  const std::size_t split = variant.rfind('_');
  const std::string end = split == std::string::npos ? "" : variant.substr(split + 1);
  const bool ept = end.starts_with("Ept");
  const bool counted = !end.empty() && end.find_first_not_of("0123456789") == std::string::npos;
  scaling::VariantFacts facts{.family = ept || counted ? variant.substr(0, split) : variant,
                              .effort = scaling::Effort::Tuned};
  if (ept) {
    facts.elements_per_thread = std::stoi(end.substr(3));
  }
  if (facts.family == "Sequential" || facts.family == "Parallel" || facts.family == "Cuda") {
    facts.effort = scaling::Effort::Textbook;
  }
  auto& here = variant.find("Cuda") == std::string::npos ? facts.threads : facts.devices;
  (variant.starts_with("Mpi") ? facts.ranks : here) = counted ? std::stoi(end) : 1;
  return facts;
}

inline scaling::DeviceType device_type(const std::string& variant) {
  return variant.find("Cuda") == std::string::npos ? scaling::DeviceType::Cpu
                                                   : scaling::DeviceType::Gpu;
}

/// A valid matmul case on machine "box"; on a GPU if the variant's name has "Cuda".
inline scaling::CaseSamples timed(const std::string& variant, std::int64_t size,
                                  std::vector<double> times_ms) {
  const auto side = static_cast<double>(size);
  return {.machine = "box",
          .task = matmul,
          .variant = variant,
          .size = size,
          .device_type = device_type(variant),
          .times_ms = std::move(times_ms),
          .facts = facts_of(variant),
          .problem = {.work = 2 * side * side * side, .elements = size * size}};
}

/// Ten equal runs.
inline scaling::CaseSamples steady(const std::string& variant, std::int64_t size, double time_ms) {
  return timed(variant, size, std::vector<double>(10, time_ms));
}

inline scaling::CaseSamples invalid(scaling::CaseSamples measured) {
  measured.valid = false;
  return measured;
}

inline scaling::StudyResults study_of(std::vector<scaling::CaseSamples> cases) {
  scaling::sort_cases(cases);
  return {.cases = std::move(cases),
          .tasks = {
              {matmul, {.throughput_unit = "GFLOP/s", .limit = std::string(scaling::fp32_limit)}}}};
}

/// Adds a raw file's cases to the results.
inline void add_cases(scaling::Results& results, scaling::Dataset dataset,
                      std::vector<scaling::CaseSamples> cases) {
  for (scaling::CaseSamples& measured : cases) {
    measured.origin = dataset.origin;
  }
  scaling::StudyResults& study = results.studies[dataset.study];
  cases.insert(cases.begin(), study.cases.begin(), study.cases.end());
  study = study_of(std::move(cases));
}

inline scaling::Analysis analyse(scaling::Dataset dataset, std::vector<scaling::CaseSamples> cases,
                                 std::optional<int> physical_cores = 4) {
  scaling::Results results;
  add_cases(results, dataset, std::move(cases));
  return scaling::analyse(results, physical_cores);
}

}  // namespace gpubench::made_up
