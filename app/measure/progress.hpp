#pragma once

#include "app/model/case.hpp"
#include "app/record/run_context.hpp"

namespace gpubench::app {

/// On a terminal, a bar with the time left; elsewhere, a line for each task. It is drawn between
/// runs only, so that nothing runs beside a measurement.
class Progress {
 public:
  Progress(const RunContext& context, std::size_t total_cases)
      : context_(&context), total_cases_(total_cases), start_ms_(context.clock()) {}

  void show(const Case& current, std::size_t cases_left, double ms_left);
  void show_rounds(const Case& any, std::size_t cases_left, double ms_left);

 private:
  void draw(std::size_t number, double ms_left, const std::string& activity);

  const RunContext* context_;
  std::size_t total_cases_;
  double start_ms_;
  double drawn_ms_ = 0;
  const Workload* announced_ = nullptr;
};

}  // namespace gpubench::app
