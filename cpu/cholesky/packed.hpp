#pragma once

#include <cstddef>

#include "cpu/matrix_view.hpp"

// The tuned Cholesky reads the view as it lies, row by row: the stored triangle is then the upper
// one, and the factor is U = Lᵀ, with A = Uᵀ·U. The inverse is Yᵀ·Y, where Y = L⁻¹.
//
// U and Y are kept in strips, each one vector wide and contiguous from top to bottom. All three
// products run down the columns of both operands, so one copy serves as either, and it is written
// from the registers that computed it: there is no packing pass.
//
// The matrix is padded to whole vectors with an identity at its top left. There the padding meets
// only the first strip, and the products can start below it.
namespace gpubench::cpu::simd {

struct PackedCholesky {
  MatrixView<double> a;
  MatrixView<double> rhs;
  bool inverts = false;
  bool streaming = false;  ///< `a` is too large for the L2 cache.
  std::size_t strips = 0;
  std::size_t padding = 0;
  /// U. A diagonal square holds only what is right of the diagonal, each row divided by its pivot.
  double* factor = nullptr;
  double* reciprocals = nullptr;  ///< Of U's diagonal.
  double* inverse = nullptr;      ///< Y.
  MatrixView<double> solutions;   ///< `rhs`, padded.
};

/// Counts strips (or groups of as many rows) in the matrix, and single right-hand sides in `rhs`.
struct Interval {
  std::size_t begin = 0;
  std::size_t end = 0;
};

/// One visit to a block of the result, which adds the products of the rows in `depth`. A block is
/// square, and lies either on the diagonal or clear of it.
struct BlockPass {
  Interval rows;
  Interval cols;
  Interval depth;
  bool is_first = true;
  bool is_last = true;
};

/// One instruction set's kernels. Each needs the blocks that it reads to be finished.
struct CholeskyKernels {
  std::size_t strip_cols = 0;
  std::size_t tile_strips = 0;
  /// A block of U. Returns the order of the first minor that is not positive, or 0.
  std::size_t (*factorise)(const PackedCholesky&, const BlockPass&) = nullptr;
  /// A block of Y.
  void (*invert_factor)(const PackedCholesky&, const BlockPass&) = nullptr;
  /// A block of Yᵀ·Y. Its partial sums overwrite that block of U.
  void (*multiply_inverses)(const PackedCholesky&, const BlockPass&) = nullptr;
  /// Rows of y in L·y = b, in one pass. Here and below, `cols` are right-hand sides.
  void (*substitute_forward)(const PackedCholesky&, const BlockPass&) = nullptr;
  /// Rows of x in U·x = y.
  void (*substitute_backward)(const PackedCholesky&, const BlockPass&) = nullptr;
};

}  // namespace gpubench::cpu::simd
