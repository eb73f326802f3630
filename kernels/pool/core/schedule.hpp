#pragma once

// Who waits for which device, and who goes next. It has no thread and no lock of its own.

#include <cstddef>
#include <cstdint>
#include <deque>
#include <map>
#include <optional>
#include <vector>

#include "kernels/pool/pool.hpp"

namespace gpubench::pool::detail {

/// Jobs are numbered in the order of their submission.
using JobNumber = std::uint64_t;

/// A device, with what is running on it and what is waiting for it.
struct Account {
  struct Request {
    std::uint64_t bytes = 0;
    Policy policy = Policy::least_loaded;
  };

  Device device;
  std::size_t position = 0;  ///< Among the pool's devices.
  bool enabled = true;
  std::vector<int> idle_slots;  ///< The last freed is the next taken, as its thread is awake.
  std::uint64_t reserved_bytes = 0;
  std::uint64_t peak_reserved_bytes = 0;
  std::optional<std::uint64_t> free_bytes;
  /// The budget, or less if the device's last answer shows that others hold its memory.
  std::uint64_t usable_bytes = 0;
  std::map<JobNumber, Request> queue;

  void note_free_bytes(std::uint64_t bytes);
  [[nodiscard]] DeviceStatus status() const;
};

/// A slot and some bytes of a device, for as long as it lives.
class Reservation {
 public:
  Reservation(Account& account, std::uint64_t bytes);
  Reservation(const Reservation&) = delete;
  Reservation& operator=(const Reservation&) = delete;
  ~Reservation();

  [[nodiscard]] const Account& account() const { return *account_; }
  [[nodiscard]] int slot() const { return slot_; }
  /// On the whole device, just after this was made.
  [[nodiscard]] std::uint64_t device_total() const { return device_total_; }

 private:
  Account* account_;
  int slot_;
  std::uint64_t bytes_;
  std::uint64_t device_total_;
};

/// A job waits in the queue of every device that it may use, and can start only at the head of one.
/// So no later job overtakes it there, and it holds up no device that it could never use.
class Schedule {
 public:
  struct Turn {
    JobNumber job;
    Account* account;
  };

  /// Throws std::invalid_argument.
  void check_new(const Device& device) const;
  void add(Device device);
  /// Throws SelectionError.
  [[nodiscard]] Account& find(int id);
  [[nodiscard]] const std::deque<Account>& accounts() const { return accounts_; }

  /// Throws SelectionError or BudgetError, and then changes nothing.
  void enqueue(JobNumber job, const JobOptions& options);
  void withdraw(JobNumber job);
  /// The oldest job that can start now, and where.
  [[nodiscard]] std::optional<Turn> next_turn();

 private:
  [[nodiscard]] std::vector<Account*> allowed_for(const JobOptions& options);

  std::deque<Account> accounts_;  ///< Only ever appended to, so each stays where it is.
  std::size_t next_in_turn_ = 0;
};

}  // namespace gpubench::pool::detail
