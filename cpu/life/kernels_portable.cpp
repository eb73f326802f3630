#include "cpu/life/vector_kernels.hpp"

namespace gpubench::cpu::life {
namespace {

struct Portable {
  using Vector [[gnu::vector_size(16)]] = Word;
  using Circuit = BinaryCircuit<Vector>;
  static constexpr int strip_lines = 1;

  static Vector select(Vector mask, Vector set, Vector clear) {
    return clear ^ (mask & (set ^ clear));
  }

  static Vector permute(Vector words, Vector source) {
    return Vector{words[source[0]], words[source[1]]};
  }

  static Vector rotate_left(Vector words, Vector bits) {
    return (words << bits) | (words >> (-bits % word_bits));
  }

  static Word pack(const std::uint8_t* cells) {
    constexpr Word to_top_byte = 0x0102040810204080;
    Word bits = 0;
    for (std::size_t first = 0; first < word_bits; first += 8) {
      Word eight = 0;
      std::memcpy(&eight, cells + first, sizeof eight);
      bits |= (eight * to_top_byte >> 56) << first;
    }
    return bits;
  }

  static void unpack(Word bits, std::uint8_t* cells) {
    constexpr Word each_byte = 0x0101010101010101;
    constexpr Word own_bit = 0x8040201008040201;
    for (std::size_t first = 0; first < word_bits; first += 8) {
      const Word spread = (bits >> first & 0xff) * each_byte & own_bit;
      const Word eight = (spread + 0x7f * each_byte) >> 7 & each_byte;
      std::memcpy(cells + first, &eight, sizeof eight);
    }
  }
};

}  // namespace

constinit const Kernels portable_kernels = VectorKernels<Portable>::table;

}  // namespace gpubench::cpu::life
