#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "app/plan/request.hpp"

namespace gpubench::app {

using Families = std::vector<const Family*>;

/// Each family of the workloads once, and MPI's. They point into `workloads`.
[[nodiscard]] Families families_of(const std::vector<Workload>& workloads);

/// What one item of --variants stands for. Throws UsageError with the choices.
[[nodiscard]] std::vector<VariantRequest> parse_variant_token(std::string_view token,
                                                              const Families& families);

/// The groups, and each family's main spelling.
[[nodiscard]] std::vector<std::string_view> variant_choices(const Families& families);

}  // namespace gpubench::app
