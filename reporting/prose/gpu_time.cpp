#include "reporting/prose/gpu_time.hpp"

#include <fmt/format.h>

#include "reporting/text/words.hpp"

namespace gpubench::reporting {
namespace {

using scaling::VerdictRow;

// Each phase is a median of its own, so their sum can pass the whole a little with no overlap.
constexpr double overlap_margin = 1.05;

}  // namespace

std::optional<PhaseShares> phase_shares(const scaling::Phases& phases, double total_ms) {
  if (!phases.compute_ms) {
    return std::nullopt;
  }
  const double kernels = std::min(*phases.compute_ms, total_ms);
  const double allocation = phases.alloc_ms.value_or(0);
  const double upload = phases.upload_ms.value_or(0);
  const double download = phases.download_ms.value_or(0);
  const double around = allocation + upload + download;
  const double rest = total_ms - kernels;
  const double squeeze = around > rest ? rest / around : 1;
  PhaseShares shares{.percent = {allocation * squeeze, upload * squeeze, kernels,
                                 download * squeeze, std::max(0.0, rest - around)},
                     .overlapped = kernels + around > overlap_margin * total_ms};
  for (double& share : shares.percent) {
    share = 100 * (share / total_ms);
  }
  return shares;
}

std::string phases_text(const VerdictRow& row) {
  const auto shares = phase_shares(row.gpu_phases, *row.gpu_ms);
  if (!shares) {
    return "";
  }
  std::vector<std::string> parts;
  for (std::size_t i = 0; i < phase_names.size(); ++i) {
    if (shares->percent[i] >= 0.5) {
      parts.push_back(fmt::format("{} {}", percent_text(shares->percent[i]), phase_names[i]));
    }
  }
  return fmt::format("At size {} the GPU's time is {}{}.", size_text(row.size),
                     listed(parts, phase_names.size()),
                     shares->overlapped ? "; more copying hides behind the kernels" : "");
}

std::string reuse_text(const Rows<VerdictRow>& compared) {
  const Rows<VerdictRow> known = where(
      compared, [](const VerdictRow& row) { return row.overhead_percent || row.break_even_reuse; });
  if (known.empty()) {
    return "";
  }
  const VerdictRow* lost =
      last_where(known, [](const VerdictRow& row) { return row.speedup <= 1; });
  if (!lost) {
    return "The trip to the device pays with one use of the data.";
  }
  if (!lost->break_even_reuse) {
    return fmt::format(
        "At size {} no reuse of the data pays for the trip: the kernels alone are no faster than "
        "the CPU.",
        size_text(lost->size));
  }
  return fmt::format(
      "At size {} the trip pays if the data is used {} on the device{}.", size_text(lost->size),
      counted(*lost->break_even_reuse, "time"),
      lost->reuse_variant == lost->gpu_variant ? "" : ", with " + name_text(lost->reuse_variant));
}

std::string cold_call_text(const VerdictRow& row) {
  if (!row.gpu_cold_ms) {
    return "";
  }
  const std::optional<double> context = row.gpu_context_ms;
  return fmt::format("The first, cold call at size {} took {}, against {} warm{}.",
                     size_text(row.size), time_text(*row.gpu_cold_ms), time_text(*row.gpu_ms),
                     context ? ", after " + time_text(*context) + " to start the device" : "");
}

}  // namespace gpubench::reporting
