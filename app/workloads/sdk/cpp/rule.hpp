#pragma once

// Compares one array with the reference's. A floating-point element passes when
//
//   |got - ref| <= tolerance * (|ref| + scale) + min(2 * epsilon * max|ref|, scale / 100)
//                  + absolute_tolerance
//
// The Python module has the same rule, and docs/validation.md defines `scale`.

#include <algorithm>
#include <array>
#include <cmath>
#include <complex>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <limits>
#include <optional>
#include <string>
#include <vector>

#include "basics.hpp"
#include "layout.hpp"
#include "reply.hpp"

namespace gpubench::detail {

/// An array of numbers, or one member of each struct in an array.
struct Numbers : Layout {
  const char* data = nullptr;
  std::size_t stride = 0;

  [[nodiscard]] const char* at(std::size_t index) const { return data + (index * stride); }
};

template <class T>
T load(const Numbers& part, std::size_t index, std::size_t offset = 0) {
  T value;
  std::memcpy(&value, part.at(index) + offset, sizeof(T));
  return value;
}

/// A long double holds every 64-bit integer exactly.
template <class Byte, class Short, class Int, class Long>
long double load_integer(const Numbers& part, std::size_t index) {
  if (part.width <= 2) {
    return part.width == 1 ? load<Byte>(part, index) : load<Short>(part, index);
  }
  return static_cast<long double>(part.width == 4 ? load<Int>(part, index)
                                                  : load<Long>(part, index));
}

inline long double integer_at(const Numbers& part, std::size_t i) {
  return part.kind == Kind::signed_integer
             ? load_integer<std::int8_t, std::int16_t, std::int32_t, std::int64_t>(part, i)
             : load_integer<std::uint8_t, std::uint16_t, std::uint32_t, std::uint64_t>(part, i);
}

inline std::complex<double> number_at(const Numbers& part, std::size_t index) {
  const auto scalar = [&](std::size_t offset) {
    return part.scalar_width() == 4 ? static_cast<double>(load<float>(part, index, offset))
                                    : load<double>(part, index, offset);
  };
  if (part.kind == Kind::complex) {
    return {scalar(0), scalar(part.scalar_width())};
  }
  return part.kind == Kind::real ? scalar(0) : static_cast<double>(integer_at(part, index));
}

inline double magnitude(std::complex<double> value) {
  return value.imag() == 0 ? std::abs(value.real()) : std::abs(value);
}

/// By its bits, since -ffast-math takes std::isfinite to be always true.
inline bool is_finite(double value) {
  std::uint64_t bits = 0;
  std::memcpy(&bits, &value, sizeof bits);
  return ((bits >> 52) & 0x7ff) != 0x7ff;
}

inline bool is_nan(double value) {
  std::uint64_t bits = 0;
  std::memcpy(&bits, &value, sizeof bits);
  return !is_finite(value) && (bits << 12) != 0;
}

inline bool is_finite(std::complex<double> value) {
  return is_finite(value.real()) && is_finite(value.imag());
}

inline std::string element_text(const Numbers& part, std::size_t index) {
  const int digits = part.scalar_width() == 4 ? 9 : 17;
  if (part.kind == Kind::complex) {
    return text_of(digits, number_at(part, index));
  }
  return part.kind == Kind::real ? text_of(digits, number_at(part, index).real())
                                 : text_of(20, integer_at(part, index));
}

struct Tolerances {
  std::optional<double> relative;
  std::optional<double> absolute;
  Precision computed_in = Precision::fp64;  ///< It counts where it is coarser than the reference.
};

/// The error of a stray NaN or infinity.
inline constexpr double unmeasurable = std::numeric_limits<double>::max();

struct Errors {
  double tolerance = 0;
  double largest = 0;  ///< Of |got - ref| / (|ref| + scale).
  std::uint64_t wrong = 0;
  std::size_t worst_index = 0;   ///< Of the wrong elements.
  double passing_tolerance = 0;  ///< The least that admits them all.
  double largest_distance = 0;   ///< Among the wrong elements.
};

inline std::size_t coarser_of(const Layout& layout, Precision computed_in) {
  const Precision stored = layout.scalar_width() == 4 ? Precision::fp32 : Precision::fp64;
  return static_cast<std::size_t>(std::max(stored, computed_in));
}

inline double default_tolerance(const Layout& layout, Precision computed_in) {
  constexpr std::array tolerances{5e-9, 1e-4, 5e-3, 1e-2, 5e-2};
  return tolerances.at(coarser_of(layout, computed_in));
}

inline double epsilon_of(const Layout& layout, Precision computed_in) {
  constexpr std::array epsilons{0x1p-52, 0x1p-23, 0x1p-10, 0x1p-10, 0x1p-7};
  return layout.is_floating() ? epsilons.at(coarser_of(layout, computed_in)) : 0;
}

/// 0 for NaN and infinity.
inline double size_of(std::complex<double> value) {
  return is_finite(value) ? magnitude(value) : 0;
}

inline double largest_size(const Numbers& numbers) {
  double largest = 0;
  for (std::size_t i = 0; i < numbers.count; ++i) {
    largest = std::max(largest, size_of(number_at(numbers, i)));
  }
  return largest;
}

/// The lower median of the distinct non-zero sizes in a sample, so a filler counts once.
inline double typical_size(const Numbers& numbers) {
  constexpr std::uint64_t sample = 4096;
  constexpr std::size_t least_sample = 16;
  // A prime, so that the sample does not fall in step with an array's rows.
  constexpr std::uint64_t step = 2654435761;
  std::vector<double> sizes;
  const auto take = [&](std::size_t index) {
    if (const double size = size_of(number_at(numbers, index)); size > 0) {
      sizes.push_back(size);
    }
  };
  for (std::uint64_t i = 0; i < std::min(sample, numbers.count); ++i) {
    take(i * step % numbers.count);
  }
  if (sizes.size() < least_sample && numbers.count > sample) {
    sizes.clear();
    for (std::size_t i = 0; i < numbers.count && sizes.size() < sample; ++i) {
      take(i);
    }
  }
  std::sort(sizes.begin(), sizes.end());
  sizes.erase(std::unique(sizes.begin(), sizes.end()), sizes.end());
  return sizes.empty() ? 0 : sizes[(sizes.size() - 1) / 2];
}

struct Difference {
  double distance;
  double size;  ///< Of the reference.
};

inline double distance_of_non_finite(std::complex<double> ours, std::complex<double> theirs) {
  const auto has_nan = [](std::complex<double> value) {
    return is_nan(value.real()) || is_nan(value.imag());
  };
  const bool is_same = has_nan(ours) || has_nan(theirs) ? has_nan(ours) && has_nan(theirs)
                                                        : text_of(17, ours) == text_of(17, theirs);
  return is_same ? 0 : unmeasurable;
}

inline Difference difference_at(const Numbers& got, const Numbers& reference, std::size_t i) {
  const std::complex<double> ours = number_at(got, i);
  const std::complex<double> theirs = number_at(reference, i);
  if (!is_finite(ours) || !is_finite(theirs)) {
    const bool same_bits =
        got.has_type_of(reference) && std::memcmp(got.at(i), reference.at(i), got.width) == 0;
    return {same_bits ? 0 : distance_of_non_finite(ours, theirs), size_of(theirs)};
  }
  return {got.is_floating() || reference.is_floating()
              ? magnitude(ours - theirs)
              : static_cast<double>(std::abs(integer_at(got, i) - integer_at(reference, i))),
          magnitude(theirs)};
}

/// Calls `visit(index, difference)` for each element. Arrays of one real type are the large ones,
/// so they get a loop of their own.
template <class Visit>
void visit_differences(const Numbers& got, const Numbers& reference, Visit visit) {
  const auto visit_reals = [&](auto real) {
    for (std::size_t i = 0; i < got.count; ++i) {
      const double theirs = load<decltype(real)>(reference, i);
      const double distance = std::abs(load<decltype(real)>(got, i) - theirs);
      visit(i, is_finite(distance) ? Difference{distance, std::abs(theirs)}
                                   : difference_at(got, reference, i));
    }
  };
  if (got.kind == Kind::real && got.has_type_of(reference)) {
    return got.width == 4 ? visit_reals(0.0F) : visit_reals(0.0);
  }
  for (std::size_t i = 0; i < got.count; ++i) {
    visit(i, difference_at(got, reference, i));
  }
}

/// What one pass over both arrays shows of the reference.
class Extent {
 public:
  Extent(const Numbers& got, const Numbers& reference, double epsilon)
      : typical_(typical_size(reference)) {
    const double own_rounding = own_roundings * epsilon;
    visit_differences(got, reference, [&](std::size_t /*index*/, Difference difference) {
      const auto [distance, size] = difference;
      largest_ = std::max(largest_, size);
      if (distance > 0) {
        add_differing(size);
        ordinary_ = distance > own_rounding * size ? std::max(ordinary_, size) : ordinary_;
      }
    });
  }

