#pragma once

// Each check gives the reason that a case does not fit, with the figures, or "" if it does.

#include <cstdint>
#include <span>
#include <string>

#include "app/model/case.hpp"
#include "app/plan/memory_budget.hpp"

namespace gpubench::app {

[[nodiscard]] std::string host_shortage(std::uint64_t needed_bytes, const Hardware& hardware);

/// Against the devices' sizes and budgets. Starts no device.
[[nodiscard]] std::string device_shortage(const Case& planned, const MemoryBudget& budget,
                                          const Hardware& hardware);
[[nodiscard]] std::string device_shortage(std::uint64_t needed_bytes, int device,
                                          const MemoryBudget& budget, const Hardware& hardware);

/// A device's memory, within its budget.
[[nodiscard]] std::uint64_t device_room(int device, const MemoryBudget& budget,
                                        const Hardware& hardware);

/// Against what is free on the devices at this moment.
[[nodiscard]] std::string device_shortage_now(const Case& planned, const Hardware& hardware);

/// Whether the cases of one problem may all keep their memory while they take turns. That is
/// only where it adds little to what one of them needs, and leaves the host and the devices room.
[[nodiscard]] bool fit_together(std::span<const Case> cases, const MemoryBudget& budget,
                                const Hardware& hardware);

/// Throws a shortage as gpu::Unavailable, which skips the case.
void require_room(const std::string& shortage);

}  // namespace gpubench::app
