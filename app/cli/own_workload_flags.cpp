#include "app/cli/own_workload_flags.hpp"

#include "app/process/status.hpp"

namespace gpubench::app {

FlagGroup own_workload_flags(ModeSet modes) {
  const auto require_workload = [](const Options& o) {
    if (o.problems.workload_files.empty()) {
      throw UsageError("it has no effect without --workload");
    }
  };
  const auto set_files = [](Options& o, const Values& v) {
    o.problems.workload_files.assign(v.begin(), v.end());
  };
  return {
      "Your own code",
      {Flag{"--workload", "FILE...",
            "Measure a Python file, or a program built with <gpubench/workload.hpp>", modes,
            set_files, Arity::many}
           .selecting(Mode::strong),
       list_flag("--param", "Values for a workload's parameters, as in length=64,128", modes,
                 [=](Options& o, const Values& items) {
                   require_workload(o);
                   o.problems.workload_parameters = external::typed_parameters(items);
                 }),
       value_flag(
           "--baseline", "OLD",
           "Measure an older version of the workload in turns with it; status 1 for a regression",
           {},
           [=](Options& o, const std::string& v) {
             require_workload(o);
             if (o.problems.workload_files.size() > 1 || v.empty()) {
               throw UsageError(
                   "it takes one file, which is the older version of the one --workload");
             }
             o.problems.baseline_file = v;
           })
           .selecting(Mode::baseline),
       Flag{"--example",
            "[NAME]",
            "Print a workload to start from; alone, list them",
            {},
            [](Options& o, const Values& v) { o.example = v.back(); },
            Arity::optional}
           .selecting(Mode::example),
       value_flag("--python", "PATH",
                  "The interpreter of Python workloads (default: GPUBENCH_PYTHON, the one that "
                  "gpubench is installed in, or python3)",
                  modes,
                  [=](Options& o, const std::string& v) {
                    require_workload(o);
                    o.problems.python = v;
                  }),
       value_flag("--case-timeout", "SECONDS",
                  "Fail a workload's call that takes longer (default 600)", modes,
                  [=](Options& o, const std::string& v) {
                    require_workload(o);
                    o.protocol.case_timeout_seconds = parse_positive(v);
                  })}};
}

}  // namespace gpubench::app
