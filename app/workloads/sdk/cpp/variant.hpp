#pragma once

// A person's function, with its last result and what its `prepare` made.

#include <cstdint>
#include <optional>
#include <string>
#include <tuple>
#include <type_traits>
#include <utility>

#include "basics.hpp"
#include "device.hpp"
#include "resident.hpp"
#include "values.hpp"

namespace gpubench::detail {

/// The compiler must assume that `value` is read and changed here, so it keeps every call.
template <class T>
void escape(T& value) {
  asm volatile("" : : "r"(&value) : "memory");
}

template <class Arguments>
class Variant {
 public:
  Variant(std::string variant_name, bool gpu, Effort variant_effort)
      : name(std::move(variant_name)), on_gpu(gpu), effort(variant_effort) {}
  Variant(const Variant&) = delete;
  Variant& operator=(const Variant&) = delete;
  virtual ~Variant() = default;

  /// Before any call. Gives whether it has a `prepare`. What that makes may point into `arguments`.
  virtual bool prepare(const Arguments& arguments) = 0;
  virtual void drop_prepared() = 0;
  virtual void call(Arguments& arguments, std::uint64_t count) = 0;
  /// Nothing from a function that returns void.
  [[nodiscard]] virtual std::optional<Parts> result() const = 0;
  virtual void drop_result() = 0;

  const std::string name;
  const bool on_gpu;
  const Effort effort;
  VariantSettings settings;
};

template <class Input, class PrepareFunction, class Function,
          class Arguments = typename Signature<Input>::Arguments>
class VariantOf final : public Variant<Arguments> {
  using References = decltype(std::declval<Prepared<Input, PrepareFunction>>().references_to(
      std::declval<Arguments&>()));
  using Returned = decltype(std::apply(std::declval<Function&>(), std::declval<References&>()));
  // A reference, as to an output buffer that the variant keeps, is not copied.
  using Kept = std::conditional_t<std::is_lvalue_reference_v<Returned> || std::is_void_v<Returned>,
                                  std::add_pointer_t<Returned>, std::decay_t<Returned>>;

 public:
  VariantOf(std::string variant_name, bool gpu, Effort variant_effort,
            PrepareFunction prepare_function, Function function)
      : Variant<Arguments>(std::move(variant_name), gpu, variant_effort),
        prepare_(std::move(prepare_function)),
        function_(std::move(function)) {}

  bool prepare(const Arguments& arguments) override {
    prepared_.emplace(prepare_, arguments);
    return !std::is_same_v<PrepareFunction, NoPrepare>;
  }

  void drop_prepared() override { prepared_.reset(); }

  void call(Arguments& input, std::uint64_t count) override {
    References arguments = prepared_.value().references_to(input);
    for (; count > 0; --count) {
      result_.reset();
      escape(arguments);
      if constexpr (std::is_void_v<Returned>) {
        std::apply(function_, arguments);
      } else if constexpr (std::is_lvalue_reference_v<Returned>) {
        result_ = &std::apply(function_, arguments);
      } else {
        result_.emplace(std::apply(function_, arguments));
      }
      escape(result_);
      if (this->on_gpu) {
        wait_for_device();
      }
    }
  }

  [[nodiscard]] std::optional<Parts> result() const override {
    if constexpr (std::is_void_v<Returned>) {
      return std::nullopt;
    } else if constexpr (std::is_lvalue_reference_v<Returned>) {
      return parts_of(*result_.value());
    } else {
      return parts_of(result_.value());
    }
  }

  void drop_result() override { result_.reset(); }

 private:
  PrepareFunction prepare_;
  Function function_;
  std::optional<Prepared<Input, PrepareFunction>> prepared_;
  std::optional<Kept> result_;
};

}  // namespace gpubench::detail
