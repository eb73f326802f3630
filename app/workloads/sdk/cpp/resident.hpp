#pragma once

// Arguments that stay in place between calls, and what a variant's `prepare` makes of them.

#include <array>
#include <cstddef>
#include <tuple>
#include <type_traits>
#include <utility>

namespace gpubench {

template <class T>
struct Resident {
  T value;
};

/// In what setup returns: marks an argument that stays in place between calls.
template <class T>
Resident<T> resident(T value) {
  return {std::move(value)};
}

template <class Function>
struct Prepare {
  Function function;
};

/// `function(const T&)` is applied once to each resident argument, off the clock. The variant gets
/// what it returns, as a constant, in that argument's place.
template <class Function>
Prepare<Function> prepare(Function function) {
  return {std::move(function)};
}

namespace detail {

template <class T>
struct Marked : std::false_type {
  using Value = T;
  static T&& value_of(T& argument) { return std::move(argument); }
};
template <class T>
struct Marked<Resident<T>> : std::true_type {
  using Value = T;
  static T&& value_of(Resident<T>& argument) { return std::move(argument.value); }
};

/// What setup returns, taken apart. A tuple or a pair is several arguments.
template <class Input>
struct Signature : Signature<std::tuple<Input>> {};
template <class A, class B>
struct Signature<std::pair<A, B>> : Signature<std::tuple<A, B>> {};
template <class... T>
struct Signature<std::tuple<T...>> {
  using Arguments = std::tuple<typename Marked<T>::Value...>;
  static constexpr std::array<bool, sizeof...(T)> is_resident{Marked<T>::value...};
  static constexpr bool has_resident = (Marked<T>::value || ...);

  static Arguments unmarked(std::tuple<T...> input) {
    return std::apply([](T&... each) { return Arguments(Marked<T>::value_of(each)...); }, input);
  }
};

/// Stands for the `prepare` of a variant that has none.
struct NoPrepare {};

/// What a variant is called with.
template <class Input, class Function,
          class Positions = std::make_index_sequence<Signature<Input>::is_resident.size()>>
class Prepared;

template <class Input, class Function, std::size_t... Position>
class Prepared<Input, Function, std::index_sequence<Position...>> {
  using Arguments = typename Signature<Input>::Arguments;

  template <std::size_t At>
  static constexpr bool is_prepared =
      Signature<Input>::is_resident[At] && !std::is_same_v<Function, NoPrepare>;

  template <std::size_t At>
  static decltype(auto) make([[maybe_unused]] Function& function,
                             [[maybe_unused]] const Arguments& arguments) {
    if constexpr (is_prepared<At>) {
      static_assert(!std::is_void_v<decltype(function(std::get<At>(arguments)))>,
                    "gpubench: prepare must return what takes the resident argument's place");
      return function(std::get<At>(arguments));
    } else {
      return NoPrepare{};
    }
  }

  template <std::size_t At>
  auto& argument([[maybe_unused]] Arguments& arguments) const {
    if constexpr (is_prepared<At>) {
      return std::as_const(std::get<At>(made_));
    } else {
      return std::get<At>(arguments);
    }
  }

  std::tuple<decltype(make<Position>(std::declval<Function&>(), std::declval<Arguments&>()))...>
      made_;

 public:
  Prepared(Function& function, const Arguments& arguments)
      : made_{make<Position>(function, arguments)...} {}

  [[nodiscard]] auto references_to(Arguments& arguments) const {
    return std::tie(argument<Position>(arguments)...);
  }
};

}  // namespace detail

}  // namespace gpubench
