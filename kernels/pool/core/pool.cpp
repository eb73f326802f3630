#include "kernels/pool/pool.hpp"

#include <string>

#include "kernels/pool/core/dispatcher.hpp"

namespace gpubench::pool {

using detail::Account;
using detail::Schedule;

Pool::Pool(std::vector<Device> devices, Log log)
    : dispatcher_(std::make_unique<detail::Dispatcher>(std::move(log))) {
  for (Device& device : devices) {
    add(std::move(device));
  }
}

// Jobs that are still running may use the pool, so it stays whole until they end.
Pool::~Pool() { shutdown(); }

void Pool::add(Device device) { dispatcher_->add(std::move(device)); }

void Pool::set_enabled(int id, bool enabled) {
  dispatcher_->with_schedule([&](Schedule& schedule) { schedule.find(id).enabled = enabled; });
}

void Pool::refresh(std::chrono::nanoseconds timeout) {
  std::string failures;
  for (const DeviceStatus& device : status()) {
    Account& account =
        *dispatcher_->with_schedule([&](Schedule& schedule) { return &schedule.find(device.id); });
    if (!device.enabled || !account.device.free_bytes) {
      continue;
    }
    try {
      const std::uint64_t bytes =
          detail::ask("asking device " + std::to_string(device.id) + " for its free memory",
                      account.device.free_bytes, timeout);
      dispatcher_->with_schedule([&](Schedule&) { account.note_free_bytes(bytes); });
    } catch (const ProbeError& error) {
      failures += (failures.empty() ? "" : "; ") + std::string(error.what());
    }
  }
  if (!failures.empty()) {
    throw ProbeError(failures);
  }
}

std::vector<DeviceStatus> Pool::status() const {
  return dispatcher_->with_schedule([](const Schedule& schedule) {
    std::vector<DeviceStatus> devices;
    for (const Account& account : schedule.accounts()) {
      devices.push_back(account.status());
    }
    return devices;
  });
}

void Pool::enqueue(std::unique_ptr<detail::Task> task, JobOptions options) {
  dispatcher_->submit(std::move(task), std::move(options));
}

void Pool::wait() { dispatcher_->wait(); }

void Pool::cancel_all() { dispatcher_->cancel_all(); }

void Pool::shutdown() { dispatcher_->shutdown(); }

}  // namespace gpubench::pool
