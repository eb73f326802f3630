#pragma once

// What an array's elements are.

#include <complex>
#include <cstddef>
#include <cstdint>
#include <type_traits>

namespace gpubench::detail {

enum class Kind : std::uint32_t { group, signed_integer, unsigned_integer, real, complex, bytes };

struct Layout {
  Kind kind = Kind::group;
  std::uint32_t width = 0;  ///< The bytes of one element.
  std::uint64_t count = 0;  ///< Its elements; of a group, the containers that follow it.

  [[nodiscard]] std::size_t bytes() const { return width * count; }
  [[nodiscard]] bool is_floating() const { return kind == Kind::real || kind == Kind::complex; }
  [[nodiscard]] bool is_numeric() const { return kind != Kind::group && kind != Kind::bytes; }
  [[nodiscard]] std::size_t scalar_width() const {
    return kind == Kind::complex ? width / 2 : width;
  }
  [[nodiscard]] bool has_type_of(const Layout& other) const {
    return kind == other.kind && width == other.width;
  }
};

template <class T>
constexpr Kind kind_of() {
  if (std::is_same_v<T, float> || std::is_same_v<T, double>) {
    return Kind::real;
  }
  if (std::is_same_v<T, std::complex<float>> || std::is_same_v<T, std::complex<double>>) {
    return Kind::complex;
  }
  if ((std::is_integral_v<T> || std::is_enum_v<T>) && sizeof(T) <= 8) {
    return std::is_signed_v<T> ? Kind::signed_integer : Kind::unsigned_integer;
  }
  return Kind::bytes;
}

}  // namespace gpubench::detail
