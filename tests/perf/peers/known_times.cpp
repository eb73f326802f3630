// A workload whose variants take known times. The two that spin are level at size 3000.

#include <chrono>
#include <gpubench/workload.hpp>

namespace {

std::size_t after_spinning(std::size_t microseconds, std::size_t result) {
  const auto end = std::chrono::steady_clock::now() + std::chrono::microseconds(microseconds);
  while (std::chrono::steady_clock::now() < end) {
  }
  return result;
}

}  // namespace

int main() {
  gpubench::Workload workload([](std::size_t n) { return n; });
  workload.cpu("nothing", [](std::size_t n) { return n; });
  workload.cpu("spins", [](std::size_t n) { return after_spinning(n, n); });
  workload.gpu("spins_as_gpu", [](std::size_t n) { return after_spinning(2400 + (n / 5), n); })
      .device = "A stand-in";
  return workload.serve();
}
