#include "reporting/import/benchmark_name.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <sstream>
#include <vector>

#include "reporting/import/headings.hpp"
#include "reporting/store/records/name_words.hpp"
#include "reporting/text/text.hpp"

namespace gpubench::reporting {
namespace {

struct Instance {
  BenchmarkName* name = nullptr;
  std::string clock;  ///< "/manual_time"
};
/// A benchmark's instances, which all have the same arguments.
using Family = std::vector<Instance>;
using Headings = std::vector<std::string>;

Instance split_into(BenchmarkName& name, const std::string& whole) {
  Instance instance{&name};
  std::istringstream parts(whole);
  std::getline(parts, name.benchmark, '/');
  for (std::string part; std::getline(parts, part, '/');) {
    const std::size_t colon = part.rfind(':');
    const std::string key = colon == std::string::npos ? "" : part.substr(0, colon);
    const std::string value = part.substr(colon + 1);
    if (is_among(part, "real_time manual_time process_time")) {
      instance.clock += '/' + part;
    } else if (key == "threads") {
      name.threads = number_in<int>(value);
    } else if (is_among(key, "repeats iterations min_time min_warmup_time")) {
      continue;
    } else if (number_in<std::int64_t>(value)) {
      const std::string place = fmt::format("arg{}", name.arguments.size() + 1);
      name.arguments[key.empty() || name.arguments.contains(key) ? place : key] = value;
    } else {
      name.benchmark += '/' + part;
    }
  }
  return instance;
}

Headings headings_of(const BenchmarkName& name) {
  Headings headings;
  for (const auto& entry : name.arguments) {
    headings.push_back(entry.first);
  }
  return headings;
}

/// The arguments that are the size. There are several where they are always equal, as the sides of
/// a square are; there are none if that cannot be told. `sizes` are other benchmarks'.
Headings size_arguments(const Family& family, const std::set<std::string>& sizes,
                        const ImportRequest& request) {
  const BenchmarkName& first = *family.front().name;
  Headings headings = headings_of(first);
  const auto prefer = [&headings](const auto& is_better) {
    if (std::ranges::any_of(headings, is_better)) {
      std::erase_if(headings, std::not_fn(is_better));
    }
  };
  const auto in_any = [&family](const std::string& heading, const auto& test) {
    return std::ranges::any_of(
        family, [&](const Instance& one) { return test(one.name->arguments.at(heading)); });
  };
  std::erase_if(headings, [&](const std::string& heading) {
    const Role role = request.role_of(heading);
    return role != Role::Size &&
           (role != Role::Unknown || !(is_unnamed_argument(heading) || is_size_heading(heading)));
  });
  prefer([&](const std::string& heading) { return request.role_of(heading) == Role::Size; });
  prefer([](const std::string& heading) { return is_size_heading(heading); });
  prefer([&](const std::string& heading) {
    return in_any(heading, [&](const std::string& value) { return sizes.contains(value); });
  });
  prefer([&](const std::string& heading) {
    return in_any(heading,
                  [&](const std::string& value) { return value != first.arguments.at(heading); });
  });
  const bool are_equal = std::ranges::all_of(family, [&](const Instance& one) {
    return std::ranges::all_of(headings, [&](const std::string& heading) {
      return one.name->arguments.at(heading) == one.name->arguments.at(headings.front());
    });
  });
  return are_equal ? headings : Headings{};
}

}  // namespace

BenchmarkNames split_names(const std::set<std::string>& names, const ImportRequest& request) {
  BenchmarkNames split;
  std::map<std::pair<std::string, Headings>, Family> families;
  std::set<std::string> sizes;  // Of the benchmarks that have no other argument.
  std::string size_heading = "size";
  for (const std::string& whole : names) {
    const Instance instance = split_into(split.names[whole], whole);
    const auto& arguments = instance.name->arguments;
    families[{instance.name->benchmark, headings_of(*instance.name)}].push_back(instance);
    for (const auto& [heading, value] : arguments) {
      size_heading = request.role_of(heading) == Role::Size ? heading : size_heading;
      if (arguments.size() == 1) {
        sizes.insert(value);
      }
    }
  }
  std::vector<std::pair<const Family*, Headings>> sized;
  for (const auto& [key, family] : families) {
    const bool clocks_differ =
        std::ranges::count(family, family.front().clock, &Instance::clock) != std::ssize(family);
    for (const Instance& instance : family) {
      instance.name->benchmark += clocks_differ ? instance.clock : "";
    }
    if (!key.second.empty()) {
      sized.emplace_back(&family, size_arguments(family, sizes, request));
    }
  }
  if (sized.empty() ||
      std::ranges::any_of(sized, [](const auto& one) { return one.second.empty(); })) {
    return split;
  }
  split.size_heading = size_heading;
  for (const auto& [family, headings] : sized) {
    for (const Instance& instance : *family) {
      auto& arguments = instance.name->arguments;
      const std::string size = arguments.at(headings.front());
      std::ranges::for_each(headings,
                            [&](const std::string& heading) { arguments.erase(heading); });
      arguments[size_heading] = size;
    }
  }
  return split;
}

}  // namespace gpubench::reporting
