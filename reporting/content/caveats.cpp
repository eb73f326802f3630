#include "reporting/content/caveats.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "reporting/text/words.hpp"

namespace gpubench::reporting {
namespace {

namespace caveat = scaling::caveat;

/// Each is whole sentences.
struct Words {
  std::string fact;
  std::string advice;
};

constexpr std::size_t most_variants_named = 20;

std::string sizes_text(const std::vector<std::int64_t>& sizes) {
  std::vector<std::string> texts;
  texts.reserve(sizes.size());
  for (const std::int64_t size : sizes) {
    texts.push_back(size_text(size));
  }
  return listed(texts, 5);
}

std::string names_text(std::vector<std::string> names, std::size_t most = most_variants_named) {
  std::ranges::transform(names, names.begin(), name_text);
  return listed(names, most);
}

std::string machines_text(const std::vector<std::string>& machines) {
  return names_text(machines, 3);
}

/// "1 case is noisy: A" or "3 weak scaling cases are noisy, such as A".
std::string cases_text(std::size_t count, scaling::Study study, std::string_view adjective,
                       const scaling::CaseKey& first) {
  const std::string noun =
      study == scaling::Study::Strong ? "case" : fmt::format("{} case", study_title(study));
  return fmt::format("{} {} {}{} {} {} at size {}", counted(count, noun), count == 1 ? "is" : "are",
                     adjective, count == 1 ? ":" : ", such as", name_text(first.task),
                     name_text(first.variant), size_text(first.size));
}

/// A note begins in lower case and has no full stop. It may begin with a path, which stays as it
/// is.
std::string with_full_stop(std::string_view note) {
  return shortened(note, 600) + (note.ends_with('.') ? "" : ".");
}

std::string why_left_out(const caveat::LeftOut::Variant& variant) {
  const std::string size = size_text(variant.size);
  std::string reason = (variant.is_invalid ? "invalid at size " : "no result at size ") + size;
  reason = variant.size == 0 ? "its size is not known" : reason;
  if (variant.near_miss) {
    reason +=
        fmt::format(", but {} admits it at these sizes", settings_that_admit(*variant.near_miss));
  }
  return fmt::format("{} ({})", name_text(variant.name), reason);
}

std::string why_excluded(const scaling::ExcludedRows& rows) {
  const auto left_out_since = [&rows](std::string_view cause) {
    return fmt::format("The verdict leaves out the {} rows of {}{}, which {}{}",
                       rows.origin == scaling::Origin::Search ? "crossover" : "imported", rows.task,
                       rows.machine.empty() ? "" : fmt::format(" on machine \"{}\"", rows.machine),
                       cause, rows.difference.empty() ? "" : fmt::format(" ({})", rows.difference));
  };
  using enum scaling::ExcludedRows::Reason;
  switch (rows.reason) {
    case OtherProblem:
      return left_out_since("solved another problem");
    case OtherDevice:
      return left_out_since("ran on another device");
    case OtherCode:
      return left_out_since("measured other code");
    case OtherInput:
      return left_out_since("had another input");
    case OnNeitherSide:
      return fmt::format(
          "The verdict leaves out {}, which neither --cpu-variants nor --gpu-variants named",
          rows.difference);
    case TooManyPairs:
      break;
  }
  return fmt::format(
      "No machine's CPU is set against another's GPU for {}, since its machines ({}) make over "
      "10,000 pairs; give rows that belong together one Machine, or use fewer files",
      rows.task, rows.difference);
}

struct Wording {
  bool compared;

  [[nodiscard]] std::string cpu_held_back(std::string_view reason) const {
    return fmt::format(
        "{}: {}", compared ? "This flatters the GPU" : "The CPU may be faster than this", reason);
  }
  [[nodiscard]] std::string cpu_perhaps_held_back(std::string_view reason) const {
    return compared ? fmt::format("This may flatter the GPU: {}", reason) : cpu_held_back(reason);
  }

