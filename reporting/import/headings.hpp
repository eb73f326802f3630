#pragma once

// What a column's heading says. As with a variant's name, only words that are known count.

#include <optional>
#include <string>
#include <string_view>

namespace gpubench::reporting {

/// Such as "n", "Input size" and "length"; not "block size".
[[nodiscard]] bool is_size_heading(std::string_view heading);
[[nodiscard]] bool is_variant_heading(std::string_view heading);
[[nodiscard]] bool is_task_heading(std::string_view heading);
[[nodiscard]] bool is_run_heading(std::string_view heading);
[[nodiscard]] bool is_valid_heading(std::string_view heading);
/// A speedup, a deviation, a rate or a date.
[[nodiscard]] bool is_derived_heading(std::string_view heading);
/// Of a result, such as "max_error"; not of a time.
[[nodiscard]] bool is_error_heading(std::string_view heading);
/// Such as "GB/s" and "images per s".
[[nodiscard]] bool is_rate(std::string_view heading);
/// What a variant ran with, such as threads or memory, which leaves the work as it is.
[[nodiscard]] bool is_resource_heading(std::string_view heading);
/// "arg2", as the reader of Google Benchmark's names calls one.
[[nodiscard]] bool is_unnamed_argument(std::string_view heading);

/// Whether the name may be that of only a part of a time, such as a kernel's or a copy's.
[[nodiscard]] bool names_part_of_time(std::string_view name);

/// Anywhere in the heading. The "s" of "GB/s" is none.
[[nodiscard]] std::optional<double> unit_in(std::string_view heading);
/// "(min)", which may also be a minimum.
[[nodiscard]] bool may_say_minutes(std::string_view heading);
[[nodiscard]] bool says_time(std::string_view heading);
/// Without the unit and the word "time": "CPU" for "Time (s) CPU".
[[nodiscard]] std::string variant_in(std::string_view heading);

/// Whether a time's heading is that of a spread or an extreme of another, as "cpu_std" and
/// "cpu_min" are beside "cpu_mean".
[[nodiscard]] bool is_statistic_of(std::string_view heading, std::string_view other);

}  // namespace gpubench::reporting
