// Kernels that find a device's limits; see ProbeKernels. The host defines CHAINS and ROUND_LENGTH.

#define MULTIPLY_ADD(Real)                                                                   \
  kernel void multiply_add_##Real(global Real* sums, Real factor, Real addend, int rounds) { \
    Real chains[CHAINS];                                                                     \
    for (int i = 0; i < CHAINS; ++i) {                                                       \
      chains[i] = i;                                                                         \
    }                                                                                        \
    for (int round = 0; round < rounds; ++round) {                                           \
      _Pragma("unroll") for (int step = 0; step < ROUND_LENGTH; ++step) {                    \
        _Pragma("unroll") for (int i = 0; i < CHAINS; ++i) {                                 \
          chains[i] = chains[i] * factor + addend;                                           \
        }                                                                                    \
      }                                                                                      \
    }                                                                                        \
    Real sum = 0;                                                                            \
    for (int i = 0; i < CHAINS; ++i) {                                                       \
      sum += chains[i];                                                                      \
    }                                                                                        \
    sums[get_global_id(0)] = sum;                                                            \
  }

MULTIPLY_ADD(float)

#ifdef cl_khr_fp64
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
MULTIPLY_ADD(double)
#endif

kernel void copy_vectors(global const float4* from, global float4* to) {
  to[get_global_id(0)] = from[get_global_id(0)];
}

// Some drivers refuse a kernel with no arguments.
kernel void do_nothing(int unused) {}