  Words operator()(const caveat::TextbookCpu& /*it*/) const {
    return {cpu_held_back("no tuned CPU variant has a result at the GPU's best size."),
            "Measure the tuned and library variants too."};
  }

  Words operator()(const caveat::TextbookGpu& /*it*/) const {
    return {
        "This flatters the CPU: only textbook GPU kernels have a result at the GPU's best size.",
        "Measure the tuned and library variants too, or see skipped.csv for why they did not run."};
  }

  Words operator()(const caveat::PortableGpuLibrary& /*it*/) const {
    return {
        "The GPU's best was CLBlast, and its maker's own library (rocBLAS, oneMKL or cuBLAS) may "
        "be faster.",
        "Time that library in a workload of your own."};
  }

  Words operator()(const caveat::UnknownEffort& it) const {
    return {cpu_perhaps_held_back(
                fmt::format("gpubench cannot tell whether {} is tuned code or a plain loop.",
                            name_text(it.variant))),
            fmt::format("If it is tuned or a library, say so {}.",
                        it.foreign ? "in the raw file's Effort column, and run --recalc"
                                   : "with its effort, in the workload's file")};
  }

  Words operator()(const caveat::PartOfMachine& it) const {
    return {cpu_held_back(fmt::format("the job was given {} of {} CPUs{}.", it.usable_cpus,
                                      it.logical_cpus, it.by_quota ? ", by a quota" : "")),
            "Run it with the whole machine."};
  }

  Words operator()(const caveat::IdleCores& it) const {
    return {
        cpu_held_back(fmt::format("no {} variant ran on more than {} of the {} cores.",
                                  it.optimised ? "tuned or library" : "CPU", it.threads, it.cores)),
        it.skip ? fmt::format("{} has no result at size {} ({}).", name_text(it.skip->variant),
                              size_text(it.skip->size), shortened(it.skip->reason, 200))
                : fmt::format("Add --threads {}.", it.cores)};
  }

  Words operator()(const caveat::LibraryLimit& it) const {
    return {cpu_perhaps_held_back(fmt::format(
                "the library behind {} was limited to {}, and the CPU has {}.",
                name_text(it.family), counted(it.threads, "thread"), counted(it.cores, "core"))),
            "Use a build of it that allows more."};
  }

  Words operator()(const caveat::UnknownBlas& it) const {
    return {cpu_perhaps_held_back(fmt::format(
                "gpubench does not know this BLAS ({}), so it cannot set its threads, and it may "
                "not be tuned.",
                name_text(it.library))),
            "Build with OpenBLAS, MKL or BLIS."};
  }

  Words operator()(const caveat::SerialCpu& it) const {
    return {
        cpu_perhaps_held_back(
            fmt::format("{} is no faster on {} than on one ({} against {} at size {}).",
                        name_text(it.family), counted(it.threads, "thread"), time_text(it.time_ms),
                        time_text(it.one_thread_ms), size_text(it.size))),
        "Add a CPU variant that uses every core. If this one does, measure on an idle machine."};
  }

  Words operator()(const caveat::MissingVariant& it) const {
    const bool gpu = it.side == scaling::DeviceType::Gpu;
    const std::string reason = fmt::format(
        "{} is the best {} variant at size {}, but has no result at {}, where the {} wins.",
        name_text(it.variant), gpu ? "GPU" : "CPU", size_text(it.best_at), size_text(it.size),
        gpu ? "CPU" : "GPU");
    return {gpu ? "This may flatter the CPU: " + reason : cpu_perhaps_held_back(reason),
            "Time it there too."};
  }

  Words operator()(const caveat::FlatGpuTime& it) const {
    return {fmt::format("The program probably did not wait for the device: the time of {} stays "
                        "flat from size {} to {}, while the CPU's grows {}.",
                        name_text(it.variant), size_text(it.from_size), size_text(it.size),
                        ratio_text(it.cpu_growth)),
            "Stop the clock only once the result is in host memory."};
  }

