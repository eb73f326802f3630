#include "cpu/library/blas.hpp"

#include <algorithm>
#include <array>

namespace gpubench::cpu {

std::string openblas_kernel_warning(std::string_view kernel, Isa isa) {
  constexpr std::array<std::string_view, 4> before_avx2{"Prescott", "Barcelona", "Nehalem",
                                                        "Sandybridge"};
  if (isa == Isa::portable || std::ranges::count(before_avx2, kernel) == 0) {
    return {};
  }
  return "OpenBLAS runs its " + std::string(kernel) +
         " kernel, which is far too old for this CPU; set OPENBLAS_CORETYPE=" +
         (isa == Isa::avx512 ? "SkylakeX" : "Haswell");
}

}  // namespace gpubench::cpu
