#include "reporting/store/records/infer_facts.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <map>

#include "reporting/store/records/known_names.hpp"
#include "reporting/store/records/known_tasks.hpp"
#include "reporting/store/records/name_words.hpp"
#include "reporting/text/text.hpp"
#include "reporting/text/words.hpp"

namespace gpubench::reporting {
namespace {

using scaling::CaseSamples;
using scaling::DeviceType;
using scaling::SkipKind;
using scaling::VariantFacts;

/// All that a variant's name says or suggests.
struct NameReading {
  std::optional<VariantFacts> known;
  NameParts parts;

  NameReading(std::string_view variant, bool known_task)
      : known(known_variant(variant, known_task)), parts(split_name(variant)) {}
};

/// Returns whether it guessed a count of threads.
bool complete(VariantFacts& facts, const std::string& variant, DeviceType side,
              const NameReading& name) {
  if (side == DeviceType::Gpu) {
    facts.threads.reset();  // In a person's file, those of a block or of the host.
  }
  // A stated family says how much of the name is a count.
  const bool splits = facts.family.empty() || facts.family == name.parts.family;
  bool guessed = false;
  if (splits && !facts.workers() && name.known) {
    facts.threads = name.known->threads;
    facts.devices = name.known->devices;
    facts.ranks = name.known->ranks;
  } else if (splits && !facts.workers() && name.parts.count && side == DeviceType::Cpu) {
    facts.threads = name.parts.count;
    guessed = true;
  }
  if (splits && !facts.elements_per_thread) {
    facts.elements_per_thread = name.parts.elements_per_thread;
  }
  if (facts.family.empty()) {
    const auto count = name.parts.count;
    const bool counted =
        count && (count == facts.threads || count == facts.devices || count == facts.ranks);
    facts.family = name.known || counted || name.parts.elements_per_thread
                       ? std::string(name.parts.family)
                       : variant;
  }
  if (!facts.effort) {
    facts.effort = name.known ? name.known->effort : scaling::Effort::Unknown;
  }
  // A column of ones says that there was no MPI.
  if (facts.ranks == 1 && facts.family == variant) {
    facts.ranks.reset();
  }
  return guessed;
}

/// Gives each case whose rows state no side the one that the person stated, or that the names of
/// its task's variants show.
void add_sides(std::vector<CaseSamples>& cases, const StatedSides& stated) {
  using Sides = std::map<std::string_view, std::optional<DeviceType>>;
  std::map<std::string_view, Sides> tasks;
  for (CaseSamples& measured : cases) {
    const auto found = takes_stated_side(measured) ? stated.find(measured.variant) : stated.end();
    measured.is_left_out = found != stated.end() && !found->second;
    if (measured.is_left_out) {
      continue;
    }
    measured.device_type = found == stated.end() ? measured.device_type : *found->second;
    measured.side_known = measured.side_stated || found != stated.end();
    if (const auto [side, is_new] = tasks[measured.task].try_emplace(measured.variant); is_new) {
      side->second = measured.side_known ? measured.device_type : side_in(measured.variant);
    }
  }
  for (auto& [task, sides] : tasks) {
    std::vector<NamedSide> variants;
    for (const auto& [variant, side] : sides) {
      variants.push_back({variant, side});
    }
    complete_sides(variants, true);
    for (const NamedSide& variant : variants) {
      sides[variant.name] = variant.side;
    }
  }
  for (CaseSamples& measured : cases) {
    if (!measured.side_known) {
      const std::optional<DeviceType> side = tasks[measured.task][measured.variant];
      measured.side_known = side.has_value();
      measured.device_type = side.value_or(DeviceType::Cpu);
    }
  }
}

class Inference {
 public:
  Inference(const scaling::SettingsByTask& settings, const std::vector<scaling::RunRecord>& runs,
            Guesses& guesses)
      : settings_(&settings), guesses_(&guesses) {
    for (const scaling::RunRecord& run : runs) {
      for (const auto& [task, facts] : run.tasks) {
        recorded_[{run.id, task}] = {&facts, run.is_own(task)};
      }
    }
  }

  void add(CaseSamples& measured) {
    const auto record = recorded_.find({measured.run_id, measured.task});
    const scaling::TaskModel* model =
        record == recorded_.end() ? known_task(measured.task) : nullptr;
    const NameReading& name = reading_of(measured.variant, model != nullptr);
    if (complete(measured.facts, measured.variant, measured.device_type, name)) {
      guesses_->thread_counts.insert(measured.variant);
    }
    if (record != recorded_.end()) {
      tasks_[measured.task] = *record->second.facts;
    } else if (model != nullptr) {
      add_known_problem(measured, *model, name);
    }
    // Someone else's rows may be of another problem, unless they say what they computed in.
    const bool is_own = record != recorded_.end() && record->second.is_own;
    if (!is_own && (!measured.foreign || name.known || measured.problem.precision)) {
      measured.problem.complete_from(
          {.counts = built_in_counts(measured.task, measured.size, settings_of(measured))});
    }
    if (!measured.problem.work && measured.problem.flops) {
      add_work_from_flops(measured);
    }
    if (measured.problem.precision) {
      precisions_[measured.task].insert(*measured.problem.precision);
    } else {
      without_precision_.insert(measured.task);
    }
  }

