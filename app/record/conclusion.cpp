#include "app/record/conclusion.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "app/record/next_step.hpp"
#include "reporting/html/report.hpp"
#include "reporting/prose/answer.hpp"
#include "reporting/store/derived.hpp"
#include "reporting/store/layout.hpp"
#include "reporting/store/load.hpp"
#include "reporting/store/what_if_files.hpp"
#include "reporting/terminal/terminal.hpp"
#include "reporting/text/text.hpp"

namespace gpubench::app {
namespace {

/// Of a folder with several, the one whose answer gets the last screen.
std::optional<scaling::Study> main_study(const scaling::Analysis& analysis,
                                         reporting::Scope scope) {
  const auto found = std::ranges::find_if(analysis.datasets, [scope](scaling::Dataset candidate) {
    return scope == reporting::Scope::Weak ? scaling::is_weak(candidate.study)
                                           : candidate.study == scaling::Study::Strong;
  });
  return found == analysis.datasets.end() ? std::nullopt : std::optional(found->study);
}

}  // namespace

bool conclude(Console& console, const Destination& destination, std::optional<scaling::Study> only,
              reporting::Scope scope) {
  const std::filesystem::path& folder = destination.folder;
  console.notes(reporting::keep_what_if(folder, destination.what_if));
  const scaling::Results results = reporting::load(folder);
  const scaling::Analysis analysis = scaling::analyse(results, destination.physical_cores);
  console.notes(
      reporting::write_derived(folder, analysis, scope, reporting::report_html(results, analysis)));
  const std::filesystem::path report = folder / reporting::report_file;

  console.notes(results.notes);
  console.notes(analysis.notes());
  console.print_aside(reporting::warnings_text(results, analysis, console.err().style, only));
  console.print(reporting::tables_text(results, analysis, console.out().style, only));
  if (!only || *only == scaling::Study::Strong) {
    console.print(reporting::verdict_text(results, analysis, console.out().style));
  }
  const std::optional<scaling::Study> answered = only ? only : main_study(analysis, scope);
  console.print(reporting::answer_text(reporting::answer_of(results, analysis, answered),
                                       console.out().style));
  console.print(reporting::slow_nodes_text(results, console.out().style));
  // The command and the path stay on one line each, so that they can be copied.
  const NextStep next = next_step(results, analysis, answered, folder, console.launcher());
  console.print_aside(fmt::format("Next, {}:\n  {}\nCharts and tables: {}\n", next.purpose,
                                  reporting::printable(next.command),
                                  reporting::printable(report.string())));
  return !results.any_invalid();
}

}  // namespace gpubench::app
