#pragma once

#include "cpu/cholesky/block_kernel.hpp"
#include "cpu/cholesky/substitute_kernel.hpp"
#include "cpu/limits/spin_kernel.hpp"
#include "cpu/matmul/block_kernel.hpp"
#include "cpu/simd/kernels.hpp"
#include "cpu/sum/sum_kernel.hpp"

namespace gpubench::cpu::simd {

template <class Set, class T>
constexpr MatmulKernel<T> matmul_kernel() {
  return {.tile = {.rows = Set::tile_rows, .cols = tile_cols<Set, T>, .element_bytes = sizeof(T)},
          .multiply = multiply_block<Set, T>};
}

/// The kernels are templates over an instruction set `Set`, which supplies:
///
///     Floats, Doubles          vector types, with the compiler's own arithmetic and subscripts
///     tile_rows, tile_vectors  as many accumulators as leave a few registers for operands
///     broadcast, multiply_add
///     load_first, store_first  the first 1 to `lanes` elements, touching no others
///     sum_each                 the totals of four vectors, one to a lane, as far as the lanes go
///     add_halves               the two halves of a Floats, widened and added
///
/// and for Cholesky, on Doubles alone:
///
///     tile_strips              the vectors across a tile that is one vector high
///     subtract_product         c − a·b
///     square_root, broadcast_lane
///     load_last, store_last    the last 1 to `lanes` elements, which end at the pointer given
///
/// `Set` is private to its source file, so no instantiation is shared between targets.
template <class Set>
constexpr Kernels instantiate() {
  return {.matmul_fp32 = matmul_kernel<Set, float>(),
          .matmul_fp64 = matmul_kernel<Set, double>(),
          .cholesky = {.strip_cols = strip_cols<Set>,
                       .tile_strips = Set::tile_strips,
                       .factorise = factorise_block<Set>,
                       .invert_factor = invert_factor_block<Set>,
                       .multiply_inverses = multiply_inverses_block<Set>,
                       .substitute_forward = substitute_forward<Set>,
                       .substitute_backward = substitute_backward<Set>},
          .sum = sum_floats<Set>,
          .spin_fp32 = spin<Set, float, typename Set::Floats>,
          .spin_fp64 = spin<Set, double, typename Set::Doubles>};
}

}  // namespace gpubench::cpu::simd
