#pragma once

#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "reporting/text/columns.hpp"
#include "scaling/run_record.hpp"

// Numbers and lists as people read them. None of it depends on the locale.
namespace gpubench::reporting {

/// Three significant digits, or all of a whole part that has more: "0.0421", "12.5", "6,534".
[[nodiscard]] std::string number_text(double value);
/// "1,200".
[[nodiscard]] std::string whole_text(std::uint64_t count);
/// "840 ns", "1.25 ms", "63.0 s".
[[nodiscard]] std::string time_text(double ms);
/// "2.50×", and with two digits under a tenth, "0.042×".
[[nodiscard]] std::string ratio_text(double ratio);
/// Two significant digits, for an estimate: "0.042", "2.5", "1,200".
[[nodiscard]] std::string rough_text(double value);
/// "7.5%", "62%". Only a whole 100 is written "100%".
[[nodiscard]] std::string percent_text(double percent);
/// "62%" for 0.62.
[[nodiscard]] inline std::string fraction_text(double part) { return percent_text(100 * part); }
/// "+12.3%" for 1.123.
[[nodiscard]] std::string change_text(double ratio);
/// A size as it is typed on the command line: "1000", "2^25".
[[nodiscard]] std::string size_text(std::uint64_t size);
/// "1.50 GiB".
[[nodiscard]] std::string bytes_text(std::uint64_t bytes);
/// "1 case", "1,200 cases".
[[nodiscard]] std::string counted(std::uint64_t count, std::string_view noun);
/// "a, b and c", or past `most` items "a, b and 7 more".
[[nodiscard]] std::string listed(const std::vector<std::string>& items, std::size_t most = 3);

/// `printable` text, with each listed character replaced by what a markup language has for it.
[[nodiscard]] std::string escaped(
    std::string_view text, std::initializer_list<std::pair<char, std::string_view>> replacements);

/// A name from a file, cut to a length that suits a sentence.
[[nodiscard]] inline std::string name_text(std::string_view name) { return shortened(name, 60); }

/// "strong scaling", "weak granularity".
[[nodiscard]] std::string_view study_title(scaling::Dataset dataset);

/// As a workload's file spells them: "tolerance = 0.002".
[[nodiscard]] std::string settings_that_admit(const scaling::NearMiss& miss);

/// Joins the parts that are not empty.
[[nodiscard]] std::string known_parts(std::vector<std::string> parts,
                                      std::string_view separator = ", ");

}  // namespace gpubench::reporting
