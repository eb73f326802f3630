// Spreads jobs over this machine's GPUs, or over two stand-ins where it has none.

#include <chrono>
#include <exception>
#include <future>
#include <gpubench/pool/discovery.hpp>
#include <gpubench/pool/pool.hpp>
#include <iostream>
#include <string>
#include <vector>

namespace pool = gpubench::pool;

int main() try {
  std::vector<pool::Device> devices = pool::discover();
  if (devices.empty()) {
    devices = {{.id = 0, .name = "first stand-in"}, {.id = 1, .name = "second stand-in"}};
  }
  for (pool::Device& device : devices) {
    device.slots = 2;
    device.budget_bytes = 256 << 20;
  }
  pool::Pool workers(devices);

  std::vector<std::future<std::string>> answers;
  for (int n = 1; n <= 6; ++n) {
    const auto square = [n](const pool::JobContext& job) {
      // Real work goes to pool::cuda_stream(job) or pool::opencl_queue(job).
      return std::to_string(n * n) + " from " + job.device.name;
    };
    answers.push_back(workers.submit(square, {.bytes = 100 << 20,
                                              .policy = pool::Policy::round_robin,
                                              .timeout = std::chrono::minutes(1)}));
  }
  for (std::future<std::string>& answer : answers) {
    std::cout << answer.get() << '\n';
  }

  try {
    workers.submit([](const pool::JobContext&) {}, {.bytes = 1 << 30}).get();
  } catch (const pool::BudgetError& error) {
    std::cout << "refused: " << error.what() << '\n';
  }
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