  Words operator()(const caveat::FallingTime& it) const {
    const bool gpu = it.side == scaling::DeviceType::Gpu;
    return {
        fmt::format("The {}'s best time falls as the size grows: {} at size {}, but {} at {}.",
                    gpu ? "GPU" : "CPU", time_text(it.from_ms), size_text(it.from_size),
                    time_text(it.time_ms), size_text(it.size)),
        fmt::format("One of them is probably wrong: check for {}.",
                    gpu ? "a failed launch, a missing wait for the device, or start-up on the clock"
                        : "work that was left out, a mixed-up unit, or start-up on the clock")};
  }

  Words operator()(const caveat::NoTransfers& it) const {
    return {
        fmt::format(
            "The time of {} at size {} probably leaves out transfers: it would need {} GB/s to a "
            "device, and its link gives at most {}.",
            name_text(it.variant), size_text(it.size), number_text(it.gigabytes_per_second),
            it.link_gigabytes_per_second),
        "Time from host memory to host memory."};
  }

  Words operator()(const caveat::UnlikePrecision& it) const {
    const std::string errors =
        it.gpu_error ? fmt::format(" At size {} their worst errors are {:.2g} and {:.2g}.",
                                   size_text(it.size), *it.cpu_error, *it.gpu_error)
                     : "";
    return {fmt::format("The sides differ in precision: {} on the CPU and {} on the GPU.{}",
                        scaling::name_of(it.cpu), scaling::name_of(it.gpu), errors),
            errors.empty() ? "Time both in the one that you need." : ""};
  }

  Words operator()(const caveat::UnlikeInput& it) const {
    return {fmt::format("The sides solved different problems: at size {}, the input is {:.0f} "
                        "bytes on the CPU and {:.0f} on the GPU.",
                        size_text(it.size), it.cpu_bytes, it.gpu_bytes),
            "Time both on the same input."};
  }

  Words operator()(const caveat::NoCommonSize& it) const {
    return {fmt::format("The sides share no size: the CPU has {}, and the GPU {}.",
                        sizes_text(it.cpu_sizes), sizes_text(it.gpu_sizes)),
            "Time both at the same sizes."};
  }

  Words operator()(const caveat::UnpreparedGpu& it) const {
    return {fmt::format("{} has no `prepare`, so its time includes any upload of resident data.",
                        name_text(it.variant)),
            "Give it one that puts the data on the device."};
  }

  Words operator()(const caveat::SlowFp64& it) const {
    return {
        fmt::format("{} has slow float64: 1/{:.0f} of its float32 speed.", name_text(it.device),
                    1 / it.ratio),
        "A card built for it, such as an A100 or an H100, has 1/2, and may give another answer."};
  }

  Words operator()(const caveat::NotValidated& it) const {
    return {fmt::format("The results{} were not validated, and a wrong one can be fast.",
                        it.variants.empty() ? "" : " of " + names_text(it.variants))};
  }

  Words operator()(const caveat::FaultyReference& it) const {
    if (it.fault == scaling::ReferenceFault::AllNan) {
      return {fmt::format("The results were not validated: the reference is all NaN at size {}.",
                          size_text(it.size)),
              "Look for an overflow or a division by zero, or give setup another input."};
    }
    return {fmt::format("The results were not validated: the reference differs from itself at size "
                        "{}, as with random numbers or unordered output.",
                        size_text(it.size)),
            "Draw random numbers in setup, or define canonical or check."};
  }

  Words operator()(const caveat::UnseenGpu& it) const {
    return {fmt::format("Nothing shows that {} used a GPU, so {} times count as the CPU's.",
                        names_text(it.variants), it.variants.size() == 1 ? "its" : "their"),
            "A library may have fallen back to the CPU. If the GPU is one that gpubench cannot "
            "see, name it in the variant's device."};
  }

