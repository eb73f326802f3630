#include "cpu/host/team.hpp"

#include <omp.h>

#include <cstdlib>
#include <span>
#include <stdexcept>
#include <string>

#include "cpu/host/openmp_runtime.hpp"
#include "cpu/host/placement.hpp"

namespace gpubench::host {
namespace {

bool user_places_threads() {
  return std::getenv("OMP_PROC_BIND") != nullptr || std::getenv("OMP_PLACES") != nullptr ||
         omp_get_proc_bind() != omp_proc_bind_false;
}

int count_started(int threads) {
  int started = 0;
#pragma omp parallel num_threads(threads) reduction(+ : started)
  ++started;
  return started;
}

void place(int threads) {
  const std::span<const Cpu> allowed = allowed_cpus();
  if (threads == 1) {
    bind_this_thread(of_fastest_kind(allowed));
  } else if (static_cast<std::size_t>(threads) <= allowed.size()) {
#pragma omp parallel num_threads(threads)
    bind_this_thread(allowed.subspan(omp_get_thread_num(), 1));
    if (threads > 2) {
      // The calling thread stays where it now is, on the one CPU that no other thread holds.
      bind_this_thread(allowed.first(threads));
    }
  }
}

}  // namespace

Team::Team(int threads) : previous_threads_(omp_get_max_threads()) {
  if (threads < 1) {
    throw std::invalid_argument("a team needs at least one thread");
  }
  omp_set_dynamic(0);
  if (const int started = count_started(threads); started != threads) {
    stop_openmp_threads();
    throw std::runtime_error("OpenMP started " + std::to_string(started) + " of " +
                             std::to_string(threads) + " threads; check OMP_THREAD_LIMIT");
  }
  omp_set_num_threads(threads);
  if (!user_places_threads()) {
    place(threads);
  }
}

Team::~Team() {
  if (!user_places_threads()) {
#pragma omp parallel
    bind_this_thread(allowed_cpus());
  }
  stop_openmp_threads();
  omp_set_num_threads(previous_threads_);
}

}  // namespace gpubench::host
