#include "cpu/matmul/matmul.hpp"

#include <gtest/gtest.h>
#include <omp.h>
#include <rapidcheck.h>
#include <sys/mman.h>

#include <algorithm>
#include <cmath>
#include <functional>
#include <limits>
#include <string>

#include "cpu/library/blas.hpp"
#include "cpu/matmul/plan.hpp"
#include "tests/cpu/matrices.hpp"

namespace gpubench::cpu {
namespace {

using fixtures::Matrix;
using fixtures::supported_isas;
using Input = MatrixView<const float>;
using Multiply = std::function<void(Input, Input, MatrixView<float>)>;

constexpr float nan = std::numeric_limits<float>::quiet_NaN();
constexpr float untouched = 12345;

struct Variant {
  std::string name;
  Multiply multiply;
};

std::vector<Variant> variants_on(int threads) {
  std::vector<Variant> variants{
      {"parallel", [=](Input a, Input b, auto c) { matmul_parallel(a, b, c, threads); }},
      {"eigen", [=](Input a, Input b, auto c) { matmul_eigen(a, b, c, threads); }}};
  if (blas_info() && threads <= blas_info()->max_threads) {
    variants.push_back({"blas", [=](Input a, Input b, auto c) { matmul_blas(a, b, c, threads); }});
  }
  for (const Isa isa : supported_isas()) {
    variants.push_back(
        {"simd " + std::to_string(static_cast<int>(isa)),
         [=](Input a, Input b, auto c) { SimdMatmul(isa, threads).multiply(a, b, c); }});
  }
  return variants;
}

/// Inputs are multiples of 1/8, so every sum is exact in any order and results must be equal.
/// The gaps between their rows hold NaN, which spoils any result that reads one.
struct ExactProduct {
  ExactProduct(ProductShape shape, std::size_t a_gap, std::size_t b_gap, std::size_t c_gap)
      : a(shape.rows, shape.depth, a_gap, nan),
        b(shape.depth, shape.cols, b_gap, nan),
        blank(shape.rows, shape.cols, c_gap, untouched),
        expected(blank) {
    a.randomise(1, 16);
    b.randomise(2, 16);
    matmul_sequential(a.view(), b.view(), expected.view());
  }

  bool is_computed_by(const Multiply& multiply) {
    Matrix<float> c = blank;
    multiply(a.view(), b.view(), c.view());
    return c.storage == expected.storage;
  }

