#include "app/mpi/rank_worker.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "app/plan/device_choice.hpp"
#include "app/plan/memory_check.hpp"
#include "cpu/host/openmp_runtime.hpp"
#include "cpu/host/process_limits.hpp"
#include "cpu/host/team.hpp"

namespace gpubench::app::mpi {

RankWorker::RankWorker(Invocation invocation, const World& world)
    : invocation_(std::move(invocation)), world_(&world) {}

std::vector<int> RankWorker::node_devices() const {
  const WantedDevices& asked = invocation_.options.devices;
  const DeviceChoice choice(asked, invocation_.hardware);
  const DeviceList list = asked.gpu && asked.gpus.empty() ? choice.single(gpu::Runtime::cuda)
                                                          : choice.several(gpu::Runtime::cuda);
  if (list.indexes.empty()) {
    throw gpu::Unavailable(list.why_empty);
  }
  return list.indexes;
}

Reply RankWorker::assign(const Order& order, Share& share) {
  const OrderHeader& asked = order.header;
  const Hardware& hardware = invocation_.hardware;
  if (world_->rank() < asked.group_size()) {
    share.group.emplace(*world_, asked.group_size());
  }
  host::share_cpus_among(std::max(1, world_->ranks_on_cpus_of(world_->rank(), asked.group_size())));
  const auto& workloads = invocation_.program.workloads;
  const Workload& workload = *std::ranges::find(workloads, order.texts.front(), &Workload::name);
  share.split = &workload.split.value();
  share.assignment = {asked.size, workload.settings_from(invocation_.options.problems.parameters),
                      asked.isa};

  const std::size_t rows = gpu::divide_up(asked.size, asked.ranks);
  const int on_this_node = world_->ranks_on_this_node(asked.ranks);
  require_room(host_shortage(on_this_node * share.split->host_bytes(asked.size, rows), hardware));
  if (std::ranges::count(hardware.isas, asked.isa) == 0) {
    throw gpu::Unavailable(fmt::format("this CPU has no {}; --simd picks what every node has",
                                       instruction_set(asked.isa).token));
  }
  if (!asked.on_gpu) {
    return {{}, {hardware.cpu.model}};
  }

  const std::vector<int> devices = node_devices();
  std::vector<int> device_of(on_this_node);
  for (std::size_t local_rank = 0; local_rank < device_of.size(); ++local_rank) {
    device_of[local_rank] = devices[local_rank % devices.size()];
  }
  const int device = device_of.at(world_->ranks_on_this_node(world_->rank()));
  const auto sharers = std::ranges::count(device_of, device);
  require_room(device_shortage(sharers * share.split->device_bytes(asked.size, rows), device,
                               invocation_.options.devices.budget, hardware));
  share.assignment.device = device;
  return {{.shares_device = sharers > 1}, {hardware.device(device).name}};
}

void RankWorker::collectively(Share& share, const std::function<void()>& step) {
  try {
    step();
  } catch (const std::exception& error) {
    world_->abort(error.what());
  }
  if (const std::exception_ptr failure = share.group->take_failure()) {
    std::rethrow_exception(failure);
  }
}

Reply RankWorker::run(Share& share) {
  Reply reply;
  collectively(share, [&] {
    const Clock& clock = invocation_.program.clock;
    share.group->barrier();
    const double start = clock();
    share.part->run();
    reply.header.ms = clock() - start;
    reply.header.communication_ms = share.group->communication_ms();
  });
  return reply;
}

Reply RankWorker::perform(const Order& order) {
  Share& share = shares_[order.header.trial];
  switch (order.header.step) {
    case Step::survey:
      static_cast<void>(node_devices());
      break;
    case Step::assign:
      return assign(order, share);
    case Step::open:
      share.part = share.split->open(*share.group, share.assignment);
      break;
    case Step::prepare:
      collectively(share, [&] { share.part->prepare(); });
      host::stop_openmp_threads();  // They would spin on the cores of other ranks.
      break;
    case Step::poison:
      share.part->poison();
      break;
    case Step::run:
      return run(share);
    case Step::check: {
      const Check check = share.part->check();
      return {{.valid = check.valid, .max_error = check.max_error, .checksum = check.checksum}};
    }
    case Step::close:
      shares_.erase(order.header.trial);
      break;
    case Step::fleet:
    case Step::leave:
      break;  // The loop that takes the orders acts on these.
  }
  return {};
}

Reply RankWorker::carry_out(const Order& order) {
  try {
    return perform(order);
  } catch (const gpu::Unavailable& reason) {
    return {{ReplyStatus::unavailable}, {reason.what()}};
  } catch (const host::LimitReached& reason) {
    return {{ReplyStatus::unavailable}, {reason.what()}};
  } catch (const std::bad_alloc&) {
    return {{ReplyStatus::unavailable},
            {"the system refused the host memory" + host::under_address_space_limit()}};
  } catch (const std::exception& error) {
    return {{ReplyStatus::failed}, {error.what()}};
  }
}

}  // namespace gpubench::app::mpi
