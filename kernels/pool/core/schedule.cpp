#include "kernels/pool/core/schedule.hpp"

#include <algorithm>
#include <stdexcept>
#include <string>
#include <utility>

namespace gpubench::pool::detail {
namespace {

int running_on(const Account& account) {
  return account.device.slots - static_cast<int>(account.idle_slots.size());
}

bool can_start_its_head(const Account& account) {
  return !account.queue.empty() && !account.idle_slots.empty() &&
         account.queue.begin()->second.bytes <=
             account.device.budget_bytes - account.reserved_bytes;
}

/// Between two devices that could both start a job now.
bool is_better(const Account& one, const Account& other, Policy policy) {
  const auto unreserved = [](const Account& account) {
    return account.usable_bytes - std::min(account.usable_bytes, account.reserved_bytes);
  };
  if (policy == Policy::most_free && unreserved(one) != unreserved(other)) {
    return unreserved(one) > unreserved(other);
  }
  return std::int64_t{running_on(one)} * other.device.slots <
         std::int64_t{running_on(other)} * one.device.slots;
}

}  // namespace

void Account::note_free_bytes(std::uint64_t bytes) {
  free_bytes = bytes;
  // The answer leaves out what running jobs hold, which must not be subtracted twice.
  usable_bytes = reserved_bytes + std::min(bytes, device.budget_bytes - reserved_bytes);
}

DeviceStatus Account::status() const {
  return {.id = device.id,
          .enabled = enabled,
          .running = running_on(*this),
          .waiting = queue.size(),
          .reserved_bytes = reserved_bytes,
          .peak_reserved_bytes = peak_reserved_bytes,
          .free_bytes = free_bytes};
}

Reservation::Reservation(Account& account, std::uint64_t bytes)
    : account_(&account),
      slot_(account.idle_slots.back()),
      bytes_(bytes),
      device_total_(account.reserved_bytes + bytes) {
  account.idle_slots.pop_back();
  account.reserved_bytes = device_total_;
  account.peak_reserved_bytes = std::max(account.peak_reserved_bytes, device_total_);
}

Reservation::~Reservation() {
  account_->idle_slots.push_back(slot_);
  account_->reserved_bytes -= bytes_;
}

void Schedule::check_new(const Device& device) const {
  const std::string name = "device " + std::to_string(device.id);
  if (device.slots < 1) {
    throw std::invalid_argument(name + " needs at least one slot");
  }
  if (std::ranges::any_of(accounts_, [&](const Account& a) { return a.device.id == device.id; })) {
    throw std::invalid_argument("the pool already has a " + name);
  }
}

void Schedule::add(Device device) {
  Account account{.device = std::move(device), .position = accounts_.size()};
  account.usable_bytes = account.device.budget_bytes;
  for (int slot = account.device.slots - 1; slot >= 0; --slot) {
    account.idle_slots.push_back(slot);
  }
  accounts_.push_back(std::move(account));
}

Account& Schedule::find(int id) {
  const auto found =
      std::ranges::find(accounts_, id, [](const Account& account) { return account.device.id; });
  if (found == accounts_.end()) {
    throw SelectionError("the pool has no device " + std::to_string(id));
  }
  return *found;
}

std::vector<Account*> Schedule::allowed_for(const JobOptions& options) {
  if ((options.policy == Policy::specific) != options.device.has_value()) {
    throw SelectionError("a job names a device if, and only if, its policy is specific");
  }
  if (options.device) {
    Account& named = find(*options.device);
    if (!named.enabled) {
      throw SelectionError("device " + std::to_string(*options.device) + " is disabled");
    }
    return {&named};
  }
  std::vector<Account*> enabled;
  for (std::size_t step = 0; step < accounts_.size(); ++step) {
    Account& account = accounts_[(next_in_turn_ + step) % accounts_.size()];
    if (account.enabled) {
      enabled.push_back(&account);
    }
  }
  if (enabled.empty()) {
    throw SelectionError(accounts_.empty() ? "the pool has no devices"
                                           : "every device is disabled");
  }
  return enabled;
}

void Schedule::enqueue(JobNumber job, const JobOptions& options) {
  std::uint64_t largest_budget = 0;
  for (Account* account : allowed_for(options)) {
    largest_budget = std::max(largest_budget, account->device.budget_bytes);
    if (options.bytes > account->device.budget_bytes) {
      continue;
    }
    account->queue.try_emplace(account->queue.end(), job,
                               Account::Request{options.bytes, options.policy});
    if (options.policy == Policy::round_robin) {
      next_in_turn_ = account->position + 1;
      break;
    }
  }
  if (options.bytes > largest_budget) {
    throw BudgetError("needs " + std::to_string(options.bytes) +
                      " bytes, and the largest budget open to it is " +
                      std::to_string(largest_budget));
  }
}

void Schedule::withdraw(JobNumber job) {
  for (Account& account : accounts_) {
    account.queue.erase(job);
  }
}

std::optional<Schedule::Turn> Schedule::next_turn() {
  std::optional<Turn> best;
  for (Account& account : accounts_) {
    if (!can_start_its_head(account)) {
      continue;
    }
    const auto& [job, request] = *account.queue.begin();
    if (!best || job < best->job ||
        (job == best->job && is_better(account, *best->account, request.policy))) {
      best = Turn{job, &account};
    }
  }
  return best;
}

}  // namespace gpubench::pool::detail
