#include "reporting/import/headings.hpp"

#include <algorithm>
#include <memory>

#include "reporting/store/csv/quantity.hpp"
#include "reporting/store/records/name_words.hpp"
#include "reporting/text/text.hpp"

namespace gpubench::reporting {
namespace {

using Words = std::vector<std::string_view>;

constexpr std::string_view time_words = "time times runtime elapsed duration latency";
constexpr std::string_view spread_words = "std sd dev err error ci min max low high";

/// Whether it has one of the `telling` words, and no others but those that are `allowed`.
bool says_only(std::string_view heading, std::string_view telling, std::string_view allowed = "") {
  return has_word_among(heading, telling) &&
         std::ranges::all_of(words_of(heading), [&](std::string_view word) {
           return is_among(word, telling) || is_among(word, allowed);
         });
}

std::string_view gap_before(const Words& words, std::size_t place) {
  return {std::to_address(words[place - 1].end()), std::to_address(words[place].begin())};
}

/// As in "GB/s" and "items per s", but not "time/s".
bool is_divisor(const Words& words, std::size_t place) {
  if (place == 0) {
    return false;
  }
  const std::string_view before = words[place - 1];
  return is_among(before, "per kb mb gb kib mib gib gflop tflop flop") ||
         (gap_before(words, place).find('/') != std::string_view::npos &&
          !is_among(before, time_words) && !side_in(before));
}

bool is_in_brackets(std::string_view word, std::string_view heading) {
  const auto start = static_cast<std::size_t>(word.data() - heading.data());
  const std::string_view around = heading.substr(start == 0 ? 0 : start - 1, word.size() + 2);
  return (around.starts_with('(') && around.ends_with(')')) ||
         (around.starts_with('[') && around.ends_with(']'));
}

std::optional<double> unit_of(std::string_view word, std::string_view heading) {
  return word == "h" && is_in_brackets(word, heading) ? ms_in_hour : milliseconds_in(word);
}

/// The last word that is a unit of time, unless it is the "s" of "Bob's".
std::optional<std::size_t> place_of_unit(const Words& words, std::string_view heading) {
  for (std::size_t place = words.size(); place-- > 0;) {
    if (unit_of(words[place], heading) && (place == 0 || gap_before(words, place) != "'")) {
      return place;
    }
  }
  return std::nullopt;
}

/// Without empty brackets, and without the marks that separated the words that were taken out.
std::string tidied(std::string name) {
  for (const std::string_view left : {"( )", "()", "[]", "  ", "__"}) {
    for (std::size_t place = 0; (place = name.find(left, place)) != std::string::npos;) {
      name.erase(place, left.front() == left.back() ? 1 : left.size());
    }
  }
  constexpr std::string_view marks = " _-/,:.";
  name.erase(name.find_last_not_of(marks) + 1);
  if (name.ends_with(", )") || name.ends_with(",)")) {
    name.replace(name.rfind(','), std::string::npos, ")");
  }
  return name.erase(0, name.find_first_not_of(marks));
}

WordSet stem_of(std::string_view heading) {
  return words_but(variant_in(heading), [](std::string_view word) {
    return is_among(word, spread_words) || is_among(word, "mean median avg average");
  });
}

}  // namespace

bool is_size_heading(std::string_view heading) {
  return says_only(heading, "n size sizes length len elements rows dim dimension points nxn",
                   "input problem matrix array vector data image batch num number of x samples");
}

bool is_variant_heading(std::string_view heading) {
  return says_only(heading,
                   "variant backend device implementation impl method library framework platform "
                   "benchmark name",
                   "type");
}

bool is_task_heading(std::string_view heading) {
  return says_only(heading, "task operation op workload problem", "name");
}

bool is_run_heading(std::string_view heading) {
  return says_only(heading, "run rep repeat repetition trial sample round index",
                   "number no nr id");
}

bool is_valid_heading(std::string_view heading) {
  return says_only(heading,
                   "valid validated validation correct status verified verification passed ok "
                   "success match matches",
                   "is result results cpu gpu cuda");
}

bool is_rate(std::string_view heading) {
  const Words words = words_of(heading);
  const std::optional<std::size_t> unit = place_of_unit(words, heading);
  return unit && is_divisor(words, *unit);
}

bool is_error_heading(std::string_view heading) {
  return has_word_among(heading, "error err diff") && !has_word_among(heading, "std standard") &&
         !unit_in(heading) && !says_time(heading);
}

bool is_resource_heading(std::string_view heading) {
  return has_word_among(heading,
                        "thread threads core cores ranks block blocks grid tile seed mem memory "
                        "bytes kb mb gb kib mib gib");
}

bool is_derived_heading(std::string_view heading) {
  return is_rate(heading) ||
         has_word_among(heading, "speedup speedups stddev stdev deviation variance iqr") ||
         (!unit_in(heading) && !says_time(heading) &&
          has_word_among(heading,
                         "speed ratio efficiency cv winner faster flops mflops gflops tflops "
                         "bandwidth throughput checksum date timestamp unnamed"));
}

bool is_unnamed_argument(std::string_view heading) {
  return heading.size() > 3 && heading.starts_with("arg") && is_number_word(heading.substr(3));
}

bool names_part_of_time(std::string_view name) {
  return has_word_among(
      name,
      "kernel kernels compute only transfer transfers copy memcpy upload download "
      "h2d d2h htod dtoh");
}

std::optional<double> unit_in(std::string_view heading) {
  const Words words = words_of(heading);
  const std::optional<std::size_t> unit = place_of_unit(words, heading);
  return unit && !is_divisor(words, *unit) ? unit_of(words[*unit], heading) : std::nullopt;
}

bool may_say_minutes(std::string_view heading) {
  return std::ranges::any_of(words_of(heading), [heading](std::string_view word) {
    return is_among(word, "min") && is_in_brackets(word, heading);
  });
}

bool says_time(std::string_view heading) { return has_word_among(heading, time_words); }

std::string variant_in(std::string_view heading) {
  const Words words = words_of(heading);
  const std::optional<std::size_t> unit = place_of_unit(words, heading);
  std::string name(heading);
  for (std::size_t place = words.size(); place-- > 0;) {
    if (place == unit || is_among(words[place], time_words) ||
        (place + 1 == unit && is_among(words[place], "in"))) {
      name.erase(static_cast<std::size_t>(words[place].data() - heading.data()),
                 words[place].size());
    }
  }
  return tidied(std::move(name));
}

bool is_statistic_of(std::string_view heading, std::string_view other) {
  const std::string name = variant_in(heading);
  return has_word_among(name, spread_words) && !has_word_among(variant_in(other), spread_words) &&
         stem_of(heading) == stem_of(other);
}

}  // namespace gpubench::reporting
