#pragma once

// The words in a name that a person gave to a variant, and the side that they show. The lists are
// short on purpose: a name that they do not explain gets a question, never a guess.

#include <optional>
#include <set>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "scaling/facts.hpp"

namespace gpubench::reporting {

/// Views into `name`: "BM", "Sort" and "OpenCL" for "BM_SortOpenCL". A number is a word.
[[nodiscard]] std::vector<std::string_view> words_of(std::string_view name);

/// Whether `word`, in any letter case, is in a list that has a space between its words.
[[nodiscard]] bool is_among(std::string_view word, std::string_view list);
[[nodiscard]] bool has_word_among(std::string_view name, std::string_view list);

/// Such as "gpu", "cublas" and "A100".
[[nodiscard]] bool is_gpu_word(std::string_view word);
/// Such as "cpu", "serial" and "numpy".
[[nodiscard]] bool is_cpu_word(std::string_view word);
/// One that runs on either side, such as "torch".
[[nodiscard]] bool is_framework_word(std::string_view word);
[[nodiscard]] bool is_number_word(std::string_view word);

using WordSet = std::set<std::string>;

/// In lower case, without those that are `dropped`.
[[nodiscard]] WordSet words_but(std::string_view name, bool (*dropped)(std::string_view));

/// None if the name has no word for a side, has both, or may turn the GPU off.
[[nodiscard]] std::optional<scaling::DeviceType> side_in(std::string_view name);

struct NamedSide {
  std::string_view name;
  std::optional<scaling::DeviceType> side;
};

/// Gives the CPU to those of a task's variants that the others show to be its: one that differs
/// from a GPU's only by the GPU's word, and in a raw file the only one that is not a GPU's.
void complete_sides(std::span<NamedSide> variants, bool is_raw_file);

}  // namespace gpubench::reporting