  scaling::FactsByTask finish() {
    for (const auto& [task, precisions] : precisions_) {
      scaling::TaskFacts& facts = tasks_[task];
      if (precisions.contains(scaling::Precision::Tf32) && !facts.gpu_precision) {
        facts.precision = scaling::Precision::Tf32;
        facts.checksum_tolerance =
            std::max(facts.checksum_tolerance, scaling::tf32_checksum_tolerance);
      } else if (!facts.precision && precisions.size() == 1 && !without_precision_.contains(task)) {
        facts.precision = *precisions.begin();
      }
    }
    return std::move(tasks_);
  }

 private:
  struct RecordedTask {
    const scaling::TaskFacts* facts = nullptr;
    bool is_own = false;  ///< A person's workload.
  };

  const NameReading& reading_of(const std::string& variant, bool known_task) {
    return names_.try_emplace({variant, known_task}, variant, known_task).first->second;
  }

  [[nodiscard]] const scaling::Settings& settings_of(const CaseSamples& measured) const {
    static const scaling::Settings defaults;
    const auto settings = settings_->find(measured.task);
    return settings == settings_->end() ? defaults : settings->second;
  }

  void add_known_problem(CaseSamples& measured, const scaling::TaskModel& model,
                         const NameReading& name) {
    scaling::ProblemFacts known =
        model.problem(measured.size, settings_of(measured), measured.device_type);
    if (!name.known) {
      known.precision.reset();  // Someone else's "MatrixMultiply" may be in any.
    }
    if (model.throughput_unit == scaling::flops_unit && measured.problem.flops) {
      known.work = measured.problem.flops;
    }
    measured.problem.complete_from(known);
    if (!tasks_.contains(measured.task)) {
      (tasks_[measured.task] = model.facts()).precision.reset();  // The rows decide it.
    }
  }

  void add_work_from_flops(CaseSamples& measured) {
    std::string& unit = tasks_[measured.task].throughput_unit;
    if (unit.empty() || unit == scaling::flops_unit) {
      unit = scaling::flops_unit;
      measured.problem.work = measured.problem.flops;
    }
  }

  const scaling::SettingsByTask* settings_;
  Guesses* guesses_;
  /// By run and task.
  std::map<std::pair<std::string_view, std::string_view>, RecordedTask> recorded_;
  std::map<std::pair<std::string_view, bool>, NameReading> names_;
  std::map<std::string, std::set<scaling::Precision>> precisions_;
  std::set<std::string_view> without_precision_;  ///< The tasks that have such a case.
  scaling::FactsByTask tasks_;
};

/// Release 1 stored only a sentence.
SkipKind kind_of_reason(std::string_view reason) {
  if (reason.starts_with(scaling::failed_prefix)) {
    return SkipKind::Failed;
  }
  constexpr auto phrases = std::to_array<std::pair<std::string_view, SkipKind>>(
      {{"predict it far behind", SkipKind::Behind},
       {"over --max-run-time", SkipKind::TooSlow},
       {" bytes o", SkipKind::Memory},
       {" runs at most ", SkipKind::ThreadLimit},
       {"OMP_THREAD_LIMIT", SkipKind::ThreadLimit}});
  for (const auto& [phrase, kind] : phrases) {
    if (reason.find(phrase) != std::string_view::npos) {
      return kind;
    }
  }
  return SkipKind::Unavailable;
}

}  // namespace

std::string Guesses::note() const {
  std::vector<std::string> names;
  std::ranges::transform(thread_counts, std::back_inserter(names), name_text);
  return names.empty() ? ""
                       : printable(fmt::format("The number that ends {} is taken for a count of "
                                               "threads; a Threads or Family column overrides that",
                                               listed(names, 12)));
}

scaling::FactsByTask infer_facts(std::vector<CaseSamples>& cases,
                                 const scaling::SettingsByTask& settings,
                                 const std::vector<scaling::RunRecord>& runs,
                                 const StatedSides& sides, Guesses& guesses) {
  add_sides(cases, sides);
  Inference inference(settings, runs, guesses);
  for (CaseSamples& measured : cases) {
    inference.add(measured);
  }
  scaling::FactsByTask tasks = inference.finish();
  scaling::sort_cases(cases);
  return tasks;
}

void infer_facts(scaling::Skip& skip) {
  if (!skip.kind) {
    skip.kind = kind_of_reason(skip.reason);
  }
  const NameReading name(skip.variant, known_task(skip.task) != nullptr);
  skip.device_type = skip.device_type.value_or(side_in(skip.variant).value_or(DeviceType::Cpu));
  complete(skip.facts, skip.variant, *skip.device_type, name);
}

void infer_facts(scaling::RunRecord& run) {
  if (!run.tasks.empty()) {
    return;  // Only release 1's records have none.
  }
  if (run.build.blas_library == "generic BLAS") {
    run.build.blas_recognised = false;
  }
  for (scaling::CaseNote& note : run.case_notes) {
    if (note.runtime.empty()) {
      note.runtime = known_runtime(note.variant);
    }
  }
}

}  // namespace gpubench::reporting
