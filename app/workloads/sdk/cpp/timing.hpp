#pragma once

// Times one variant's calls, from input in host memory to result in host memory.

#include <algorithm>
#include <chrono>
#include <cmath>
#include <cstdint>
#include <cstdlib>
#include <cstring>
#include <fstream>
#include <optional>
#include <random>
#include <string>
#include <tuple>
#include <type_traits>
#include <utility>
#include <vector>

#include "basics.hpp"
#include "device.hpp"
#include "errors.hpp"
#include "reply.hpp"
#include "validation.hpp"
#include "values.hpp"

namespace gpubench::detail {

using Clock = std::chrono::steady_clock;

/// What the GPU variant that is running has marked.
struct Marks {
  bool wanted = false;
  std::optional<Clock::time_point> uploaded;
  std::optional<Clock::time_point> computed;
};
inline Marks marks;

inline void mark(std::optional<Clock::time_point>& moment) {
  if (marks.wanted) {
    wait_for_device();
    moment = Clock::now();
  }
}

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

  virtual void call(Arguments& arguments, std::uint64_t count) = 0;
  /// Nothing from a function that returns void.
  [[nodiscard]] virtual std::optional<Parts> result() const = 0;
  virtual void drop_result() = 0;

  const std::string name;
  const bool on_gpu;
  const Effort effort;
  VariantSettings settings;
};

template <class Arguments, class Function>
class VariantOf final : public Variant<Arguments> {
  using Returned = decltype(std::apply(std::declval<Function&>(), std::declval<Arguments&>()));
  // A reference, as to an output buffer that the variant keeps, is not copied.
  using Kept = std::conditional_t<std::is_lvalue_reference_v<Returned> || std::is_void_v<Returned>,
                                  std::add_pointer_t<Returned>, std::decay_t<Returned>>;

 public:
  VariantOf(std::string variant_name, bool gpu, Effort variant_effort, Function function)
      : Variant<Arguments>(std::move(variant_name), gpu, variant_effort),
        function_(std::move(function)) {}

  void call(Arguments& arguments, std::uint64_t count) override {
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
  Function function_;
  std::optional<Kept> result_;
};

inline constexpr const char* input_path = "/dev/fd/5";
inline constexpr const char* reference_path = "/dev/fd/6";

/// Under --baseline: moves the places that later allocations get. They follow from the process's
/// history, and alignment changes speed. This makes that noise between rounds, not a bias.
inline void shuffle_heap() {
  if (std::getenv("GPUBENCH_OTHER_VERSION") == nullptr) {
    return;
  }
  static std::mt19937 random{std::random_device()()};
  static std::vector<std::vector<char>> padding;
  padding.clear();
  padding.resize(64);
  for (std::vector<char>& block : padding) {
    // Up to the largest block that comes from the heap. Its pages are never touched.
    block.reserve(
        static_cast<std::size_t>(std::exp2(std::uniform_real_distribution<>(4, 24)(random))));
  }
  std::shuffle(padding.begin(), padding.end(), random);
  padding.resize(padding.size() / 2);
}

template <class Arguments>
void read_input(Arguments& arguments) {
  std::ifstream file(input_path, std::ios::binary);
  if (!read_value(file, arguments)) {
    throw Mistake("the input cannot be read back");
  }
}

template <class Arguments>
std::vector<Parts> parts_by_argument(const Arguments& arguments) {
  return std::apply([](const auto&... each) { return std::vector<Parts>{parts_of(each)...}; },
                    arguments);
}

/// One variant on one input. Its first call shows how the later ones must be timed.
template <class Arguments>
class Trial {
 public:
  explicit Trial(Variant<Arguments>& variant)
      : device(variant.on_gpu ? open_device() : ""), variant_(&variant) {
    read_input(arguments_);
  }
  Trial(const Trial&) = delete;
  Trial& operator=(const Trial&) = delete;
  ~Trial() { variant_->drop_result(); }

  Reply run(std::uint64_t count) {
    // Restoring a large input can take far longer than a short call.
    const Clock::time_point deadline = Clock::now() + std::chrono::milliseconds(50);
    Times times;
    do {
      const bool singly = calls_ == 0 || changes_input_ || marks_upload_;
      time(singly ? 1 : count - times.calls, times);
    } while (times.calls < count &&
             (Clock::now() < deadline || !(changes_input_ || marks_upload_)));
    const auto mean_ms = [&](Clock::duration total) {
      return std::chrono::duration<double, std::milli>(total).count() /
             static_cast<double>(times.calls);
    };
    Reply reply;
    reply.whole("calls", times.calls).number("ms", mean_ms(times.whole));
    if (marks_upload_) {
      reply.number("upload_ms", mean_ms(times.upload))
          .number("compute_ms", mean_ms(times.compute))
          .number("download_ms", mean_ms(times.whole - times.upload - times.compute));
    }
    return reply;
  }

