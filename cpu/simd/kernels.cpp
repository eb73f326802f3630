#include "cpu/simd/kernels.hpp"

#include <stdexcept>

namespace gpubench::cpu::simd {

const Kernels& kernels_for(Isa isa) {
  if (!is_supported(isa)) {
    throw std::invalid_argument(isa == Isa::avx2 ? "this CPU lacks AVX2"
                                                 : "this CPU lacks AVX-512");
  }
#ifdef __x86_64__
  if (isa != Isa::portable) {
    return isa == Isa::avx2 ? avx2_kernels : avx512_kernels;
  }
#endif
  return portable_kernels;
}

}  // namespace gpubench::cpu::simd
