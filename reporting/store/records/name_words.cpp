#include "reporting/store/records/name_words.hpp"

#include <algorithm>

#include "reporting/store/records/known_names.hpp"
#include "reporting/text/text.hpp"

namespace gpubench::reporting {
namespace {

using scaling::DeviceType;

constexpr std::string_view gpu_words =
    "gpu gpus gpgpu igpu dgpu webgpu wgpu cuda pycuda cupy cublas cublaslt cufft cudnn cudf cuml "
    "cusolver cusparse curand cutensor cutlass cub thrust tensorrt triton opencl pyopencl ocl "
    "clblast sycl hip hipblas hipfft rocm rocblas rocfft vulkan metal nvidia geforce radeon rtx "
    "gtx quadro tesla p100 v100 a100 h100 h200 b200 mi250 mi300";
constexpr std::string_view cpu_words =
    "cpu cpus serial sequential seq omp openmp tbb pthread pthreads simd avx sse neon numpy scipy "
    "pandas sklearn mkl blas openblas lapack eigen fftw xeon epyc ryzen";
constexpr std::string_view framework_words = "torch pytorch jax numba tensorflow taichi kokkos";
/// Beside one of these, a side's word may mean the other side: "no-gpu", "omp_target".
constexpr std::string_view reversing_words =
    "no non not without off false disable disabled visible offload target";
/// Other words that have a capital or a digit inside.
constexpr std::string_view compound_words = "matmul h2d d2h htod dtoh";

bool is_digit_byte(char byte) { return byte >= '0' && byte <= '9'; }
bool is_capital(char byte) { return byte >= 'A' && byte <= 'Z'; }
/// All that is not ASCII counts as a small letter.
bool is_small(char byte) {
  return (byte >= 'a' && byte <= 'z') || static_cast<unsigned char>(byte) >= 0x80;
}
bool is_in_word(char byte) { return is_digit_byte(byte) || is_capital(byte) || is_small(byte); }

/// "Sort|Cuda", "FFT|Sort" and "cuda|2", but not "GFLO|Ps".
bool ends_word_before(std::string_view name, std::size_t place) {
  const auto at = [name](std::size_t index) { return index < name.size() ? name[index] : ' '; };
  if (!is_in_word(at(place)) || is_digit_byte(at(place - 1)) != is_digit_byte(at(place))) {
    return true;
  }
  const bool is_plural = at(place + 1) == 's' && !is_small(at(place + 2)) && at(place) != 'M';
  return is_capital(at(place)) &&
         (is_small(at(place - 1)) || (is_small(at(place + 1)) && !is_plural));
}

/// The length of the longest known word that begins the name, as in "OpenCL" and "CUDAnaive".
std::size_t known_word_length(std::string_view name) {
  constexpr std::size_t longest = 10;
  for (std::size_t length = std::min(name.size(), longest); length > 1; --length) {
    const std::string_view word = name.substr(0, length);
    const bool ends =
        ends_word_before(name, length) ||
        (is_capital(word.back()) && is_small(name[length]) && is_capital(word[length - 2]));
    if (ends && (is_gpu_word(word) || is_cpu_word(word) || is_framework_word(word) ||
                 is_among(word, compound_words))) {
      return length;
    }
  }
  return 0;
}

}  // namespace

std::vector<std::string_view> words_of(std::string_view name) {
  std::vector<std::string_view> words;
  while (!name.empty()) {
    std::size_t length = 1;
    if (is_in_word(name.front())) {
      while (!ends_word_before(name, length)) {
        ++length;
      }
      const std::size_t known = known_word_length(name);
      length = known > 0 ? known : length;
      words.push_back(name.substr(0, length));
    }
    name.remove_prefix(length);
  }
  return words;
}

bool is_among(std::string_view word, std::string_view list) {
  for (std::size_t start = 0; start < list.size();) {
    const std::size_t end = std::min(list.find(' ', start), list.size());
    if (equal_ignoring_case(word, list.substr(start, end - start))) {
      return true;
    }
    start = end + 1;
  }
  return false;
}

bool has_word_among(std::string_view name, std::string_view list) {
  return std::ranges::any_of(words_of(name),
                             [list](std::string_view word) { return is_among(word, list); });
}

bool is_gpu_word(std::string_view word) { return is_among(word, gpu_words); }
bool is_cpu_word(std::string_view word) { return is_among(word, cpu_words); }
bool is_framework_word(std::string_view word) { return is_among(word, framework_words); }
bool is_number_word(std::string_view word) { return is_digit_byte(word.front()); }

WordSet words_but(std::string_view name, bool (*dropped)(std::string_view)) {
  WordSet words;
  for (const std::string_view word : words_of(name)) {
    if (!dropped(word)) {
      words.insert(lower_case(std::string(word)));
    }
  }
  return words;
}

std::optional<DeviceType> side_in(std::string_view name) {
  if (const std::optional<DeviceType> known = known_side(name)) {
    return known;
  }
  // Within a longer name, these two cards are as likely a count of threads or a level.
  const bool on_gpu = has_word_among(name, gpu_words) || is_among(name, "t4 l4");
  if (on_gpu) {
    const bool is_unclear =
        has_word_among(name, "cpu cpus") || has_word_among(name, reversing_words);
    return is_unclear ? std::nullopt : std::optional(DeviceType::Gpu);
  }
  const bool on_cpu = has_word_among(name, cpu_words) && !has_word_among(name, "offload target");
  return on_cpu ? std::optional(DeviceType::Cpu) : std::nullopt;
}

void complete_sides(std::span<NamedSide> variants, bool is_raw_file) {
  std::set<WordSet> gpu_stems;
  std::set<std::string_view> other_families;
  for (const NamedSide& variant : variants) {
    if (variant.side == DeviceType::Gpu) {
      gpu_stems.insert(words_but(variant.name, is_gpu_word));
    } else {
      other_families.insert(split_name(variant.name).family);
    }
  }
  // A "total" beside a "gpu_total" may be anything.
  for (const char* word : {"total", "time", "mean", "median", "avg"}) {
    gpu_stems.erase(WordSet{word});
  }
  gpu_stems.erase(WordSet{});
  for (NamedSide& variant : variants) {
    if (!variant.side &&
        ((is_raw_file && other_families.size() == 1) ||
         gpu_stems.contains(words_but(variant.name, [](std::string_view) { return false; })))) {
      variant.side = DeviceType::Cpu;
    }
  }
}

}  // namespace gpubench::reporting