  /// Now, in place of just before the next call. The result may be a view of the input, and the
  /// first one has yet to be overwritten.
  void restore() {
    if (changes_input_ && calls_ > 1) {
      variant_->drop_result();
      read_input(arguments_);
      is_restored_ = true;
    }
  }

  /// Of the last call. One that returns void has left it in its arguments.
  [[nodiscard]] Parts result() const {
    if (!changes_input_ && !changed_positions().empty()) {
      throw Mistake(
          "it changed its input on a later call but not on the first, so its calls did different "
          "work; make every call do the same");
    }
    if (std::optional<Parts> returned = variant_->result()) {
      return std::move(*returned);
    }
    if (std::tuple_size_v<Arguments> == 1) {
      return input();
    }
    const std::vector<Parts> arguments = parts_by_argument(arguments_);
    Parts changed;
    for (const std::size_t position : changed_positions()) {
      changed.insert(changed.end(), arguments[position].begin(), arguments[position].end());
    }
    return changed;
  }

  [[nodiscard]] bool returned_nothing() const { return !changes_input_ && !variant_->result(); }
  [[nodiscard]] Parts input() const { return parts_of(arguments_); }
  [[nodiscard]] const Variant<Arguments>& variant() const { return *variant_; }
  [[nodiscard]] bool changes_input() const { return changes_input_; }

  [[nodiscard]] std::vector<std::size_t> changed_positions() const {
    std::ifstream file(input_path, std::ios::binary);
    std::vector<std::size_t> changed;
    std::size_t position = 0;
    const auto add_if_changed = [&](const auto& argument) {
      std::decay_t<decltype(argument)> original{};
      const bool readable = read_value(file, original);
      const Parts now = parts_of(argument);
      const Parts before = parts_of(original);
      if (!readable ||
          !std::equal(now.begin(), now.end(), before.begin(), before.end(), same_bytes)) {
        changed.push_back(position);
      }
      ++position;
    };
    std::apply([&](const auto&... arguments) { (add_if_changed(arguments), ...); }, arguments_);
    return changed;
  }

  /// Before the first call: gives an argument other contents, which are harmless as indexes too.
  void alter_argument(std::size_t position) {
    change_numbers(
        parts_by_argument(arguments_).at(position), [](char* bytes, const Layout& layout) {
          const bool was_zero =
              std::all_of(bytes, bytes + layout.width, [](char byte) { return byte == 0; });
          // As a float, 0x3f bytes are near 1.
          std::memset(bytes, was_zero && layout.is_floating() ? 0x3f : 0, layout.width);
          bytes[0] = static_cast<char>(was_zero);
        });
  }

  const std::string device;

 private:
  struct Times {
    std::uint64_t calls = 0;
    Clock::duration whole{};
    Clock::duration upload{};
    Clock::duration compute{};
  };

  /// A variant that only reuses a buffer fills it again, and one that remembered returns this.
  bool overwrite_result() {
    const std::optional<Parts> result = variant_->result();
    for (const Part& part : result.value_or(Parts{})) {
      if (part.is_numeric() && part.count > 0) {
        std::memset(const_cast<char*>(part.data), poison_of(part), part.bytes());
      } else {
        change_numbers({part}, [](char* bytes, const Layout& layout) {
          std::memset(bytes, poison_of(layout), layout.width);
        });
      }
    }
    return result.has_value();
  }

  void time(std::uint64_t calls, Times& times) {
    const bool overwrites = calls_ == 1 && overwrite_result();
    variant_->drop_result();
    const bool is_restored = std::exchange(is_restored_, false);
    if ((changes_input_ && !is_restored) || overwrites) {  // The result may be a view of the input.
      read_input(arguments_);
    }
    marks = {variant_->on_gpu, std::nullopt, std::nullopt};
    const Clock::time_point start = Clock::now();
    variant_->call(arguments_, calls);
    const Clock::time_point end = Clock::now();
    times.calls += calls;
    times.whole += end - start;
    if (marks.uploaded) {
      times.upload += *marks.uploaded - start;
      times.compute += std::max(marks.computed.value_or(end), *marks.uploaded) - *marks.uploaded;
    }
    if (std::exchange(calls_, calls_ + calls) == 0) {
      marks_upload_ = marks.uploaded.has_value();
      changes_input_ = !changed_positions().empty();
    }
  }

  Variant<Arguments>* variant_;
  Arguments arguments_{};
  std::uint64_t calls_ = 0;
  bool changes_input_ = false;
  bool is_restored_ = false;
  bool marks_upload_ = false;
};

}  // namespace gpubench::detail
