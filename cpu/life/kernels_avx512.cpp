#ifdef __x86_64__

#include <immintrin.h>

#include <algorithm>
#include <cstring>

#include "cpu/life/kernels.hpp"

#ifdef __clang__
#pragma clang attribute push(__attribute__((target("avx512f,avx512bw,avx512dq"))), \
                             apply_to = function)
#else
#pragma GCC target("avx512f,avx512bw,avx512dq")
#endif

#include "cpu/life/vector_kernels.hpp"

namespace gpubench::cpu::life {
namespace {

struct Avx512 {
  using Vector [[gnu::vector_size(64)]] = Word;
  using Circuit = TernaryCircuit<Vector, Avx512>;
  static constexpr int strip_lines = 4;

  template <std::uint8_t Table>
  static Vector apply(Vector a, Vector b, Vector c) {
    return Vector(_mm512_ternarylogic_epi64(__m512i(a), __m512i(b), __m512i(c), Table));
  }

  static Vector select(Vector mask, Vector set, Vector clear) {
    return apply<0xca>(mask, set, clear);
  }

  static Vector permute(Vector words, Vector source) {
    return Vector(_mm512_maskz_permutexvar_epi64(every_lane, __m512i(source), __m512i(words)));
  }

  static Vector rotate_left(Vector words, Vector bits) {
    return Vector(_mm512_maskz_rolv_epi64(every_lane, __m512i(words), __m512i(bits)));
  }

  static Word pack(const std::uint8_t* cells) {
    const __m512i bytes = _mm512_loadu_si512(cells);
    return _mm512_test_epi8_mask(bytes, bytes);
  }

  static void unpack(Word bits, std::uint8_t* cells) {
    _mm512_storeu_si512(cells, _mm512_maskz_set1_epi8(bits, 1));
  }

  // g++ 12 warns of an uninitialised value inside the unmasked intrinsics.
  static constexpr __mmask8 every_lane = 0xff;
};

}  // namespace

constinit const Kernels avx512_kernels = VectorKernels<Avx512>::table;

}  // namespace gpubench::cpu::life

#ifdef __clang__
#pragma clang attribute pop
#endif

#endif