  [[nodiscard]] double largest() const { return largest_; }

  [[nodiscard]] double scale() const {
    int top = 0;
    std::frexp(std::max(ordinary_, typical_), &top);
    double count = zeros_;
    for (int exponent = least_exponent; exponent <= std::min(top + outlier_gap, most_exponent);
         ++exponent) {
      count += bin(exponent).count;
      top = bin(exponent).count > 0 ? std::max(top, exponent) : top;
    }
    double total = 0;
    for (int exponent = least_exponent; exponent <= top; ++exponent) {
      total += std::ldexp(bin(exponent).squares, 2 * (exponent - top));
    }
    return std::max(typical_, std::ldexp(std::sqrt(total / std::max(count, 1.0)), top));
  }

 private:
  // A value is an outlier if it differs by no more than its own rounding, and if so many powers of
  // two separate it from the rest.
  static constexpr double own_roundings = 8;
  static constexpr int outlier_gap = 11;
  static constexpr int least_exponent = -1073;
  static constexpr int most_exponent = 1024;

  /// The sums are by exponent, so they cannot overflow.
  struct Bin {
    double count = 0;
    double squares = 0;
  };

  [[nodiscard]] const Bin& bin(int exponent) const { return bins_[exponent - least_exponent]; }

  void add_differing(double size) {
    // One bin serves all that are known to be no outliers, which spares them the call to frexp.
    int exponent = known_exponent_;
    const double fraction =
        size > 0 && size < known_top_ ? size / known_top_ : std::frexp(size, &exponent);
    Bin& own = bins_[std::min(exponent, most_exponent) - least_exponent];
    if (exponent > known_exponent_ && exponent < most_exponent && size > 0 &&
        size / (1 << outlier_gap) <= std::max(ordinary_, typical_)) {
      known_exponent_ = exponent;
      known_top_ = std::ldexp(1.0, exponent);
    }
    (size > 0 ? own.count : zeros_) += 1;
    own.squares += fraction * fraction;
  }

