#pragma once

// Values as flat arrays, which can be stored and compared.

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <fstream>
#include <new>
#include <tuple>
#include <type_traits>
#include <utility>
#include <vector>

#include "layout.hpp"
#include "members.hpp"

namespace gpubench::detail {

struct Part : Layout {
  const char* data = nullptr;
  const Members* members = nullptr;  ///< Of structs; these are not stored.
  bool may_have_padding = false;
  bool is_key = false;  ///< Of a map, so it must be equal, and is never overwritten.
};
using Parts = std::vector<Part>;

template <class T>
struct Element {
  static Part part(std::uint64_t count, const void* data = nullptr) {
    // In the class itself, this would make Clang report an error at each use too.
    static_assert(std::is_trivially_copyable_v<T> && !std::is_pointer_v<T>,
                  "gpubench: inputs and results must be in host memory, as numbers, plain structs, "
                  "containers with data() and size(), maps, pairs and tuples of these, or "
                  "structs that list such members in `auto members() { return std::tie(a, b); }`");
    return {{kind_of<T>(), sizeof(T), count},
            static_cast<const char*>(data),
            &members_of<T>(),
            !std::has_unique_object_representations_v<T>};
  }
};
template <class T, std::size_t N>
struct Element<std::array<T, N>> {
  static Part part(std::uint64_t count, const void* data = nullptr) {
    return Element<T>::part(count * N, data);
  }
};

template <class T>
struct IsTuple : std::false_type {};
template <class... T>
struct IsTuple<std::tuple<T...>> : std::true_type {};
template <class A, class B>
struct IsTuple<std::pair<A, B>> : std::true_type {};

template <class T, class = void>
struct IsContainer : std::false_type {};
template <class T>
struct IsContainer<
    T, std::void_t<decltype(std::declval<T&>().size()), decltype(std::declval<T&>().data())>>
    : std::is_pointer<decltype(std::declval<T&>().data())> {};

template <class T, class = void>
struct IsResizable : std::false_type {};
template <class T>
struct IsResizable<T, std::void_t<decltype(std::declval<T&>().resize(1))>> : std::true_type {};

template <class T, class = void>
struct IsMap : std::false_type {};
template <class T>
struct IsMap<T, std::void_t<typename T::key_type, typename T::mapped_type>> : std::true_type {};

/// A struct with `auto members() { return std::tie(a, b); }`.
template <class T, class = void>
struct ListsMembers : std::false_type {};
template <class T>
struct ListsMembers<T, std::void_t<decltype(std::declval<T&>().members())>>
    : IsTuple<decltype(std::declval<T&>().members())> {};

template <class Container>
using ItemOf = std::remove_cv_t<std::remove_pointer_t<decltype(std::declval<Container&>().data())>>;

template <class Item>
inline constexpr bool is_nested = IsTuple<Item>::value || IsResizable<Item>::value ||
                                  IsMap<Item>::value || ListsMembers<Item>::value;

/// Whether `read_value` can fill a new one.
template <class T, class = void>
struct IsReadable : std::is_default_constructible<T> {};
template <class T>
struct IsReadable<T, std::enable_if_t<IsContainer<T>::value && !ListsMembers<T>::value>>
    : std::conjunction<std::is_default_constructible<T>, IsReadable<ItemOf<T>>,
                       std::is_same<decltype(std::declval<T&>().data()), ItemOf<T>*>> {};
template <class... T>
struct IsReadable<std::tuple<T...>> : std::conjunction<IsReadable<T>...> {};
template <class A, class B>
struct IsReadable<std::pair<A, B>> : IsReadable<std::tuple<A, B>> {};

template <class T>
void flatten(const T& value, Parts& parts);

/// Whether a plain struct has more members than `Listed`. A class's cannot be counted.
template <class T, class... Listed>
constexpr bool has_unlisted_member(const std::tuple<Listed...>* /*listed*/) {
  if constexpr (std::is_aggregate_v<T> &&
                !(std::is_array_v<std::remove_reference_t<Listed>> || ...)) {
    return takes_numbers<T, 0, std::conditional_t<true, AnyValue, Listed>..., AnyValue>;
  }
  return false;
}

/// By rising key, so that a hash table compares equal to a tree.
template <class Map>
void flatten_map(const Map& map, Parts& parts) {
  std::vector<const typename Map::value_type*> entries;
  entries.reserve(map.size());
  for (const auto& entry : map) {
    entries.push_back(&entry);
  }
  std::stable_sort(entries.begin(), entries.end(),
                   [](const auto* a, const auto* b) { return a->first < b->first; });
  parts.push_back({{Kind::group, 0, entries.size()}, nullptr});
  for (const auto* entry : entries) {
    std::size_t key_part = parts.size();
    flatten(entry->first, parts);
    for (; key_part < parts.size(); ++key_part) {
      parts[key_part].is_key = true;
    }
    flatten(entry->second, parts);
  }
}

template <class T>
void flatten(const T& value, Parts& parts) {
  if constexpr (IsTuple<T>::value) {
    std::apply([&](const auto&... items) { (flatten(items, parts), ...); }, value);
  } else if constexpr (ListsMembers<T>::value) {
    // Without const, so that one `members` serves for reading and writing.
    const auto members = const_cast<T&>(value).members();
    static_assert(!has_unlisted_member<T>(static_cast<decltype(&members)>(nullptr)),
                  "gpubench: members() must list every member, or the others would be neither "
                  "copied nor checked");
    flatten(members, parts);
  } else if constexpr (IsMap<T>::value) {
    flatten_map(value, parts);
  } else if constexpr (!IsContainer<T>::value) {
    parts.push_back(Element<T>::part(1, &value));
  } else if constexpr (is_nested<ItemOf<T>>) {
    parts.push_back({{Kind::group, 0, static_cast<std::uint64_t>(value.size())}, nullptr});
    std::for_each_n(value.data(), value.size(), [&](const auto& item) { flatten(item, parts); });
  } else {
    parts.push_back(Element<ItemOf<T>>::part(value.size(), value.data()));
  }
}

template <class T>
Parts parts_of(const T& value) {
  Parts parts;
  flatten(value, parts);
  return parts;
}

inline std::uint64_t byte_count(const Parts& parts) {
  std::uint64_t total = 0;
  for (const Part& part : parts) {
    total += part.bytes();
  }
  return total;
}

inline bool same_bytes(const Part& a, const Part& b) {
  return a.has_type_of(b) && a.count == b.count &&
         (a.bytes() == 0 || std::memcmp(a.data, b.data, a.bytes()) == 0);
}

/// Of the narrowest floating-point type among them; 0 if there is none.
inline std::size_t float_width(const Parts& parts) {
  std::size_t width = 0;
  const auto consider = [&](const Layout& layout) {
    if (layout.is_floating() && (width == 0 || layout.scalar_width() < width)) {
      width = layout.scalar_width();
    }
  };
  for (const Part& part : parts) {
    consider(part);
    for (std::size_t i = 0; part.members != nullptr && i < part.members->size(); ++i) {
      consider((*part.members)[i].layout);
    }
  }
  return width;
}

/// What an earlier result is overwritten with. It is NaN in a float, and no likely integer.
inline char poison_of(const Layout& layout) { return layout.is_floating() ? '\xff' : '\x5a'; }

inline void write_parts(const Parts& parts, std::ostream& file) {
  for (const Part& part : parts) {
    file.write(reinterpret_cast<const char*>(static_cast<const Layout*>(&part)), sizeof(Layout));
    file.write(part.data, static_cast<std::streamsize>(part.bytes()));
  }
  if (!file.flush()) {
    throw std::bad_alloc();  // The file is in memory.
  }
}

inline void write_parts(const Parts& parts, const char* path) {
  std::ofstream file(path, std::ios::binary);
  write_parts(parts, file);
}

inline bool read_bytes(std::istream& file, void* target, std::size_t count) {
  return !file.read(static_cast<char*>(target), static_cast<std::streamsize>(count)).fail();
}

template <class T>
[[nodiscard]] bool read_value(std::istream& file, T& value);

template <class Map>
[[nodiscard]] bool read_map(std::istream& file, Map& map) {
  Layout stored;
  if (!read_bytes(file, &stored, sizeof stored) || stored.kind != Kind::group) {
    return false;
  }
  map.clear();
  for (std::uint64_t i = 0; i < stored.count; ++i) {
    std::pair<typename Map::key_type, typename Map::mapped_type> entry{};
    if (!read_value(file, entry)) {
      return false;
    }
    map.insert(map.end(), std::move(entry));
  }
  return true;
}

/// Keeps the memory that `value` has, where it is enough. False if the file holds another type.
template <class T>
[[nodiscard]] bool read_value(std::istream& file, T& value) {
  if constexpr (IsTuple<T>::value) {
    return std::apply([&](auto&... items) { return (read_value(file, items) && ...); }, value);
  } else if constexpr (ListsMembers<T>::value) {
    auto members = value.members();
    static_assert(!std::is_default_constructible_v<decltype(members)>,
                  "gpubench: members() must give references, as std::tie does");
    return read_value(file, members);
  } else if constexpr (IsMap<T>::value) {
    return read_map(file, value);
  } else {
    Layout stored;
    if (!read_bytes(file, &stored, sizeof stored)) {
      return false;
    }
    if constexpr (!IsContainer<T>::value) {
      return stored.has_type_of(Element<T>::part(1)) && stored.bytes() == sizeof value &&
             read_bytes(file, &value, sizeof value);
    } else if constexpr (is_nested<ItemOf<T>>) {
      if constexpr (IsResizable<T>::value) {
        value.resize(stored.count);
      }
      return stored.kind == Kind::group && stored.count == value.size() &&
             std::all_of(value.data(), value.data() + value.size(),
                         [&](auto& item) { return read_value(file, item); });
    } else {
      if constexpr (IsResizable<T>::value) {
        value.resize(stored.bytes() / sizeof(ItemOf<T>));
      }
      return stored.has_type_of(Element<ItemOf<T>>::part(1)) &&
             stored.bytes() == value.size() * sizeof(ItemOf<T>) &&
             read_bytes(file, value.data(), stored.bytes());
    }
  }
}

/// A file's parts, whatever their types.
struct StoredParts {
  Parts parts;
  std::vector<std::vector<char>> memory;

  explicit StoredParts(const char* path) {
    std::ifstream file(path, std::ios::binary);
    for (Layout layout; read_bytes(file, &layout, sizeof layout);) {
      read_bytes(file, memory.emplace_back(layout.bytes()).data(), layout.bytes());
      parts.push_back({layout, memory.back().data()});
    }
  }
};

}  // namespace gpubench::detail
