#pragma once

// Compares a whole result with the reference, and says what it would take to pass.

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "errors.hpp"
#include "reply.hpp"
#include "rule.hpp"
#include "values.hpp"

namespace gpubench::detail {

/// The fields of the protocol's reply to `check`. A 0 is left out.
struct Finding {
  std::string difference;  ///< Empty if the result is valid.
  std::optional<double> max_error = 0;
  std::uint64_t wrong = 0;
  std::uint64_t elements = 0;
  double tolerance = 0;
  double passing_tolerance = 0;
  double passing_absolute_tolerance = 0;
  bool unwritten = false;
};

/// A part's numbers, or each member of its structs. `like` has the members, which are not stored.
inline std::vector<Numbers> numbers_in(const Part& part, const Part& like) {
  if (part.is_numeric()) {
    return {{part, part.data, part.width}};
  }
  std::vector<Numbers> all;
  for (std::size_t i = 0; like.members != nullptr && i < like.members->size(); ++i) {
    const Member& member = (*like.members)[i];
    all.push_back({{member.layout.kind, member.layout.width, part.count},
                   part.data + member.offset,
                   part.width});
  }
  return all;
}

/// Calls `change(bytes, layout)` on each number or opaque struct, although the variant lends them
/// as constant.
template <class Change>
void change_numbers(const Parts& parts, Change change) {
  for (const Part& part : parts) {
    if (part.is_key) {
      continue;
    }
    std::vector<Numbers> all = numbers_in(part, part);
    if (all.empty() && part.bytes() > 0) {
      all.push_back({part, part.data, part.width});
    }
    for (const Numbers& numbers : all) {
      for (std::size_t i = 0; i < numbers.count; ++i) {
        change(const_cast<char*>(numbers.at(i)), numbers);
      }
    }
  }
}

/// Whether it has floating-point elements, and none of them is a number.
inline bool is_all_nan(const Parts& parts) {
  bool has_floats = false;
  for (const Part& part : parts) {
    for (const Numbers& numbers : numbers_in(part, part)) {
      for (std::size_t i = 0; numbers.is_floating() && i < numbers.count; ++i) {
        if (!is_nan(number_at(numbers, i).real())) {
          return false;
        }
        has_floats = true;
      }
    }
  }
  return has_floats;
}

class Comparison {
 public:
  Comparison(const Parts& got, const Parts& reference, Tolerances tolerances)
      : got_(&got), reference_(&reference), tolerances_(tolerances) {}

  /// That of the first wrong array, with tolerances that would admit every one.
  Finding finding() {
    if (got_->size() != reference_->size()) {
      return {text_of(0, "the result has ", got_->size(), " parts, and the reference ",
                      reference_->size()),
              std::nullopt};
    }
    for (std::size_t i = 0; i < got_->size(); ++i) {
      const std::string name = got_->size() == 1 ? "result" : text_of(0, "result part ", i, ' ');
      if (const std::string mismatch = add((*got_)[i], (*reference_)[i], name); !mismatch.empty()) {
        return {mismatch, std::nullopt};
      }
    }
    if (!can_pass_) {
      whole_.tolerance = whole_.passing_tolerance = whole_.passing_absolute_tolerance = 0;
    }
    if (whole_.max_error >= unmeasurable) {
      whole_.max_error.reset();
    }
    return whole_;
  }