  Words operator()(const caveat::LeftOut& it) const {
    std::vector<std::string> sentences;
    for (const scaling::DeviceType side : {scaling::DeviceType::Cpu, scaling::DeviceType::Gpu}) {
      std::vector<std::string> variants;
      for (const caveat::LeftOut::Variant& variant : it.variants) {
        if (variant.side == side) {
          variants.push_back(why_left_out(variant));
        }
      }
      if (!variants.empty()) {
        sentences.push_back(fmt::format("The {}'s fastest variant may be left out: {}.",
                                        side == scaling::DeviceType::Cpu ? "CPU" : "GPU",
                                        listed(variants, most_variants_named)));
      }
    }
    return {fmt::to_string(fmt::join(sentences, " "))};
  }

  Words operator()(const caveat::FasterThanMemory& it) const {
    return {fmt::format(
                "{} is faster than memory: {} for {:.0f} MB of input and result at size {}.",
                name_text(it.variant), time_text(it.time_ms), it.bytes / 1e6, size_text(it.size)),
            "If it returns a cached result or a view, that is not the time of the work."};
  }

  Words operator()(const caveat::CompilesEachCall& it) const {
    return {fmt::format("The times of {} include compiling, which happens on every call.",
                        names_text(it.variants)),
            "Compile once, outside the function or under functools.cache."};
  }

  Words operator()(const caveat::UnsettledSearch& /*it*/) const {
    return {
        "The budget ended the search before the answer had settled, so other sizes may have "
        "another answer.",
        "Raise --budget, or give the sizes that you run."};
  }

  Words operator()(const caveat::OtherGpuCode& /*it*/) const {
    return {"The GPU's machine ran another version of the workload's code.",
            "Time both sides with the same files."};
  }

  Words operator()(const caveat::WinEndsEarly& it) const {
    return {fmt::format("Only the CPU has results above size {}.", size_text(it.size))};
  }

  Words operator()(const caveat::LooseCeiling& it) const {
    if (!it.counts_link && !it.counts_arithmetic) {
      return {"Only the launch bounds the ceiling.",
              "A raw file's BytesIn, BytesOut, Flops and Precision columns give a real one, if the "
              "card has those rates."};
    }
    return {
        fmt::format("The ceiling counts {}, so it is loose.",
                    it.counts_link ? "transfers but no computing" : "computing but no transfers")};
  }

  Words operator()(const caveat::UntunedCeiling& /*it*/) const {
    return {"The CPU code may be untuned; faster code would lower a card's speedup."};
  }

  Words operator()(const caveat::NoEstimate& it) const {
    constexpr std::string_view remedy = "For one, declare traffic(n), launches(n) and flops(n).";
    const std::string advice =
        "traffic(n) is the bytes that a call would move through a card's memory, and launches(n) "
        "its kernels.";
    if (it.reason == scaling::WhyNoEstimate::UnknownRate) {
      std::vector<std::string> cards;
      std::ranges::transform(it.cards, std::back_inserter(cards), name_text);
      return {
          fmt::format("There is no estimate for {}, whose figures lack a rate that it needs: "
                      "of the link, the memory or this precision.",
                      listed(cards))};
    }
    if (it.reason == scaling::WhyNoEstimate::UnknownPrecision) {
      return {
          "There is no estimate, since the input and the result differ in precision. Declare "
          "the one that the flops are in, with precision= on a variant."};
    }
    if (it.reason == scaling::WhyNoEstimate::LittleModelled) {
      return {
          fmt::format("There is no estimate: {:.0f}% of the time is in NumPy operations that "
                      "are modelled, and {} must be.{} {}",
                      std::floor(100 * it.modelled_share),
                      fraction_text(scaling::least_modelled_share),
                      it.function.empty()
                          ? ""
                          : fmt::format(" Much of the rest is in {}.", name_text(it.function)),
                      remedy),
          advice + " Other libraries, Python loops, sorting and random numbers are not modelled."};
    }
    if (it.is_own) {
      return {fmt::format("There is no estimate, since no operations were counted. {}", remedy),
              advice +
                  " gpubench itself counts only NumPy code of under 100,000 operations, and "
                  "needs --what-if while measuring if that code is slow to start."};
    }
    return {"There is no estimate, since no operations were counted.",
            "Measure the code with --workload to get one."};
  }

