#include "reporting/prose/caveats.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "reporting/text/words.hpp"

namespace gpubench::reporting {
namespace {

namespace caveat = scaling::caveat;

std::string sizes_text(const std::vector<std::int64_t>& sizes) {
  std::vector<std::string> texts;
  texts.reserve(sizes.size());
  for (const std::int64_t size : sizes) {
    texts.push_back(size_text(size));
  }
  return listed(texts, 5);
}

std::string variant_names(const std::vector<std::string>& variants) {
  std::vector<std::string> names(variants.size());
  std::ranges::transform(variants, names.begin(),
                         [](const std::string& variant) { return name_text(variant); });
  return listed(names, 4);
}

std::string why_left_out(const caveat::LeftOut::Variant& variant) {
  const std::string size = size_text(variant.size);
  std::string reason = (variant.is_invalid ? "invalid at size " : "no result at size ") + size;
  if (variant.near_miss) {
    reason +=
        fmt::format(", but {} admits it at these sizes", settings_that_admit(*variant.near_miss));
  }
  return fmt::format("{} ({})", name_text(variant.name), reason);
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

  Doubt operator()(const caveat::TextbookCpu& it) const {
    return {cpu_held_back(
                fmt::format("no tuned CPU variant has a result at size {}.", size_text(it.size))),
            "Measure the tuned and library variants too."};
  }

  Doubt operator()(const caveat::TextbookGpu& it) const {
    return {
        fmt::format("This flatters the CPU: only textbook GPU kernels have a result at size {}.",
                    size_text(it.size))};
  }

  Doubt operator()(const caveat::UnknownEffort& it) const {
    return {cpu_perhaps_held_back(fmt::format(
                "gpubench cannot tell whether {} is tuned, and a plain loop flatters the GPU.",
                name_text(it.variant))),
            fmt::format(
                "If it is tuned or a library, say so {}.",
                it.foreign ? "in an Effort column" : "with its effort, in the workload's file")};
  }

  Doubt operator()(const caveat::PartOfMachine& it) const {
    return {cpu_held_back(fmt::format("the job was given {} of {} CPUs{}.", it.usable_cpus,
                                      it.logical_cpus, it.by_quota ? ", by a quota" : "")),
            "Run it with the whole machine."};
  }

  Doubt operator()(const caveat::IdleCores& it) const {
    return {
        cpu_held_back(fmt::format("no {} variant ran on more than {} of the {} cores.",
                                  it.optimised ? "tuned or library" : "CPU", it.threads, it.cores)),
        it.skip ? fmt::format("{} has no result at size {} ({}).", name_text(it.skip->variant),
                              size_text(it.skip->size), shortened(it.skip->reason, 200))
                : fmt::format("Add --threads {}.", it.cores)};
  }

  Doubt operator()(const caveat::LibraryLimit& it) const {
    return {cpu_perhaps_held_back(fmt::format(
                "the library behind {} was limited to {}, and the CPU has {}.",
                name_text(it.family), counted(it.threads, "thread"), counted(it.cores, "core"))),
            "Use a build of it that allows more."};
  }

  Doubt operator()(const caveat::UnknownBlas& it) const {
    return {cpu_perhaps_held_back(fmt::format(
                "gpubench does not know this BLAS ({}), so it cannot set its threads, and it may "
                "not be tuned.",
                name_text(it.library))),
            "Build with OpenBLAS, MKL or BLIS."};
  }

  Doubt operator()(const caveat::SerialCpu& it) const {
    return {cpu_perhaps_held_back(fmt::format(
                "{} is no faster on {} than on one ({} against {} at size {}).",
                name_text(it.family), counted(it.threads, "thread"), time_text(it.time_ms),
                time_text(it.one_thread_ms), size_text(it.size))),
            "Add a CPU variant that uses every core."};
  }

  Doubt operator()(const caveat::MissingCpuVariant& it) const {
    return {
        cpu_perhaps_held_back(fmt::format(
            "{} is the best CPU variant at size {}, but has no result at {}, where the GPU wins.",
            name_text(it.variant), size_text(it.best_at), size_text(it.size))),
        "Time it there too."};
  }

  Doubt operator()(const caveat::FallingTime& it) const {
    const bool gpu = it.side == scaling::DeviceType::Gpu;
    return {
        fmt::format("The {}'s best time falls as the size grows: {} at size {}, but {} at {}.",
                    gpu ? "GPU" : "CPU", time_text(it.from_ms), size_text(it.from_size),
                    time_text(it.time_ms), size_text(it.size)),
        fmt::format("One of them is probably wrong: check for {}.",
                    gpu ? "a failed launch, a missing wait for the device, or start-up on the clock"
                        : "work that was left out, a mixed-up unit, or start-up on the clock")};
  }

  Doubt operator()(const caveat::NoTransfers& it) const {
    return {
        fmt::format(
            "The time of {} at size {} probably leaves out transfers: it would need {} GB/s to a "
            "device, and PCIe gives at most {}.",
            name_text(it.variant), size_text(it.size), number_text(it.gigabytes_per_second),
            scaling::fastest_link_gigabytes_per_second),
        "Time from host memory to host memory."};
  }

  Doubt operator()(const caveat::UnlikePrecision& it) const {
    return {fmt::format("The sides differ in precision: {} on the CPU and {} on the GPU.",
                        scaling::name_of(it.cpu), scaling::name_of(it.gpu)),
            "Time both in the one that you need."};
  }

  Doubt operator()(const caveat::UnlikeInput& it) const {
    return {fmt::format("The sides solved different problems: at size {}, the input is {:.0f} "
                        "bytes on the CPU and {:.0f} on the GPU.",
                        size_text(it.size), it.cpu_bytes, it.gpu_bytes),
            "Time both on the same input."};
  }

  Doubt operator()(const caveat::NoCommonSize& it) const {
    return {fmt::format("The sides share no size: the CPU has {}, and the GPU {}.",
                        sizes_text(it.cpu_sizes), sizes_text(it.gpu_sizes)),
            "Time both at the same sizes."};
  }

  Doubt operator()(const caveat::Tf32& it) const {
    return {
        "The GPU rounds its inputs to tf32, and the CPU works in fp32.",
        it.cpu_error && it.gpu_error
            ? fmt::format("At size {} the worst error is {:.2g} on the GPU and {:.2g} on the CPU.",
                          size_text(it.size), *it.gpu_error, *it.cpu_error)
            : ""};
  }

  Doubt operator()(const caveat::SlowFp64& it) const {
    return {
        fmt::format("{} has slow float64: 1/{:.0f} of its float32 speed.", name_text(it.device),
                    1 / it.ratio),
        "A card built for it, such as an A100 or an H100, has 1/2, and may give another answer."};
  }

  Doubt operator()(const caveat::NotValidated& it) const {
    return {fmt::format("The results of {} were not validated, and a wrong one can be fast.",
                        variant_names(it.variants))};
  }

  Doubt operator()(const caveat::FaultyReference& it) const {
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

  Doubt operator()(const caveat::UnseenGpu& it) const {
    return {fmt::format("Nothing shows that {} used a GPU, so {} times count as the CPU's.",
                        variant_names(it.variants), it.variants.size() == 1 ? "its" : "their"),
            "If the GPU is one that gpubench cannot see, name it in the variant's device."};
  }

  Doubt operator()(const caveat::LeftOut& it) const {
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
                                        listed(variants, 4)));
      }
    }
    return {fmt::to_string(fmt::join(sentences, " "))};
  }

  Doubt operator()(const caveat::FasterThanMemory& it) const {
    return {fmt::format(
                "{} is faster than memory: {} for {:.0f} MB of input and result at size {}.",
                name_text(it.variant), time_text(it.time_ms), it.bytes / 1e6, size_text(it.size)),
            "If it returns a cached result or a view, that is not the time of the work."};
  }
};

}  // namespace

std::vector<scaling::Caveat> caveats_of(const Matchup& matchup, const scaling::Results& results,
                                        const scaling::Analysis& analysis) {
  return scaling::find_caveats(results, analysis, matchup.task, matchup.machine,
                               matchup.gpu_machine);
}

Doubt worded(const scaling::Caveat& caveat, bool compared) {
  return std::visit(Wording{compared}, caveat);
}

}  // namespace gpubench::reporting
