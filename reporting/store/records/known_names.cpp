#include "reporting/store/records/known_names.hpp"

#include <algorithm>
#include <array>
#include <span>

#include "reporting/store/records/name_words.hpp"
#include "reporting/text/text.hpp"

namespace gpubench::reporting {
namespace {

using scaling::DeviceType;
using scaling::Effort;
using scaling::VariantFacts;
using Words = std::span<const std::string_view>;

struct KnownFamily {
  std::string_view name;
  Effort effort;
  std::optional<int> VariantFacts::* workers;
  bool counted;  ///< Whether its variants end in their count. If not, they have one worker.
  std::string_view runtime;  ///< Empty on the CPU.
  bool under_any_task = false;
};

// A name comes before any that it begins with.
constexpr auto families = std::to_array<KnownFamily>({
    {"Sequential", Effort::Textbook, &VariantFacts::threads, false, "", true},
    {"Parallel", Effort::Textbook, &VariantFacts::threads, true, "", true},
    {"Simd", Effort::Tuned, &VariantFacts::threads, true, ""},
    {"Eigen", Effort::Library, &VariantFacts::threads, true, ""},
    {"Blas", Effort::Library, &VariantFacts::threads, true, ""},
    {"CudaTuned", Effort::Tuned, &VariantFacts::devices, false, "CUDA"},
    {"CudaLibrary", Effort::Library, &VariantFacts::devices, false, "CUDA"},
    {"Cuda", Effort::Textbook, &VariantFacts::devices, false, "CUDA"},
    {"MultiCuda", Effort::Tuned, &VariantFacts::devices, true, "CUDA"},
    {"OpenCL", Effort::Textbook, &VariantFacts::devices, false, "OpenCL"},
    {"MultiOpenCL", Effort::Textbook, &VariantFacts::devices, true, "OpenCL"},
    {"MpiCuda", Effort::Tuned, &VariantFacts::ranks, true, "CUDA"},
    {"Mpi", Effort::Tuned, &VariantFacts::ranks, true, ""},
    {"ILGPU_Cuda", Effort::Textbook, &VariantFacts::devices, false, "CUDA", true},
    {"GPU_ComputeSharp", Effort::Textbook, &VariantFacts::devices, false, "DirectX", true},
});

/// What may follow a family's name, as in "MultiCudaTile128NoP2p".
constexpr auto setting_words =
    std::to_array<std::string_view>({"Portable", "Avx", "Tile", "NoP2p", "Pinned"});
constexpr auto gpu_prefixes = std::to_array<std::string_view>({"ILGPU_", "GPU_"});
/// What a name that is respelled may have after its first word.
constexpr auto later_words =
    std::to_array<std::string_view>({"Tuned", "Library", "Pinned", "NoP2p", "Portable", "Avx",
                                     "Ept", "Cuda", "OpenCL", "CPU", "ComputeSharp"});

/// A number after one of these is a parameter of the code, not a count of threads.
constexpr std::string_view parameter_words =
    "tile tiles tiled block blocks blocked unroll unrolled chunk chunks chunked batch batched size "
    "tilesize blocksize chunksize batchsize width stride depth radix order bit bits avx sse fp "
    "float int v version";

bool is_digit(char letter) { return letter >= '0' && letter <= '9'; }

bool ends_with_parameter_word(std::string_view name) {
  const std::vector<std::string_view> words = words_of(name);
  return !words.empty() && name.ends_with(words.back()) && is_among(words.back(), parameter_words);
}

bool begins_with(std::string_view text, std::string_view word) {
  return equal_ignoring_case(text.substr(0, word.size()), word);
}

/// Empty if `text` begins with none of them.
std::string_view leading_word(std::string_view text, Words words) {
  const auto found = std::ranges::find_if(
      words, [text](std::string_view word) { return begins_with(text, word); });
  return found == words.end() ? "" : *found;
}

const KnownFamily* leading_family(std::string_view name) {
  const auto* found = std::ranges::find_if(
      families, [name](const KnownFamily& family) { return begins_with(name, family.name); });
  return found == families.end() ? nullptr : found;
}

/// `text` in the letter case of `words`, if it has only those and the characters of `others`.
std::optional<std::string> spelled_with(std::string_view text, Words words,
                                        std::string_view others) {
  std::string spelling;
  while (spelling.size() < text.size()) {
    const std::string_view rest = text.substr(spelling.size());
    if (others.find(rest.front()) != std::string_view::npos) {
      spelling += rest.front();
    } else if (const std::string_view word = leading_word(rest, words); !word.empty()) {
      spelling += word;
    } else {
      return std::nullopt;
    }
  }
  return spelling;
}

std::optional<int> parse_count(std::string_view digits) {
  const std::optional<int> count = number_in<int>(digits);
  return count > 0 && digits.front() != '0' ? count : std::nullopt;
}

/// Null unless the whole name is one that release 1 or the thesis suite could have written.
const KnownFamily* family_of(const NameParts& parts) {
  const KnownFamily* family = leading_family(parts.family);
  if (family == nullptr || family->counted != parts.count.has_value()) {
    return nullptr;
  }
  const std::string_view settings = parts.family.substr(family->name.size());
  const bool known = settings.empty() || (!is_digit(settings.front()) &&
                                          spelled_with(settings, setting_words, "0123456789"));
  return known ? family : nullptr;
}

}  // namespace

void respell_variant(std::string& variant) {
  const KnownFamily* family = leading_family(variant);
  const std::string_view first = family ? family->name : leading_word(variant, gpu_prefixes);
  if (first.empty()) {
    return;
  }
  if (const auto rest = spelled_with(std::string_view(variant).substr(first.size()), later_words,
                                     "_0123456789")) {
    variant = std::string(first) + *rest;
  }
}

std::optional<DeviceType> known_side(std::string_view variant) {
  if (const KnownFamily* family = family_of(split_name(variant))) {
    return family->runtime.empty() ? DeviceType::Cpu : DeviceType::Gpu;
  }
  return leading_word(variant, gpu_prefixes).empty() ? std::nullopt
                                                     : std::optional(DeviceType::Gpu);
}

std::optional<VariantFacts> known_variant(std::string_view variant, bool known_task) {
  const NameParts parts = split_name(variant);
  const KnownFamily* family = family_of(parts);
  if (family == nullptr) {
    return std::nullopt;
  }
  VariantFacts facts{
      .family = std::string(parts.family),
      .effort = known_task || family->under_any_task ? family->effort : Effort::Unknown,
      .elements_per_thread = parts.elements_per_thread};
  facts.*family->workers = parts.count.value_or(1);
  return facts;
}

NameParts split_name(std::string_view variant) {
  constexpr std::string_view ept_prefix = "Ept";
  const std::size_t split = variant.rfind('_');
  if (split == std::string_view::npos || split == 0) {
    return {.family = variant};
  }
  const std::string_view family = variant.substr(0, split);
  const std::string_view suffix = variant.substr(split + 1);
  if (const auto count = parse_count(suffix); count && !ends_with_parameter_word(family)) {
    return {.family = family, .count = count};
  }
  if (suffix.starts_with(ept_prefix)) {
    if (const auto ept = parse_count(suffix.substr(ept_prefix.size()))) {
      return {.family = family, .elements_per_thread = ept};
    }
  }
  return {.family = variant};
}

std::string_view known_runtime(std::string_view variant) {
  const KnownFamily* family = family_of(split_name(variant));
  return family ? family->runtime : "";
}

}  // namespace gpubench::reporting
