#pragma once

// A workload's parameters, whose values gpubench chooses.

#include <algorithm>
#include <cstdio>
#include <initializer_list>
#include <limits>
#include <locale>
#include <optional>
#include <sstream>
#include <string>
#include <type_traits>
#include <utility>
#include <vector>

#include "errors.hpp"
#include "reply.hpp"

namespace gpubench {

namespace detail {

class AnyParameter;
inline std::vector<AnyParameter*> parameters;

class AnyParameter {
 public:
  explicit AnyParameter(std::string parameter_name) : name(std::move(parameter_name)) {
    parameters.push_back(this);
  }
  AnyParameter(const AnyParameter&) = delete;
  AnyParameter& operator=(const AnyParameter&) = delete;
  virtual ~AnyParameter() {
    parameters.erase(std::find(parameters.begin(), parameters.end(), this));
  }

  /// Gives the value's one spelling.
  virtual std::string choose(const std::string& text) = 0;

  const std::string name;
  std::vector<std::string> listed;
};

template <class T>
std::optional<T> value_of(const std::string& text) {
  if constexpr (std::is_same_v<T, std::string>) {
    return text;
  } else {
    std::istringstream stream(text);
    stream.imbue(std::locale::classic());
    T value{};
    const bool is_whole_text = (stream >> std::boolalpha >> value) && stream.get() == EOF;
    const bool has_wrapped = std::is_unsigned_v<T> && text.find('-') != std::string::npos;
    return is_whole_text && !has_wrapped ? std::optional<T>(value) : std::nullopt;
  }
}

/// With the fewest digits, from six, that read back as the same number.
template <class T>
std::string spelling_of(const T& value) {
  int digits = 6;
  while (digits < std::numeric_limits<T>::max_digits10 &&
         value_of<T>(text_of(digits, value)) != value) {
    ++digits;
  }
  return text_of(digits, std::boolalpha, value);
}

}  // namespace detail

/// Each combination of the parameters' values is a task of its own. Declare one before `serve`, as
/// in `gpubench::Parameter length("length", {32, 256})`, and read `*length` in any of your
/// functions.
template <class T>
class Parameter final : detail::AnyParameter {
  static_assert(std::is_arithmetic_v<T> || std::is_same_v<T, std::string>,
                "gpubench: a parameter's values must be numbers, bools or strings");

 public:
  Parameter(std::string parameter_name, std::initializer_list<T> values)
      : AnyParameter(std::move(parameter_name)) {
    for (const T& value : values) {
      listed.push_back(detail::spelling_of(value));
    }
  }

  const T& operator*() const {
    if (!value_) {
      throw detail::Mistake(name +
                            " is read before gpubench has chosen its value; capture the "
                            "parameter by reference, and read it inside your functions");
    }
    return *value_;
  }

 private:
  std::string choose(const std::string& text) override {
    value_ = detail::value_of<T>(text);
    if (!value_) {
      const char* const numbers = std::is_integral_v<T> ? "whole numbers" : "numbers";
      throw detail::Mistake(name + " takes " +
                            (std::is_same_v<T, bool> ? "true or false" : numbers) + ", and not '" +
                            text + "'");
    }
    return detail::spelling_of(*value_);
  }

  std::optional<T> value_;
};

Parameter(std::string, std::initializer_list<const char*>) -> Parameter<std::string>;

namespace detail {

inline std::string parameters_json() {
  std::vector<std::string> all;
  for (const AnyParameter* parameter : parameters) {
    std::vector<std::string> values;
    for (const std::string& value : parameter->listed) {
      if (std::any_of(value.begin(), value.end(), is_control)) {
        throw Mistake("a value of " + parameter->name + " has a control character");
      }
      values.push_back(json_text(value));
    }
    all.push_back(Reply().text("name", parameter->name).json("values", json_list(values)).line());
  }
  return json_list(all);
}

/// From "NAME=VALUE".
inline Reply choose_parameter(const std::string& setting) {
  const std::size_t equals = setting.find('=');
  for (AnyParameter* parameter : parameters) {
    if (parameter->name == setting.substr(0, equals)) {
      return Reply().text("value", parameter->choose(setting.substr(equals + 1)));
    }
  }
  throw Mistake("the program did not declare " + setting.substr(0, equals) + " this time");
}

}  // namespace detail

}  // namespace gpubench
