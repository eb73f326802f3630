#include "cpu/library/blas.hpp"

#include <algorithm>
#include <array>

namespace gpubench::cpu {

std::string openblas_kernel_warning(std::string_view kernel, Isa isa) {
  constexpr std::array<std::string_view, 4> before_avx2{"Prescott", "Barcelona", "Nehalem",
                                                        "Sandybridge"};
  const bool misses_avx2 = isa != Isa::portable && std::ranges::count(before_avx2, kernel) != 0;
  const bool misses_avx512 = isa == Isa::avx512 && (kernel == "Haswell" || kernel == "Zen");
  if (!misses_avx2 && !misses_avx512) {
    return {};
  }
  return "OpenBLAS runs its " + std::string(kernel) +
         " kernel, which leaves this CPU's widest vectors unused; set OPENBLAS_CORETYPE=" +
         (isa == Isa::avx512 ? "SkylakeX" : "Haswell");
}

}  // namespace gpubench::cpu
