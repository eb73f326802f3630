#pragma once

#include <cstdint>
#include <string_view>

namespace gpubench::reporting {

/// XXH3. Results folders store it, so it must be the same in every version.
[[nodiscard]] std::uint64_t hash_of(std::string_view bytes);

}  // namespace gpubench::reporting
