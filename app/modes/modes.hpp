#pragma once

// A driver for each mode. All may throw UsageError and FileError.

#include "app/modes/invocation.hpp"

namespace gpubench::app {

/// Strong scaling, weak scaling, granularity, --crossover and --what-if.
[[nodiscard]] Status sweep(const Invocation& invocation);
[[nodiscard]] Status judge_against_gpu_results(const Invocation& invocation);
[[nodiscard]] Status compare_with_baseline(const Invocation& invocation);
[[nodiscard]] Status run_batches(const Invocation& invocation);
[[nodiscard]] Status measure_limits(const Invocation& invocation);

[[nodiscard]] Status recalculate(const Program& program, const Options& options);
[[nodiscard]] Status import_timings(const Program& program, const Options& options);
[[nodiscard]] Status merge_saved(const Program& program, const Options& options);
[[nodiscard]] Status verify_saved(const Program& program, const Options& options);
[[nodiscard]] Status compare_saved(const Program& program, const Options& options);
/// The comparison that --baseline ends with, from the two folders that it wrote.
[[nodiscard]] Status judge_versions(Console& console, const SavedOptions& saved,
                                    const Destination& destination);
[[nodiscard]] Status export_saved(const Program& program, const Options& options);

[[nodiscard]] Status list_devices(const Program& program);
[[nodiscard]] Status list_cards(const Program& program);
[[nodiscard]] Status show_example(const Program& program, const Options& options);
[[nodiscard]] Status show_version(const Program& program);

}  // namespace gpubench::app
