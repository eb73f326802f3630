#include "reporting/text/words.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>

#include "reporting/text/text.hpp"

namespace gpubench::reporting {
namespace {

// From here up, a value rounds to 1000 in three digits.
constexpr double next_unit = 999.5;

std::string grouped(std::string digits) {
  const std::size_t first = digits.starts_with('-') ? 1 : 0;
  for (std::size_t end = digits.size(); end > first + 3; end -= 3) {
    digits.insert(end - 3, 1, ',');
  }
  return digits;
}

}  // namespace

std::string number_text(double value) {
  const double size = std::abs(value);
  if (!std::isfinite(value)) {
    return std::string(no_value);
  }
  if (size == 0) {
    return "0";
  }
  if (size >= 1e9 || size < 1e-4) {
    return fmt::format("{:.2e}", value);
  }
  const int whole_digits = static_cast<int>(std::floor(std::log10(size * 1000 / next_unit))) + 1;
  return whole_digits >= 3 ? grouped(fmt::format("{:.0f}", value))
                           : fmt::format("{:.{}f}", value, 3 - whole_digits);
}

std::string whole_text(std::uint64_t count) { return grouped(std::to_string(count)); }

std::string time_text(double ms) {
  constexpr std::array units{"ns", "µs", "ms", "s"};
  double value = ms * 1e6;
  std::size_t unit = 0;
  for (; unit + 1 < units.size() && std::abs(value) >= next_unit; ++unit) {
    value /= 1000;
  }
  return fmt::format("{} {}", number_text(value), units[unit]);
}

std::string ratio_text(double ratio) {
  return (ratio >= 1e-4 && ratio < 0.0995 ? fmt::format("{:#.2g}", ratio) : number_text(ratio)) +
         "×";
}

std::string rough_text(double value) {
  if (std::isnan(value) || value < 1e-4 || value >= 1e9) {
    return number_text(value);
  }
  const double unit = std::pow(10, std::floor(std::log10(value)) - 1);
  const double rounded = std::round(value / unit) * unit;
  return rounded >= 10 ? grouped(fmt::format("{:.0f}", rounded)) : fmt::format("{:.2g}", rounded);
}

std::string percent_text(double percent) {
  if (percent >= 99.5 && percent < 100) {
    return fmt::format("{:.1f}%", std::min(percent, 99.9));
  }
  if (std::abs(percent) < 100) {
    return fmt::format("{:.{}f}%", percent, std::abs(percent) < 9.95 ? 1 : 0);
  }
  return number_text(percent) + "%";
}

std::string change_text(double ratio) {
  const double percent = 100 * (ratio - 1);
  return percent < 100 ? fmt::format("{:+.1f}%", percent) : "+" + percent_text(percent);
}

std::string size_text(std::uint64_t size) {
  return std::has_single_bit(size) && size >= 1U << 16 ? fmt::format("2^{}", std::countr_zero(size))
                                                       : std::to_string(size);
}

std::string bytes_text(std::uint64_t bytes) {
  constexpr std::array units{"B", "KiB", "MiB", "GiB", "TiB"};
  auto value = static_cast<double>(bytes);
  std::size_t unit = 0;
  for (; unit + 1 < units.size() && value >= 1024; ++unit) {
    value /= 1024;
  }
  return fmt::format("{} {}", unit == 0 ? std::to_string(bytes) : number_text(value), units[unit]);
}

std::string counted(std::uint64_t count, std::string_view noun) {
  return fmt::format("{} {}{}", whole_text(count), noun, count == 1 ? "" : "s");
}

std::string listed(const std::vector<std::string>& items, std::size_t most) {
  std::string text;
  for (std::size_t i = 0; i < items.size(); ++i) {
    if (i == most) {
      return fmt::format("{} and {} more", text, whole_text(items.size() - most));
    }
    text += i == 0 ? "" : i + 1 == items.size() ? " and " : ", ";
    text += items[i];
  }
  return text;
}

std::string escaped(std::string_view text,
                    std::initializer_list<std::pair<char, std::string_view>> replacements) {
  std::string result;
  for (const char letter : printable(text)) {
    const auto* replacement =
        std::find_if(replacements.begin(), replacements.end(),
                     [letter](const auto& one) { return one.first == letter; });
    result +=
        replacement == replacements.end() ? std::string_view(&letter, 1) : replacement->second;
  }
  return result;
}

std::string_view study_title(scaling::Dataset dataset) {
  using scaling::Study;
  const bool is_ilgpu = dataset.origin == scaling::Origin::IlgpuSweep;
  switch (dataset.study) {
    case Study::Strong:
      return dataset == scaling::search_dataset        ? "crossover search"
             : dataset == scaling::gpu_results_dataset ? "imported"
                                                       : "strong scaling";
    case Study::Weak:
      return "weak scaling";
    case Study::Granularity:
      return is_ilgpu ? "ILGPU scaling" : "granularity";
    case Study::WeakGranularity:
      return is_ilgpu ? "weak ILGPU scaling" : "weak granularity";
    case Study::Batch:
      return "batch";
    case Study::Limits:
      return "limits";
  }
  return {};
}

std::string settings_that_admit(const scaling::NearMiss& miss) {
  std::vector<std::string> settings;
  if (miss.tolerance > 0) {
    settings.push_back(fmt::format("tolerance = {:.2g}", miss.tolerance));
  }
  if (miss.absolute_tolerance > 0) {
    settings.push_back(fmt::format("absolute_tolerance = {:.2g}", miss.absolute_tolerance));
  }
  return listed(settings);
}

std::string known_parts(std::vector<std::string> parts, std::string_view separator) {
  std::erase(parts, "");
  return fmt::to_string(fmt::join(parts, separator));
}

}  // namespace gpubench::reporting
