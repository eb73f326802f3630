#include "cpu/life/kernels.hpp"

#include <stdexcept>

namespace gpubench::cpu::life {

const Kernels& kernels_for(Isa isa) {
  if (!is_supported(isa)) {
    throw std::invalid_argument("this CPU lacks the instruction set that was asked for");
  }
#ifdef __x86_64__
  if (isa != Isa::portable) {
    return isa == Isa::avx512 ? avx512_kernels : avx2_kernels;
  }
#endif
  return portable_kernels;
}

}  // namespace gpubench::cpu::life
