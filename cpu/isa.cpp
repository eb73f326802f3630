#include "cpu/isa.hpp"

namespace gpubench::cpu {

bool is_supported(Isa isa) {
#ifdef __x86_64__
  const bool avx2 = __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma") &&
                    __builtin_cpu_supports("bmi2");
  if (isa == Isa::avx2) {
    return avx2;
  }
  if (isa == Isa::avx512) {
    return avx2 && __builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512bw") &&
           __builtin_cpu_supports("avx512dq") && __builtin_cpu_supports("avx512vl");
  }
#endif
  return isa == Isa::portable;
}

Isa best_isa() {
  if (is_supported(Isa::avx512)) {
    return Isa::avx512;
  }
  return is_supported(Isa::avx2) ? Isa::avx2 : Isa::portable;
}

}  // namespace gpubench::cpu