  std::vector<Bin> bins_ = std::vector<Bin>(most_exponent - least_exponent + 1);
  int known_exponent_ = least_exponent;
  double known_top_ = 0;  ///< Its power of two.
  double zeros_ = 0;
  double typical_;
  double ordinary_ = 0;  ///< The largest size that is known to be no outlier.
  double largest_ = 0;
};

inline Errors compare_numbers(const Numbers& got, const Numbers& reference, Tolerances given) {
  Errors errors{reference.is_floating()
                    ? given.relative.value_or(default_tolerance(reference, given.computed_in))
                    : 0};
  const double epsilon = epsilon_of(reference, given.computed_in);
  const Extent extent(got, reference, epsilon);
  const double scale = extent.scale();
  const double absolute = given.absolute.value_or(0);
  const double rounding = std::min(2 * epsilon * extent.largest(), scale / 100);
  const double floor = absolute + (errors.tolerance > 0 ? rounding : 0);
  double worst = -1;
  visit_differences(got, reference, [&](std::size_t i, Difference difference) {
    const auto [distance, own_size] = difference;
    const double size = own_size + scale;
    if (distance <= std::min(errors.tolerance, errors.largest) * size) {
      return;
    }
    const bool has_size = size > 0 && distance < unmeasurable;
    const double error = has_size ? distance / size : unmeasurable;
    errors.largest = std::max(errors.largest, error);
    if (distance > (errors.tolerance * size) + floor) {
      ++errors.wrong;
      errors.largest_distance = std::max(errors.largest_distance, distance);
      errors.passing_tolerance = std::max(errors.passing_tolerance,
                                          has_size ? (distance - absolute) / size : unmeasurable);
      errors.worst_index = error > worst ? i : errors.worst_index;
      worst = std::max(worst, error);
    }
  });
  return errors;
}

}  // namespace gpubench::detail
