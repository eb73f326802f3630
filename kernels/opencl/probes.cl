// Kernels that find a device's limits; see ProbeKernels. The host defines CHAINS and ROUND_LENGTH,
// and FLOATS and DOUBLES as the device's native vectors: scalars on most GPUs, but a CPU reaches
// its peak only with vectors. Each lane of one counts as a thread.

#define MULTIPLY_ADD(Real, Lanes)                                                             \
  kernel void multiply_add_##Real(global Lanes* sums, Real factor, Real addend, int rounds) { \
    Lanes chains[CHAINS];                                                                     \
    for (int i = 0; i < CHAINS; ++i) {                                                        \
      chains[i] = (Real)i;                                                                    \
    }                                                                                         \
    for (int done = 0; done < rounds; ++done) {                                               \
      _Pragma("unroll") for (int link = 0; link < ROUND_LENGTH; ++link) {                     \
        _Pragma("unroll") for (int i = 0; i < CHAINS; ++i) {                                  \
          chains[i] = chains[i] * factor + addend;                                            \
        }                                                                                     \
      }                                                                                       \
    }                                                                                         \
    Lanes sum = (Real)0;                                                                      \
    for (int i = 0; i < CHAINS; ++i) {                                                        \
      sum += chains[i];                                                                       \
    }                                                                                         \
    sums[get_global_id(0)] = sum;                                                             \
  }

MULTIPLY_ADD(float, FLOATS)

#ifdef cl_khr_fp64
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
MULTIPLY_ADD(double, DOUBLES)
#endif

kernel void copy_vectors(global const float4* from, global float4* to) {
  to[get_global_id(0)] = from[get_global_id(0)];
}

// Some drivers refuse a kernel with no arguments.
kernel void do_nothing(int unused) {}
