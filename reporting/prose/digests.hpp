#pragma once

// The small tables that sum a study up.

#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include "reporting/prose/grid.hpp"
#include "reporting/prose/groups.hpp"
#include "scaling/analysis.hpp"

namespace gpubench::reporting {

/// How many variants (or other rows) and sizes (or other columns) a digest may show. The default
/// takes 80 columns and one screen.
struct DigestSize {
  std::size_t rows = 18;
  std::size_t columns = 6;
};

/// Of one study, or of all that the results hold. The room changes only what each one shows.
[[nodiscard]] std::vector<Grid> digests(const scaling::Results& results,
                                        const scaling::Analysis& analysis, DigestSize room,
                                        std::optional<scaling::Study> only = std::nullopt);

// The parts of `digests`.

/// Median time by variant and size.
[[nodiscard]] Grid strong_digest(const Matchup& matchup, const std::vector<scaling::Skip>& skips,
                                 DigestSize room);
[[nodiscard]] Grid weak_digest(const TaskRows<scaling::SummaryRow>& task,
                               const scaling::Analysis& analysis, DigestSize room);
[[nodiscard]] Grid granularity_digest(const TaskRows<scaling::GranularityRow>& task,
                                      scaling::Dataset study, DigestSize room);
/// The best of each side, and the winner, at each size.
[[nodiscard]] Grid winners_digest(std::string title, const Rows<scaling::VerdictRow>& sizes,
                                  DigestSize room);
/// One for each machine.
[[nodiscard]] std::vector<Grid> limits_digests(const std::vector<scaling::Limit>& limits);
[[nodiscard]] Grid batch_digest(const TaskRows<scaling::BatchRow>& run);

/// The batches of each run.
[[nodiscard]] std::vector<TaskRows<scaling::BatchRow>> by_run(
    const std::vector<scaling::BatchRow>& batches);
/// "Cuda, round-robin, 2 slots".
[[nodiscard]] std::string batch_name(const scaling::BatchRow& batch);

}  // namespace gpubench::reporting
