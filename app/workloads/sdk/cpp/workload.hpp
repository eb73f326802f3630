#pragma once

// Declares a workload, and answers gpubench's requests about it.

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdio>
#include <cstdlib>
#include <fstream>
#include <functional>
#include <memory>
#include <optional>
#include <sstream>
#include <stdexcept>
#include <string>
#include <tuple>
#include <type_traits>
#include <utility>
#include <vector>

#include "basics.hpp"
#include "errors.hpp"
#include "timing.hpp"
#include "validation.hpp"

namespace gpubench {

namespace detail {

/// Only for decltype: the type of a check's first parameter.
template <class Verdict, class Result, class... Others>
std::decay_t<Result> checked_type(const std::function<Verdict(Result, Others...)>&);

}  // namespace detail

/// In a GPU variant, these mark the end of the upload and of the computing, which gives the phases.
/// Under nvcc each first waits for the device; with another compiler, wait before you call them.
inline void uploaded() { detail::mark(detail::marks.uploaded); }
inline void computed() { detail::mark(detail::marks.computed); }

/// `Input` is what `setup` returns. A tuple or a pair is several arguments.
template <class Input>
class Workload {
  using Arguments = std::conditional_t<detail::IsTuple<Input>::value, Input, std::tuple<Input>>;
  using Reply = detail::Reply;

 public:
  /// `setup(n)` makes the input of size n, in host memory.
  explicit Workload(std::function<Input(std::size_t)> setup) : setup_(std::move(setup)) {}

  /// A variant takes the arguments, which it may change, and returns the result in host memory.
  /// If it returns void, the arguments that it changed are the result. The first CPU variant is
  /// the reference.
  template <class Function>
  void cpu(std::string name, Function function, Effort effort = Effort::unknown) {
    add(std::move(name), false, effort, std::move(function));
  }
  template <class Function>
  void gpu(std::string name, Function function, Effort effort = Effort::unknown) {
    add(std::move(name), true, effort, std::move(function));
  }

  /// In place of the comparison: bool(const Result& result, const Result& reference, inputs...).
  template <class Function>
  void check(Function function) {
    using Result = decltype(detail::checked_type(std::function{function}));
    check_ = [function](const detail::Parts& parts) {
      std::stringstream ours;
      detail::write_parts(parts, ours);
      std::ifstream theirs(detail::reference_path, std::ios::binary);
      std::array<Result, 2> results{};
      if (!detail::read_value(ours, results[0]) || !detail::read_value(theirs, results[1])) {
        throw std::runtime_error("the result or the reference is not of the type that check takes");
      }
      Arguments arguments{};
      detail::read_input(arguments);
      return std::apply(
          [&](auto&... inputs) { return function(results[0], results[1], inputs...); }, arguments);
    };
  }

  std::vector<std::size_t> sizes;                ///< Unless --sizes is typed.
  std::function<std::size_t(std::size_t)> size;  ///< The nearest allowed size.
  std::optional<double> tolerance;  ///< In place of the default for the reference's type.
  std::function<double(std::size_t)> flops;

  /// Answers gpubench until it is done. Return its value from main.
  int serve() {
    if (std::getenv("GPUBENCH_PROTOCOL") == nullptr) {
      std::fputs("This is a workload. Run it with: gpubench --workload PROGRAM\n", stderr);
      return 2;
    }
    // What was printed before a crash must not be lost with it.
    std::setvbuf(stdout, nullptr, _IOLBF, BUFSIZ);
    std::ifstream requests("/dev/fd/3");
    std::ofstream replies("/dev/fd/4");
    replies << Reply().whole("gpubench", 1).line() << '\n' << std::flush;
    for (std::string request; std::getline(requests, request);) {
      replies << answer(request).line() << '\n' << std::flush;
    }
    return 0;
  }

 private:
  template <class Function>
  void add(std::string name, bool on_gpu, Effort effort, Function function) {
    variants_.push_back(std::make_unique<detail::VariantOf<Arguments, Function>>(
        std::move(name), on_gpu, effort, std::move(function)));
  }

