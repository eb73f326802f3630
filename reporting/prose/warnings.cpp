#include "reporting/prose/warnings.hpp"

#include <fmt/format.h>

#include <set>

#include "reporting/prose/groups.hpp"
#include "reporting/text/text.hpp"
#include "reporting/text/words.hpp"

namespace gpubench::reporting {
namespace {

using scaling::RunRecord;
using scaling::Study;

bool belongs(scaling::Dataset dataset, std::optional<Study> only) {
  return !only || dataset.study == only;
}

void suspect(SuspectCase candidate, bool valid, bool throttled, std::vector<SuspectCase>& found) {
  if (!valid) {
    candidate.trouble = Trouble::invalid;
  } else if (throttled) {
    candidate.trouble = Trouble::throttled;
  } else if (candidate.time.cv_percent <= noisy_cv_percent) {
    return;
  }
  found.push_back(std::move(candidate));
}

template <typename Row>
std::string case_text(const Row& row) {
  return fmt::format("{} {} at size {}", name_text(row.task), name_text(row.variant),
                     size_text(row.size));
}

// "1 case is noisy: A" or "3 cases are noisy, such as A".
template <typename Row>
std::string cases_text(const Rows<Row>& rows, std::string_view adjective) {
  const bool one = rows.size() == 1;
  return fmt::format("{} {} {}{} {}", counted(rows.size(), "case"), one ? "is" : "are", adjective,
                     one ? ":" : ", such as", case_text(*rows.front()));
}

std::string throttle_reasons(const Rows<RunRecord>& runs) {
  std::set<std::string> reasons;
  for (const RunRecord* run : runs) {
    for (const scaling::CaseNote& note : run->case_notes) {
      for (const scaling::ClockRecord& clock : note.clocks) {
        reasons.insert(clock.throttle_reasons.begin(), clock.throttle_reasons.end());
      }
    }
  }
  return reasons.empty() ? "" : " (" + name_text(listed({reasons.begin(), reasons.end()})) + ")";
}

void warn_of_cases(const std::vector<SuspectCase>& suspects, const Rows<RunRecord>& runs,
                   std::vector<Doubt>& out) {
  for (const Rows<SuspectCase>& cases : group_by(all_of(suspects), &SuspectCase::trouble)) {
    switch (cases.front()->trouble) {
      case Trouble::invalid:
        out.push_back({cases_text(cases, "invalid") + '.',
                       "A wrong result's time means nothing. Run it again, and if it recurs, "
                       "suspect the code, and then the driver or the hardware."});
        break;
      case Trouble::throttled:
        out.push_back({cases_text(cases, "throttled") + throttle_reasons(runs) + '.',
                       "Check the card's cooling and power limit: nvidia-smi -q -d PERFORMANCE."});
        break;
      case Trouble::noisy:
        out.push_back({fmt::format("{}, whose runs vary by {}.", cases_text(cases, "noisy"),
                                   percent_text(cases.front()->time.cv_percent)),
                       "Stop other programs, or add runs with --target-error 2."});
        break;
    }
  }
}

bool is_busy(const scaling::MachineRecord& machine) {
  return machine.load_average >= std::max(1.0, machine.cpu.logical_cpus / 4.0);
}

bool is_unoptimised(const scaling::BuildRecord& build) {
  return equal_ignoring_case(build.build_type, "Debug") ||
         build.flags.find("-fsanitize") != std::string::npos;
}

// Each kind of warning is given once, for the latest run that it fits.
void warn_of_runs(const Rows<RunRecord>& runs, std::vector<Doubt>& out) {
  const auto name = [](const RunRecord* run) { return name_text(run->machine.name); };
  if (const auto* run = last_where(runs, [](const auto& r) { return is_unoptimised(r.build); })) {
    out.push_back(
        {fmt::format("A debug or sanitizer build measured {}, so its CPU times are far too long.",
                     name(run)),
         "Use the release build, which scripts/run makes."});
  }
  if (const auto* run = last_where(runs, [](const auto& r) { return is_busy(r.machine); })) {
    out.push_back(
        {fmt::format("The machine {} was busy when a run began: load {:.1f} on {}.", name(run),
                     *run->machine.load_average, counted(run->machine.cpu.logical_cpus, "CPU")),
         "Measure again when it is idle."});
  }
  if (const auto* run = last_where(runs, [](const RunRecord& r) {
        return r.machine.governor == "powersave" || r.machine.governor == "conservative";
      })) {
    out.push_back({fmt::format("The CPU governor of {} is {}, which can slow short cases.",
                               name(run), run->machine.governor),
                   "Set it with: sudo cpupower frequency-set -g performance."});
  }
  if (const auto* run =
          last_where(runs, [](const RunRecord& r) { return r.machine.wsl && !r.physical_cores; })) {
    out.push_back({fmt::format("The machine {} runs WSL, which makes up its CPU topology, so "
                               "Amdahl's fit may use the "
                               "wrong core count.",
                               name(run)),
                   "Give the true one with --physical-cores."});
  }
}

}  // namespace

std::vector<SuspectCase> suspect_cases(const scaling::Analysis& analysis,
                                       std::optional<Study> only) {
  std::vector<SuspectCase> found;
  for (const auto& [study, rows] :
       {std::pair(scaling::Dataset(Study::Strong), &analysis.summary),
        std::pair(scaling::Dataset(Study::Weak), &analysis.weak_summary),
        std::pair(scaling::search_dataset, &analysis.crossover_summary)}) {
    for (const scaling::SummaryRow& row : *rows) {
      suspect({Trouble::noisy, study, row.machine, row.task, row.variant, row.size, row.time},
              row.valid, row.throttled, found);
    }
  }
  for (const auto& [study, rows] : analysis.granularity) {
    for (const scaling::GranularityRow& row : rows) {
      suspect({Trouble::noisy, study, row.machine, row.task, row.variant, row.size, row.time},
              row.valid, false, found);
    }
  }
  std::erase_if(found, [only](const SuspectCase& one) { return !belongs(one.study, only); });
  std::stable_sort(found.begin(), found.end(), [](const SuspectCase& a, const SuspectCase& b) {
    return std::pair(a.trouble, -a.time.cv_percent) < std::pair(b.trouble, -b.time.cv_percent);
  });
  return found;
}

std::vector<Doubt> run_doubts(const scaling::Results& results, const scaling::Analysis& analysis,
                              std::optional<Study> only) {
  const Rows<RunRecord> runs = where(
      all_of(results.runs), [only](const RunRecord& run) { return belongs(run.study, only); });
  std::vector<Doubt> out;
  const auto failures = where(all_of(results.skips), [&](const scaling::Skip& skip) {
    const RunRecord* run = only && skip.failed() ? results.find_run(skip.run_id) : nullptr;
    return skip.failed() && (!run || belongs(run->study, only));
  });
  if (!failures.empty()) {
    out.push_back(
        {fmt::format("{} ({}).", cases_text(failures, "missing"),
                     shortened(failures.front()->reason, 200)),
         fmt::format("See skipped.csv{}.",
                     !only || scaling::can_resume(*only) ? "; --resume tries again" : "")});
  }
  const auto wrong = where(all_of(analysis.batches), std::not_fn(&scaling::BatchRow::valid));
  if (!wrong.empty() && only.value_or(Study::Batch) == Study::Batch) {
    out.push_back(
        {fmt::format("A batch of {} has invalid jobs.", name_text(wrong.front()->variant)),
         "See batch_raw_results.csv, and do not use its rate."});
  }
  warn_of_cases(suspect_cases(analysis, only), runs, out);
  warn_of_runs(runs, out);
  return out;
}

std::vector<std::string> warnings(const scaling::Results& results,
                                  const scaling::Analysis& analysis, std::optional<Study> only) {
  std::vector<std::string> texts;
  for (const Doubt& doubt : run_doubts(results, analysis, only)) {
    texts.push_back(doubt.text());
  }
  return texts;
}

}  // namespace gpubench::reporting
