#include "app/record/conclusion.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "app/record/next_step.hpp"
#include "reporting/content/content.hpp"
#include "reporting/store/derived.hpp"
#include "reporting/store/layout.hpp"
#include "reporting/store/load.hpp"
#include "reporting/store/what_if_files.hpp"
#include "reporting/text/text.hpp"
#include "reporting/writers/html.hpp"
#include "reporting/writers/terminal.hpp"

namespace gpubench::app {
namespace {

/// Of a folder with several, the one that the next command follows from.
std::optional<scaling::Study> main_study(const scaling::Analysis& analysis,
                                         reporting::Scope scope) {
  const auto found = std::ranges::find_if(analysis.datasets, [scope](scaling::Dataset candidate) {
    return scope == reporting::Scope::Weak ? scaling::is_weak(candidate.study)
                                           : candidate.study == scaling::Study::Strong;
  });
  return found == analysis.datasets.end() ? std::nullopt : std::optional(found->study);
}

std::set<scaling::Study> studies_to_print(std::optional<scaling::Study> only,
                                          reporting::Scope scope) {
  using enum scaling::Study;
  if (only) {
    return {*only};
  }
  if (scope == reporting::Scope::Weak) {
    return {Weak, WeakGranularity};
  }
  return {Strong, Weak, Granularity, WeakGranularity, Batch, Limits};
}

struct Derived {
  scaling::Results results;
  scaling::Analysis analysis;
  reporting::Document document;

  Derived(Console& console, const Destination& destination, reporting::Scope scope)
      : results(reporting::load(destination.folder)),
        analysis(scaling::analyse(results, destination.physical_cores)),
        document(reporting::document_of(results, analysis)) {
    console.notes(reporting::write_derived(destination.folder, analysis, scope,
                                           reporting::report_html(document)));
  }
};

}  // namespace

void derive_both_versions(Console& console, Destination destination) {
  for (const std::filesystem::path& folder :
       {destination.folder, destination.old_version_folder()}) {
    if (reporting::has_results(folder)) {
      destination.folder = folder;
      const Derived written(console, destination, reporting::Scope::All);
    }
  }
}

bool conclude(Console& console, const Destination& destination, std::optional<scaling::Study> only,
              reporting::Scope scope) {
  const std::filesystem::path& folder = destination.folder;
  console.notes(reporting::keep_what_if(folder, destination.what_if));
  const auto [results, analysis, document] = Derived(console, destination, scope);
  const std::filesystem::path report = folder / reporting::report_file;

  console.notes(results.notes);
  console.print(
      reporting::terminal_text(document.about(studies_to_print(only, scope)), console.out().style));
  const std::optional<scaling::Study> answered = only ? only : main_study(analysis, scope);
  const NextStep next = next_step(results, analysis, answered, folder, console.launcher());
  console.suggest(next.purpose, next.command);
  console.print_aside(
      fmt::format("Charts and tables: {}\n", reporting::printable(report.string())));
  return !results.any_invalid();
}

}  // namespace gpubench::app
