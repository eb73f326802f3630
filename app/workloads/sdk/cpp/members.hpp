#pragma once

// Finds the numbers in a plain struct, so that each is compared by its type and padding by none.
//
// Braces may be left out of an initialiser, so a list of values that convert only to numbers fills
// every member, array element and nested struct in order. Each value learns its member's type, and
// a marker that it leaves there shows the member's offset.

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstring>
#include <type_traits>
#include <utility>
#include <vector>

#include "layout.hpp"

#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wmissing-braces"
#pragma GCC diagnostic ignored "-Wmissing-field-initializers"

namespace gpubench::detail {

struct Member {
  Layout layout;
  std::size_t offset = 0;
};
/// Empty for a struct that cannot be seen into.
using Members = std::vector<Member>;

/// Every byte of a marked number. It is also a valid bool.
inline constexpr char marker = 1;
inline constexpr std::size_t most_members = 256;

struct AnyNumber {
  Layout* layout;
  bool is_marked;

  template <class Number, class = std::enable_if_t<kind_of<Number>() != Kind::bytes>>
  operator Number() const {  // NOLINT(google-explicit-constructor): it initialises the member.
    *layout = {kind_of<Number>(), sizeof(Number), 1};
    Number number{};
    std::memset(static_cast<void*>(&number), is_marked ? marker : 0, sizeof number);
    return number;
  }
};

struct AnyValue {
  template <class Value>
  operator Value() const;  // NOLINT(google-explicit-constructor)
};

template <std::size_t Index>
AnyNumber number_for();

template <class T, class... More, std::size_t... Index>
auto takes(std::index_sequence<Index...> /*numbers*/, int /*preferred*/)
    -> decltype(T{number_for<Index>()..., std::declval<More>()...}, std::true_type{});
template <class T, class... More, class Numbers>
std::false_type takes(Numbers /*numbers*/, long /*otherwise*/);

template <class T, std::size_t Count, class... More>
inline constexpr bool takes_numbers =
    decltype(takes<T, More...>(std::make_index_sequence<Count>(), 0))::value;

/// By bisection. It takes `Least`, and no more than `Most`.
template <class T, std::size_t Least, std::size_t Most>
constexpr std::size_t number_count() {
  constexpr std::size_t middle = (Least + Most + 1) / 2;
  if constexpr (Least == Most) {
    return Least;
  } else if constexpr (takes_numbers<T, middle>) {
    return number_count<T, middle, Most>();
  } else {
    return number_count<T, Least, middle - 1>();
  }
}

template <class T, std::size_t... Index>
Members locate_members(std::index_sequence<Index...> /*numbers*/) {
  Members members(sizeof...(Index));
  const auto bytes_with = [&](std::size_t marked) {
    const T value{AnyNumber{&members[Index].layout, Index == marked}...};
    std::array<char, sizeof(T)> bytes{};
    std::memcpy(bytes.data(), &value, sizeof value);
    return bytes;
  };
  const auto unmarked = bytes_with(members.size());
  std::size_t end = 0;
  for (std::size_t index = 0; index < members.size(); ++index) {
    const auto bytes = bytes_with(index);
    const std::size_t width = members[index].layout.width;
    const auto is_at = [&](std::size_t offset) {
      return std::all_of(&bytes[offset], &bytes[offset] + width,
                         [](char byte) { return byte == marker; }) &&
             unmarked[offset] == 0;
    };
    std::size_t offset = end;
    while (offset + width <= sizeof(T) && !is_at(offset)) {
      ++offset;
    }
    // A bit-field has no bytes of its own, and a gap this wide is the rest of a union.
    if (offset + width > sizeof(T) || offset - end >= alignof(T)) {
      return {};
    }
    members[index].offset = offset;
    end = offset + width;
  }
  return sizeof(T) - end < alignof(T) ? members : Members{};
}

template <class T>
const Members& members_of() {
  static const Members members = []() -> Members {
    if constexpr (std::is_aggregate_v<T> && !std::is_union_v<T> && !std::is_array_v<T>) {
      constexpr std::size_t count = number_count<T, 0, std::min(sizeof(T), most_members)>();
      if constexpr (count > 0 && !takes_numbers<T, count, AnyValue>) {
        return locate_members<T>(std::make_index_sequence<count>());
      }
    }
    return {};
  }();
  return members;
}

}  // namespace gpubench::detail

#pragma GCC diagnostic pop
