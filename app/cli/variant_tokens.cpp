#include "app/cli/variant_tokens.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "app/model/values.hpp"
#include "app/process/status.hpp"

namespace gpubench::app {
namespace {

/// So that `MultiCuda_2`, as the tables print it, is `multi_cuda_2`.
std::string without_separators(std::string_view token) {
  std::string text = normalise_token(token);
  std::erase(text, '_');
  return text;
}

bool is_spelled(const Family& family, std::string_view token) {
  const std::string word = without_separators(token);
  return without_separators(family.name) == word ||
         std::ranges::count(family.tokens, word, without_separators) > 0;
}

/// A name may itself end in a number, so this comes second: `simd_4`, or `simd4`.
std::vector<VariantRequest> with_count(const std::string& token, const Families& families) {
  const std::size_t digits = token.find_last_not_of("0123456789") + 1;
  std::vector<VariantRequest> requests;
  for (const Family* family : families) {
    if (digits < token.size() && family->counted != Counted::nothing &&
        is_spelled(*family, token.substr(0, digits))) {
      requests.push_back({family, parse_count(token.substr(digits), 1, most_threads), true});
    }
  }
  return requests;
}

}  // namespace

Families families_of(const std::vector<Workload>& workloads) {
  Families families;
  const auto add = [&](const Family& family) {
    if (std::ranges::none_of(families, [&](const Family* known) { return *known == family; })) {
      families.push_back(&family);
    }
  };
  for (const Workload& workload : workloads) {
    for (const Implementation& implementation : workload.implementations) {
      add(implementation.family);
    }
  }
  // Only gpubench-mpi implements these, and gpubench says so when they are asked for.
  add(family::mpi);
  add(family::mpi_cuda);
  return families;
}

std::vector<VariantRequest> parse_variant_token(std::string_view token, const Families& families) {
  const std::string normal = normalise_token(token);
  std::vector<VariantRequest> requests;
  for (const Family* family : families) {
    if (normal == "all" || normal == (family->needs_device() ? "gpu" : "cpu")) {
      requests.push_back({family});
    } else if (is_spelled(*family, normal)) {
      requests.push_back({family, std::nullopt, true});
    }
  }
  if (requests.empty()) {
    requests = with_count(normal, families);
  }
  if (requests.empty()) {
    throw UsageError(fmt::format("'{}' is not one of {} (a count may follow, as in simd_4)", token,
                                 fmt::join(variant_choices(families), ", ")));
  }
  return requests;
}

std::vector<std::string_view> variant_choices(const Families& families) {
  std::vector<std::string_view> choices{"all", "cpu", "gpu"};
  for (const Family* family : families) {
    const std::string& spelling = family->tokens.empty() ? family->name : family->tokens.front();
    if (std::ranges::count(choices, spelling) == 0) {
      choices.emplace_back(spelling);
    }
  }
  return choices;
}

}  // namespace gpubench::app
