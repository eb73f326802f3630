#pragma once

// Stand-ins for the libraries that the product loads at run time. To add one, write its header in
// include/ and its functions beside cublas.cpp, and name it in libraries.cpp.

#include <map>
#include <string>

namespace cuda_sim {

using Symbols = std::map<std::string, void*>;

#define CUDA_SIM_SYMBOL(function) {#function, reinterpret_cast<void*>(&(function))}

[[nodiscard]] Symbols cublas_symbols();
[[nodiscard]] Symbols cusolver_symbols();
[[nodiscard]] Symbols cusolver_mg_symbols();
[[nodiscard]] Symbols nvml_symbols();

}  // namespace cuda_sim
