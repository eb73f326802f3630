#ifdef __x86_64__

#include <immintrin.h>

#include <algorithm>
#include <cstring>

#include "cpu/life/kernels.hpp"

#ifdef __clang__
#pragma clang attribute push(__attribute__((target("avx2,bmi2"))), apply_to = function)
#else
#pragma GCC target("avx2,bmi2")
#endif

#include "cpu/life/vector_kernels.hpp"

namespace gpubench::cpu::life {
namespace {

struct Avx2 {
  using Vector [[gnu::vector_size(32)]] = Word;
  using Circuit = BinaryCircuit<Vector>;
  static constexpr int strip_lines = 1;

  static Vector select(Vector mask, Vector set, Vector clear) {
    return clear ^ (mask & (set ^ clear));
  }

  static Vector permute(Vector words, Vector source) {
    const Vector halves = (source << 1) | (source << 33) | (Word{1} << 32);
    return Vector(_mm256_permutevar8x32_epi32(__m256i(words), __m256i(halves)));
  }

  static Vector rotate_left(Vector words, Vector bits) {
    return (words << bits) | Vector(_mm256_srlv_epi64(__m256i(words), __m256i(word_bits - bits)));
  }

  static Word pack(const std::uint8_t* cells) {
    Word bits = 0;
    for (std::size_t first = 0; first < word_bits; first += 32) {
      const __m256i bytes = _mm256_loadu_si256(reinterpret_cast<const __m256i*>(cells + first));
      const std::uint32_t half = _mm256_movemask_epi8(_mm256_slli_epi64(bytes, 7));
      bits |= Word{half} << first;
    }
    return bits;
  }

  static void unpack(Word bits, std::uint8_t* cells) {
    constexpr Word each_byte = 0x0101010101010101;
    const Vector own_byte{0, each_byte, 2 * each_byte, 3 * each_byte};
    const Vector own_bit = Vector{} + 0x8040201008040201;
    for (std::size_t first = 0; first < word_bits; first += 32) {
      const __m256i half = _mm256_set1_epi32(static_cast<int>(bits >> first));
      const Vector spread = Vector(_mm256_shuffle_epi8(half, __m256i(own_byte))) & own_bit;
      _mm256_storeu_si256(reinterpret_cast<__m256i*>(cells + first),
                          _mm256_min_epu8(__m256i(spread), _mm256_set1_epi8(1)));
    }
  }
};

}  // namespace

constinit const Kernels avx2_kernels = VectorKernels<Avx2>::table;

}  // namespace gpubench::cpu::life

#ifdef __clang__
#pragma clang attribute pop
#endif

#endif
