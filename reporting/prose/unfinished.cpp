#include "reporting/prose/unfinished.hpp"

#include <fmt/format.h>

#include "reporting/text/text.hpp"
#include "scaling/unfinished_runs.hpp"

namespace gpubench::reporting {

std::optional<std::string> unfinished_text(const scaling::Results& results) {
  const std::vector<scaling::UnfinishedRun> runs = scaling::unfinished_runs(results);
  if (runs.empty()) {
    return std::nullopt;
  }
  const scaling::UnfinishedRun& last = runs.back();
  return printable(fmt::format(
      "the run of {} on \"{}\" is unfinished{}{}, so these results are incomplete; {}", last.time,
      last.machine,
      last.planned == 0 ? ""
                        : fmt::format(" ({} of its {} cases are done)", last.done, last.planned),
      runs.size() == 1 ? "" : fmt::format(", like {} before it", runs.size() - 1),
      scaling::can_resume(last.dataset) ? "--resume measures the rest"
                                        : "it has no plan for --resume, so run it again"));
}

}  // namespace gpubench::reporting