  Matrix<float> a;
  Matrix<float> b;
  Matrix<float> blank;
  Matrix<float> expected;
};

std::size_t any_between(std::size_t least, std::size_t most) {
  return *rc::gen::resize(100, rc::gen::inRange(least, most + 1));
}

TEST(Matmul, TheTextbookLoopGivesAKnownProduct) {
  const std::vector<float> a{1, 2, 3, 4, 5, 6};
  const std::vector<float> b{7, 8, 9, 10, 11, 12};
  std::vector<float> c(4, nan);
  matmul_sequential({a.data(), 2, 3, 3}, {b.data(), 3, 2, 2}, square(c.data(), 2));
  EXPECT_EQ(c, (std::vector<float>{58, 64, 139, 154}));
}

TEST(Matmul, EveryVariantEqualsTheTextbookLoopOnRandomShapes) {
  EXPECT_TRUE(rc::check([] {
    ExactProduct product({any_between(1, 100), any_between(1, 200), any_between(1, 150)},
                         any_between(0, 17), any_between(0, 17), any_between(0, 17));
    for (const Variant& variant : variants_on(static_cast<int>(any_between(1, 7)))) {
      RC_LOG() << variant.name << '\n';
      RC_ASSERT(product.is_computed_by(variant.multiply));
    }
  }));
}

TEST(Matmul, EveryVariantHandlesEmptyThinAndManyBlockShapes) {
  const std::vector<ProductShape> shapes{{0, 5, 5},        {5, 0, 5},       {5, 5, 0},
                                         {1, 1, 1},        {1, 3000, 1},    {3000, 1, 2},
                                         {2, 3, 5000},     {64, 64, 64},    {257, 257, 257},
                                         {20, 1100, 1030}, {1300, 530, 40}, {1500, 200, 400}};
  for (const ProductShape shape : shapes) {
    ExactProduct product(shape, 0, 0, 0);
    for (const int threads : {1, 2, 5}) {
      for (const Variant& variant : variants_on(threads)) {
        EXPECT_TRUE(product.is_computed_by(variant.multiply))
            << variant.name << " on " << threads << " threads, " << shape.rows << "x" << shape.cols
            << "x" << shape.depth;
      }
    }
  }
}

TEST(Matmul, EveryVariantRefusesShapesThatDoNotFit) {
  Matrix<float> wide(2, 3, 0, 0);
  Matrix<float> tall(3, 2, 0, 0);
  for (const Variant& variant : variants_on(1)) {
    EXPECT_THROW(variant.multiply(wide.view(), wide.view(), wide.view()), std::invalid_argument);
    EXPECT_THROW(variant.multiply(wide.view(), tall.view(), tall.view()), std::invalid_argument);
  }
}

TEST(Matmul, EveryVariantIsAsAccurateAsFloatAllows) {
  constexpr std::size_t depth = 2000;
  Matrix<float> a(30, depth, 0, 0);
  Matrix<float> b(depth, 83, 0, 0);
  Matrix<double> exact(a.rows, b.cols, 0, nan);
  a.randomise(3);
  b.randomise(4);
  matmul_reference(a.view(), b.view(), exact.view(), 2);
  for (const Variant& variant : variants_on(2)) {
    Matrix<float> c(a.rows, b.cols, 0, nan);
    variant.multiply(a.view(), b.view(), c.view());
    for (std::size_t i = 0; i < c.storage.size(); ++i) {
      ASSERT_NEAR(c.storage[i], exact.storage[i], 0.4 * 4 * depth * 0x1p-24) << variant.name;
    }
  }
}

TEST(Matmul, TheReferenceKeepsWhatFloatWouldLose) {
  std::vector<float> a(600, 1);
  a.front() = 0x1p30F;
  const std::vector<float> b(a.size(), 1);
  double c = nan;
  matmul_reference({a.data(), 1, a.size(), a.size()}, {b.data(), b.size(), 1, 1}, square(&c, 1), 1);
  EXPECT_EQ(c, 0x1p30 + 599);
}

TEST(SimdMatmul, HandlesEveryEdgeOfATile) {
  for (const Isa isa : supported_isas()) {
    SimdMatmul simd(isa, 1);
    for (std::size_t rows = 1; rows <= 13; ++rows) {
      for (std::size_t cols = 1; cols <= 81; ++cols) {
        ExactProduct product({rows, cols, 30 + rows + cols}, 1, 1, 1);
        ASSERT_TRUE(product.is_computed_by([&](Input a, Input b, auto c) {
          simd.multiply(a, b, c);
        })) << static_cast<int>(isa)
            << ": " << rows << "x" << cols;
      }
    }
  }
}

TEST(SimdMatmul, AddingTheProductsOfSlicesGivesTheWhole) {
  EXPECT_TRUE(rc::check([] {
    const ProductShape shape{any_between(1, 40), any_between(1, 150), any_between(1, 300)};
    const std::size_t front = any_between(0, shape.depth - 1);
    const std::size_t back = shape.depth - front;
    ExactProduct product(shape, any_between(0, 3), any_between(0, 3), any_between(0, 3));
    SimdMatmul simd(*rc::gen::elementOf(supported_isas()), static_cast<int>(any_between(1, 4)));
    RC_ASSERT(product.is_computed_by([&](Input a, Input b, auto c) {
      simd.multiply(a.block(0, front, a.rows, back), b.block(front, 0, back, b.cols), c);
      simd.multiply_add(a.block(0, 0, a.rows, front), b.block(0, 0, front, b.cols), c);
    }));
  }));
}

TEST(SimdMatmul, KeepsNothingOfAnEarlierInput) {
  ExactProduct product({40, 300, 300}, 0, 0, 0);
  Matrix<float> spoiled(300, 300, 0, nan);
  SimdMatmul simd(best_isa(), 2);
  EXPECT_TRUE(product.is_computed_by([&](Input a, Input b, auto c) {
    std::swap_ranges(spoiled.storage.begin(), spoiled.storage.end(), product.b.storage.begin());
    simd.multiply(a, b, c);
    std::swap_ranges(spoiled.storage.begin(), spoiled.storage.end(), product.b.storage.begin());
    simd.multiply(a, b, c);
  }));
}

TEST(SimdMatmul, FinishesWhenOpenMpGivesItFewerThreads) {
  ExactProduct product({150, 150, 150}, 0, 0, 0);
  const int levels = omp_get_max_active_levels();
  omp_set_max_active_levels(0);
  EXPECT_TRUE(product.is_computed_by(
      [](Input a, Input b, auto c) { SimdMatmul(best_isa(), 4).multiply(a, b, c); }));
  omp_set_max_active_levels(levels);
}

TEST(SimdMatmul, IndexesPastTwoToThe31Elements) {
  // Three matrices side by side, in address space of which only a few pages are ever touched.
  constexpr std::size_t side = 19;
  constexpr std::size_t stride = std::size_t{1} << 28;
  constexpr std::size_t bytes = side * stride * sizeof(float);
  void* const memory = mmap(nullptr, bytes, PROT_READ | PROT_WRITE,
                            MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  if (memory == MAP_FAILED) {
    GTEST_SKIP() << "this system does not overcommit memory";
  }
  const MatrixView<float> all{static_cast<float*>(memory), side, 3 * side, stride};
  const auto part = [&](std::size_t index) { return all.block(0, index * side, side, side); };
  const auto copy = [](Input from, MatrixView<float> to) {
    for (std::size_t i = 0; i < side; ++i) {
      std::copy_n(from.row(i), side, to.row(i));
    }
  };
  ExactProduct product({side, side, side}, 0, 0, 0);
  for (const Isa isa : supported_isas()) {
    EXPECT_TRUE(product.is_computed_by([&](Input a, Input b, auto c) {
      copy(a, part(0));
      copy(b, part(1));
      copy(c, part(2));
      SimdMatmul(isa, 1).multiply(part(0), part(1), part(2));
      copy(part(2), c);
    }));
  }
  munmap(memory, bytes);
}

TEST(SimdMatmul, RefusesNoThreads) {
  EXPECT_THROW(SimdMatmul(best_isa(), 0), std::invalid_argument);
}

}  // namespace
}  // namespace gpubench::cpu
