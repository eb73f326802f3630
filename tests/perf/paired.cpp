#include "tests/perf/paired.hpp"

#include <algorithm>
#include <string>
#include <vector>

namespace gpubench::perf {
namespace {

double median(std::vector<double> values) {
  std::sort(values.begin(), values.end());
  return (values[(values.size() - 1) / 2] + values[values.size() / 2]) / 2;
}

}  // namespace

void compare(benchmark::State& state, const Pairing& pairing) {
  constexpr std::size_t least_pairs = 5;
  constexpr double least_seconds = 0.5;
  std::vector<double> ours;
  std::vector<double> peer;
  std::vector<double> ratios;
  const auto sample_pair = [&] {
    if (ratios.size() % 2 == 0) {
      ours.push_back(pairing.ours());
      peer.push_back(pairing.peer());
    } else {
      peer.push_back(pairing.peer());
      ours.push_back(pairing.ours());
    }
    ratios.push_back(peer.back() / ours.back());
  };
  pairing.ours();
  pairing.peer();
  while (state.KeepRunning()) {
    for (double spent = 0; spent < least_seconds || ratios.size() < least_pairs;) {
      spent += seconds_of(sample_pair);
    }
    state.SetIterationTime(median(ours));
  }
  const double rate = pairing.work / median(ours) / 1e9;
  state.counters["ratio"] = median(ratios);
  state.counters["ours"] = rate;
  state.counters["peer"] = pairing.work / median(peer) / 1e9;
  if (pairing.peak > 0) {
    state.counters["of_peak"] = rate / pairing.peak;
  }
}

void paired(benchmark::internal::Benchmark* benchmark) {
  benchmark->Iterations(1)->UseManualTime()->Unit(benchmark::kMillisecond);
}

void skip(benchmark::State& state, const char* reason) {
  state.SkipWithError((std::string("skipped: ") + reason).c_str());
}

}  // namespace gpubench::perf
