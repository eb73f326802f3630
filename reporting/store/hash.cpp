#include "reporting/store/hash.hpp"

#define XXH_INLINE_ALL  // So the program needs no further library where it runs.
#include <xxhash.h>

namespace gpubench::reporting {

std::uint64_t hash_of(std::string_view bytes) { return XXH3_64bits(bytes.data(), bytes.size()); }

}  // namespace gpubench::reporting