  Words operator()(const caveat::PartlyDeclared& it) const {
    return {
        fmt::format("The estimate may be too hopeful.{}{}",
                    it.lacks_flops ? " With no flops(n), arithmetic counts as free." : "",
                    it.lacks_traffic ? " With no traffic(n), the data counts as read once." : "")};
  }

  Words operator()(const caveat::ExceedsCardMemory& it) const {
    std::vector<std::string> cases;
    cases.reserve(it.cards.size());
    for (const auto& [card, size] : it.cards) {
      cases.push_back(fmt::format("from size {} on {}", size_text(size), name_text(card)));
    }
    return {fmt::format("The data does not fit in the card: {}.", listed(cases, cases.size()))};
  }

  Words operator()(const caveat::Unfinished& it) const {
    const scaling::UnfinishedRun& run = it.latest;
    return {fmt::format("The {} of {} on {} is unfinished{}{}, so these results are incomplete.",
                        run.dataset == scaling::Study::Strong
                            ? "run"
                            : fmt::format("{} run", study_title(run.dataset)),
                        name_text(run.time), name_text(run.machine),
                        run.planned == 0
                            ? ""
                            : fmt::format(" ({} of its {} cases are done)", run.done, run.planned),
                        it.earlier == 0 ? "" : fmt::format(", like {} before it", it.earlier)),
            scaling::can_resume(run.dataset) ? "--resume measures the rest."
                                             : "It has no plan for --resume, so run it again."};
  }

  Words operator()(const caveat::NoGpuRan& it) const {
    if (it.reasons.empty()) {
      return {it.foreign
                  ? "No variant is taken for a GPU; --gpu-variants names those that ran on one."
                  : "No variant that was measured ran on a GPU."};
    }
    const bool has_two = it.reasons.size() > 1;
    return {fmt::format("No GPU ran: {}{}{}{}.", shortened(it.reasons[0], 140),
                        has_two ? "; and " : "", has_two ? shortened(it.reasons[1], 140) : "",
                        it.reasons.size() > 2 ? "; skipped.csv has more" : "")};
  }

  Words operator()(const caveat::NoCeilings& /*it*/) const {
    return {
        "There are no ceilings: they need a valid CPU time from strong scaling or --crossover."};
  }

  Words operator()(const scaling::ExcludedRows& it) const {
    return {with_full_stop(why_excluded(it))};
  }

  Words operator()(const scaling::WithheldTask& it) const {
    return {fmt::format("{} has no verdict: gpubench cannot tell which side {} ran on.",
                        name_text(it.task), names_text(it.variants)),
            "Say it with --recalc, --cpu-variants and --gpu-variants."};
  }

  Words operator()(const caveat::FailedCases& it) const {
    const scaling::Skip& first = it.first;
    return {fmt::format(
                "{} ({}).",
                cases_text(it.count, it.study, "missing", {first.task, first.variant, first.size}),
                shortened(first.reason, 200)),
            it.can_resume ? "See skipped.csv; --resume tries again." : "See skipped.csv."};
  }

  Words operator()(const caveat::TextbookBatch& /*it*/) const {
    return {"This flatters the CPU: only textbook GPU kernels ran the batch.",
            "Choose tasks that one tuned or library variant has all of."};
  }

  Words operator()(const caveat::InvalidBatch& it) const {
    return {fmt::format("A batch of {} has invalid jobs.", name_text(it.variant)),
            "See batch_raw_results.csv, and do not use its rate."};
  }

