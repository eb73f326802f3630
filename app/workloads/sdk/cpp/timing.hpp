#pragma once

// Times one variant's calls, from input in host memory to result in host memory.

#include <algorithm>
#include <array>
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
#include "resident.hpp"
#include "validation.hpp"
#include "values.hpp"
#include "variant.hpp"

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

template <class T>
void read_or_throw(std::istream& file, T& input) {
  if (!read_value(file, input)) {
    throw Mistake("the input cannot be read back");
  }
}

template <class Arguments>
std::vector<Parts> parts_by_argument(const Arguments& arguments) {
  return std::apply([](const auto&... each) { return std::vector<Parts>{parts_of(each)...}; },
                    arguments);
}

/// One variant on one input. Its first call shows how the later ones must be timed.
template <class Input>
class Trial {
  using Arguments = typename Signature<Input>::Arguments;

 public:
  explicit Trial(Variant<Arguments>& variant)
      : device(variant.on_gpu ? open_device() : ""), variant_(&variant) {
    std::ifstream file(input_path, std::ios::binary);
    for_each_argument([&](auto& argument, std::size_t position) {
      offsets_[position] = file.tellg();
      read_or_throw(file, argument);
    });
    const Clock::time_point start = Clock::now();
    if (variant.prepare(arguments_)) {
      if (variant.on_gpu) {
        wait_for_device();
      }
      prepare_ms = std::chrono::duration<double, std::milli>(Clock::now() - start).count();
    }
  }
  Trial(const Trial&) = delete;
  Trial& operator=(const Trial&) = delete;
  ~Trial() {
    variant_->drop_result();
    variant_->drop_prepared();
  }

  /// Frees all but the resident arguments and what `prepare` made of them, until `reload`.
  void unload() {
    variant_->drop_result();
    for_each_argument([](auto& argument, std::size_t position) {
      if (!Signature<Input>::is_resident[position]) {
        static_cast<void>(std::exchange(argument, {}));
      }
    });
  }

  void reload() {
    restore_arguments();
    calls_ = 0;
    changes_input_ = is_restored_ = false;
  }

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
      restore_arguments();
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
  std::optional<double> prepare_ms;

 private:
  template <class Visit>
  void for_each_argument(Visit visit) {
    std::size_t position = 0;
    std::apply([&](auto&... each) { (visit(each, position++), ...); }, arguments_);
  }

  /// What `prepare` made may point into the resident ones, which the variant then never gets.
  void restore_arguments() {
    std::ifstream file(input_path, std::ios::binary);
    for_each_argument([&](auto& argument, std::size_t position) {
      if (!(prepare_ms && Signature<Input>::is_resident[position])) {
        read_or_throw(file.seekg(offsets_[position]), argument);
      }
    });
  }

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
      if (part.is_numeric() && part.count > 0 && !part.is_key) {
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
      restore_arguments();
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
  std::array<std::streampos, std::tuple_size_v<Arguments>> offsets_{};
  std::uint64_t calls_ = 0;
  bool changes_input_ = false;
  bool is_restored_ = false;
  bool marks_upload_ = false;
};

}  // namespace gpubench::detail