  Reply answer(const std::string& request) {
    const std::size_t space = std::min(request.find(' '), request.size());
    try {
      return answer(request.substr(0, space), request.substr(std::min(space + 1, request.size())));
    } catch (const std::exception& error) {
      return detail::reply_to(error);
    }
  }

  Reply answer(const std::string& verb, const std::string& argument) {
    if (verb == "describe") {
      return describe();
    }
    if (verb == "size") {
      return Reply().whole("size", size ? size(std::stoull(argument)) : std::stoull(argument));
    }
    if (verb == "setup") {
      return set_up(std::stoull(argument));
    }
    if (verb == "open") {
      return open(argument);
    }
    if (verb == "run") {
      return trial_.value().run(std::stoull(argument));
    }
    if (verb == "save") {
      return save();
    }
    if (verb == "check") {
      return validate();
    }
    if (verb != "release") {
      throw std::runtime_error("unknown request: " + verb);
    }
    const bool used_device = trial_ && !trial_->device.empty();
    trial_.reset();
    if (used_device) {
      detail::free_device_pool();
    }
    return {};
  }

  [[nodiscard]] Reply describe() const {
    constexpr std::array efforts{"unknown", "textbook", "tuned", "library"};
    std::string variant_list;
    for (const auto& variant : variants_) {
      Reply one;
      one.text("name", variant->name).text("side", variant->on_gpu ? "gpu" : "cpu");
      one.text("effort", efforts.at(static_cast<std::size_t>(variant->effort)));
      variant_list += (variant_list.empty() ? "" : ",") + one.line();
    }
    std::string size_list;
    for (const std::size_t one : sizes) {
      size_list += (size_list.empty() ? "" : ",") + std::to_string(one);
    }
    return Reply().json("variants", '[' + variant_list + ']').json("sizes", '[' + size_list + ']');
  }

  [[nodiscard]] Reply set_up(std::size_t n) const {
    const Input input = setup_(n);
    const detail::Parts parts = detail::parts_of(input);
    detail::write_parts(parts, detail::input_path);
    Reply reply;
    reply.whole("bytes_in", detail::byte_count(parts));
    return flops ? reply.number("flops", flops(n)) : reply;
  }

  Reply open(const std::string& name) {
    for (const auto& variant : variants_) {
      if (variant->name == name) {
        trial_.emplace(*variant);
        return {};
      }
    }
    throw std::runtime_error("the program did not declare " + name + " this time");
  }

  [[nodiscard]] Reply with_precision_of(const detail::Parts& result) const {
    std::size_t width = detail::float_width(result);
    width = width > 0 ? width : detail::float_width(trial_->input());
    return width > 0 ? Reply().text("precision", width == 4 ? "fp32" : "fp64") : Reply();
  }

  [[nodiscard]] Reply save() const {
    if (trial_.value().returned_nothing()) {
      throw std::runtime_error("it returned nothing, and left its input as it was");
    }
    const detail::Parts result = trial_->result();
    detail::write_parts(result, detail::reference_path);
    return with_precision_of(result).whole("bytes_out", detail::byte_count(result));
  }

  [[nodiscard]] Reply validate() const {
    const detail::Parts result = trial_.value().result();
    detail::Finding finding;
    if (check_) {
      finding = {check_(result) ? "" : "check gave false", std::nullopt};
    } else {
      const detail::StoredParts reference(detail::reference_path);
      finding = detail::compare(result, reference.parts, tolerance);
    }
    Reply reply = with_precision_of(result);
    reply.flag("valid", finding.difference.empty()).text("difference", finding.difference);
    if (finding.max_error) {
      reply.number("max_error", *finding.max_error);
    }
    if (finding.wrong > 0) {
      reply.whole("wrong", finding.wrong).whole("elements", finding.elements);
    }
    return trial_->device.empty() ? reply
                                  : reply.text("side", "gpu").text("device", trial_->device);
  }

  std::function<Input(std::size_t)> setup_;
  std::function<bool(const detail::Parts&)> check_;
  std::vector<std::unique_ptr<detail::Variant<Arguments>>> variants_;
  std::optional<detail::Trial<Arguments>> trial_;
};

template <class Setup>
Workload(Setup) -> Workload<std::decay_t<std::invoke_result_t<Setup&, std::size_t>>>;

}  // namespace gpubench
