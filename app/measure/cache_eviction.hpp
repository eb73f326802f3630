#pragma once

#include <functional>
#include <map>
#include <optional>

#include "app/model/hardware.hpp"
#include "app/model/trial.hpp"
#include "app/model/variant.hpp"
#include "cpu/host/eviction.hpp"

namespace gpubench::app {

/// --cold-cache: takes a trial's input out of the CPU's caches and its GPUs'.
class CacheEviction {
 public:
  explicit CacheEviction(const Hardware& hardware) : hardware_(&hardware) {}

  void evict(Trial& trial, const Variant& variant);

 private:
  const Hardware* hardware_;
  std::optional<host::CacheSweep> sweep_;
  std::map<int, std::function<void()>> by_device_;
};

}  // namespace gpubench::app