  Words operator()(const caveat::SuspectCases& it) const {
    const auto cases_are = [&it](std::string_view adjective) {
      return cases_text(it.count, it.worst.dataset.study, adjective, it.worst.key);
    };
    if (it.worst.trouble == scaling::Trouble::Invalid) {
      return {cases_are("invalid") + '.',
              "A wrong result's time means nothing. Run it again, and if it recurs, "
              "suspect the code, and then the driver or the hardware."};
    }
    if (it.worst.trouble == scaling::Trouble::Throttled) {
      const std::string reasons =
          names_text({it.throttle_reasons.begin(), it.throttle_reasons.end()}, 3);
      return {cases_are("throttled") + (reasons.empty() ? "." : " (" + reasons + ")."),
              "Check the card's cooling and power limit: nvidia-smi -q -d PERFORMANCE."};
    }
    return {fmt::format("{}, whose runs vary by {}.", cases_are("noisy"),
                        percent_text(it.worst.time.cv_percent)),
            it.worst.foreign
                ? "Check that its rows are runs of one problem, with no warm-up among them."
                : "Stop other programs, or add runs with --target-error 2."};
  }

  Words operator()(const caveat::SlowNodes& it) const {
    return {
        fmt::format(
            "{} is {} slower than its peers at {}{}.", name_text(it.slowest.machine),
            percent_text(it.slowest.percent), name_text(it.slowest.task),
            it.count == 1 ? "" : fmt::format(", the worst of {} such cases", whole_text(it.count))),
        "Its times may not be those of its hardware."};
  }

  Words operator()(const caveat::DebugBuild& it) const {
    return {
        fmt::format("A debug or sanitizer build measured {}, so its CPU times are far too long.",
                    machines_text(it.machines)),
        "Use the release build, which scripts/run makes."};
  }

  Words operator()(const caveat::BusyMachine& it) const {
    const scaling::MachineRecord& machine = it.latest;
    const bool one = it.machines.size() == 1;
    return {fmt::format("The machine{} {} {} busy when a run began: {}{}.", one ? "" : "s",
                        machines_text(it.machines), one ? "was" : "were",
                        machine.busy_cpus
                            ? fmt::format("other programs used {:.1f} of {}", *machine.busy_cpus,
                                          counted(machine.cpu.usable_cpus, "CPU"))
                            : fmt::format("load {:.1f} on {}", *machine.load_average,
                                          counted(machine.cpu.logical_cpus, "CPU")),
                        one ? "" : " of " + name_text(machine.name)),
            "Measure again when it is idle."};
  }

  Words operator()(const caveat::SlowGovernor& it) const {
    return {fmt::format("The CPU governor of {} is {}, which can slow short cases.",
                        machines_text(it.machines), it.governor),
            "Set it with: sudo cpupower frequency-set -g performance."};
  }

  Words operator()(const caveat::Wsl& it) const {
    return {
        fmt::format(
            "WSL makes up the CPU topology of {}, so Amdahl's fit may use the wrong core count.",
            machines_text(it.machines)),
        "Give the true one with --physical-cores."};
  }

  Words operator()(const caveat::AssumedCores& it) const {
    return {fmt::format("No run.json describes machine {}, so Amdahl's fit assumes {} physical "
                        "cores, as the thesis suite does.",
                        machines_text(it.machines), it.cores),
            "--physical-cores sets the count."};
  }

  Words operator()(const caveat::NoGranularity& it) const {
    return {fmt::format("A granularity sweep leaves out {}, whose variants do not end in _Ept<N>.",
                        counted(it.cases, "case"))};
  }

  Words operator()(const caveat::TasksNotShown& it) const {
    return {fmt::format("The first {} of {} of machine and task are shown.", it.shown,
                        counted(it.all, "pair")),
            "The CSV files hold all."};
  }

  Words operator()(const caveat::Remark& it) const { return {with_full_stop(it.text)}; }
};

}  // namespace

WordedCaveat worded(scaling::ScopedCaveat caveat, bool compared) {
  Words words = std::visit(Wording{compared}, caveat.caveat);
  return {std::move(caveat), std::move(words.fact), std::move(words.advice)};
}

}  // namespace gpubench::reporting
