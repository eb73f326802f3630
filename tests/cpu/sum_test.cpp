#include "cpu/sum/sum.hpp"

#include <gtest/gtest.h>

#include <cstdint>
#include <functional>
#include <limits>
#include <random>
#include <string>
#include <vector>

#include "tests/cpu/matrices.hpp"

namespace gpubench::cpu {
namespace {

using Values = std::span<const float>;

struct Variant {
  std::string name;
  std::function<double(Values)> sum;
};

std::vector<Variant> variants_on(int threads) {
  std::vector<Variant> variants{{"sequential", sum_sequential},
                                {"parallel", [=](Values x) { return sum_parallel(x, threads); }},
                                {"eigen", [=](Values x) { return sum_eigen(x, threads); }}};
  for (const Isa isa : fixtures::supported_isas()) {
    variants.push_back({"simd " + std::to_string(static_cast<int>(isa)),
                        [=](Values x) { return sum_simd(x, isa, threads); }});
  }
  return variants;
}

/// Small whole numbers add exactly in any order, so one dropped or repeated element shows. NaN
/// lies on both sides of the range.
void expect_exact(std::size_t offset, std::size_t count, int threads) {
  std::vector<float> storage(offset + count + 1, std::numeric_limits<float>::quiet_NaN());
  float* const x = storage.data() + offset;
  std::size_t expected = 0;
  for (std::size_t i = 0; i < count; ++i) {
    x[i] = static_cast<float>(1 + (i % 61));
    expected += 1 + (i % 61);
  }
  for (const Variant& variant : variants_on(threads)) {
    ASSERT_EQ(variant.sum({x, count}), static_cast<double>(expected))
        << variant.name << ", " << count << " values on " << threads << " threads";
  }
}

TEST(Sum, CountsEachElementOnceAtEveryShortLength) {
  for (std::size_t count = 0; count < 600; ++count) {
    expect_exact(count % 17, count, 1);
  }
}

TEST(Sum, CountsEachElementOnceAtRandomLengthsAndThreadCounts) {
  std::minstd_rand random(1);
  for (int round = 0; round < 60; ++round) {
    const std::size_t count = random() % (std::size_t{1} << (10 + (round % 12)));
    expect_exact(random() % 16, count, static_cast<int>(1 + (random() % 9)));
  }
}

TEST(Sum, StaysAccurateWhereOneFloatWouldStall) {
  // The benchmark's own kind of input, 24-bit fractions, whose exact sum is an integer's.
  std::vector<float> storage(std::size_t{1} << 26);
  float* const x = storage.data();
  std::uint64_t state = 1;
  std::uint64_t numerator = 0;
  for (std::size_t i = 0, count = storage.size(); i < count; ++i) {
    state = (state * 6364136223846793005U) + 1442695040888963407U;
    numerator += state >> 40;
    x[i] = static_cast<float>(state >> 40) * 0x1p-24F;
  }
  const double exact = static_cast<double>(numerator) * 0x1p-24;
  for (const int threads : {1, 2, 7}) {
    for (const Variant& variant : variants_on(threads)) {
      EXPECT_NEAR(variant.sum(storage) / exact, 1, 1e-7) << variant.name << " on " << threads;
    }
  }
}

}  // namespace
}  // namespace gpubench::cpu