 private:
  /// Gives how they differ, if not only in their numbers.
  std::string add(const Part& got, const Part& reference, const std::string& name) {
    if (same_bytes(got, reference)) {
      return "";
    }
    if (got.is_key) {
      return name + " is a map's key that the reference does not have there";
    }
    if (got.count != reference.count) {
      return text_of(0, name, " has ", got.count, " elements, and the reference ", reference.count);
    }
    if (!(got.is_numeric() && reference.is_numeric()) && !got.has_type_of(reference)) {
      return name + " is of another type than the reference";
    }
    const std::vector<Numbers> ours = numbers_in(got, got);
    const std::vector<Numbers> theirs = numbers_in(reference, got);
    if (ours.empty() && got.may_have_padding) {
      throw Mistake(
          "its result holds a class, a union, bit-fields or a struct of over 256 numbers, which "
          "gpubench cannot compare; have workload.canonical take the numbers out of it");
    }
    for (std::size_t i = 0; i < ours.size(); ++i) {
      add(ours[i], theirs[i], name,
          got.is_numeric() ? "" : text_of(0, ", number ", i + 1, " of its struct,"));
    }
    return ours.empty() ? name + " has other bytes than the reference" : "";
  }

  /// Zeros have no scale of their own.
  Tolerances tolerances_for(const Numbers& reference) {
    const auto is_zero = [&] {
      std::size_t i = 0;
      while (i < reference.count && size_of(number_at(reference, i)) == 0) {
        ++i;
      }
      return i == reference.count;
    };
    if (tolerances_.absolute || tolerances_.relative == 0 || !reference.is_floating() ||
        !is_zero()) {
      return tolerances_;
    }
    if (!largest_float_) {
      largest_float_ = 0;
      for (std::size_t i = 0; i < got_->size(); ++i) {
        const Part& part = (*reference_)[i];
        for (const Numbers& numbers :
             numbers_in(part, part.has_type_of((*got_)[i]) ? (*got_)[i] : part)) {
          largest_float_ =
              std::max(*largest_float_, numbers.is_floating() ? largest_size(numbers) : 0);
        }
      }
    }
    return {tolerances_.relative, epsilon_of(reference, tolerances_.computed_in) * *largest_float_,
            tolerances_.computed_in};
  }

  void add(const Numbers& got, const Numbers& reference, const std::string& name,
           const std::string& member) {
    const Errors errors = compare_numbers(got, reference, tolerances_for(reference));
    whole_.max_error = std::max(whole_.max_error.value_or(0), errors.largest);
    if (errors.wrong == 0) {
      return;
    }
    if (reference.is_floating() && errors.passing_tolerance < unmeasurable) {
      whole_.tolerance =
          std::max(whole_.tolerance, errors.tolerance > 0
                                         ? errors.tolerance
                                         : default_tolerance(reference, tolerances_.computed_in));
      whole_.passing_tolerance = std::max(whole_.passing_tolerance, errors.passing_tolerance);
    } else if (reference.width <= 2 && errors.largest_distance < unmeasurable) {
      // Integers of 8 or 16 bits are pixels or samples. Wider ones are counts or indexes.
      whole_.passing_absolute_tolerance =
          std::max(whole_.passing_absolute_tolerance, errors.largest_distance);
    } else {
      can_pass_ = false;
    }
    if (!whole_.difference.empty()) {
      return;
    }
    const std::size_t worst = errors.worst_index;
    whole_.difference = text_of(3, name, '[', worst, ']', member, " is ", element_text(got, worst),
                                ", where the reference has ", element_text(reference, worst),
                                " and ", limit_text(errors));
    whole_.wrong = errors.wrong;
    whole_.elements = got.count;
    whole_.unwritten = std::all_of(got.at(worst), got.at(worst) + got.width,
                                   [&](char byte) { return byte == poison_of(got); });
  }

  [[nodiscard]] std::string limit_text(const Errors& errors) const {
    if (errors.largest_distance >= unmeasurable) {
      return "it must be exact";
    }
    if (errors.tolerance > 0) {
      return text_of(3, "the tolerance is ", errors.tolerance);
    }
    return tolerances_.absolute > 0
               ? text_of(3, "the absolute tolerance is ", *tolerances_.absolute)
               : "it must be exact";
  }

  const Parts* got_;
  const Parts* reference_;
  Tolerances tolerances_;
  std::optional<double> largest_float_;
  Finding whole_;
  bool can_pass_ = true;
};

}  // namespace gpubench::detail
