// All that goes through hwloc: the description of the machine, and binding.

#include "cpu/host/topology.hpp"

#include <hwloc.h>
#include <omp.h>

#include <algorithm>
#include <memory>
#include <set>
#include <sstream>
#include <stdexcept>
#include <string_view>
#include <utility>
#include <vector>

#include "cpu/host/arm_name.hpp"
#include "cpu/host/cgroup.hpp"
#include "cpu/host/core_kinds.hpp"
#include "cpu/host/placement.hpp"
#include "cpu/host/system_files.hpp"

namespace gpubench::host {
namespace {

using Bitmap = std::unique_ptr<hwloc_bitmap_s, decltype(&hwloc_bitmap_free)>;

Bitmap empty_bitmap() { return {hwloc_bitmap_alloc(), hwloc_bitmap_free}; }

/// Never destroyed, because threads may still bind themselves while the process exits.
hwloc_topology_t machine() {
  static hwloc_topology* const loaded = [] {
    unsigned long flags = HWLOC_TOPOLOGY_FLAG_INCLUDE_DISALLOWED;
#if HWLOC_API_VERSION >= 0x00020500
    flags |= HWLOC_TOPOLOGY_FLAG_DONT_CHANGE_BINDING;
#endif
    hwloc_topology_t handle = nullptr;
    if (hwloc_topology_init(&handle) != 0 || hwloc_topology_set_flags(handle, flags) != 0 ||
        hwloc_topology_load(handle) != 0) {
      throw std::runtime_error("hwloc cannot read this machine's CPU topology");
    }
    return handle;
  }();
  return loaded;
}

/// When OpenMP binds threads it narrows the main thread's mask before main() starts, so its places
/// are then the only record of the mask.
Bitmap starting_mask() {
  Bitmap mask = empty_bitmap();
  for (int place = 0; place < omp_get_num_places(); ++place) {
    std::vector<int> ids(omp_get_place_num_procs(place));
    omp_get_place_proc_ids(place, ids.data());
    for (const int id : ids) {
      hwloc_bitmap_set(mask.get(), id);
    }
  }
  if (hwloc_bitmap_iszero(mask.get()) != 0) {
    hwloc_get_cpubind(machine(), mask.get(), HWLOC_CPUBIND_PROCESS);
  }
  if (hwloc_bitmap_intersects(mask.get(), hwloc_topology_get_topology_cpuset(machine())) == 0) {
    hwloc_bitmap_fill(mask.get());  // The mask is unknown.
  }
  return mask;
}

/// Intel's efficiency cores as Linux lists them. An older hwloc learns core types only by
/// running on each CPU in turn, which it is not allowed to do here.
Bitmap atom_cpus() {
  Bitmap atoms = empty_bitmap();
  const auto list = read_value<std::string>("/sys/devices/cpu_atom/cpus");
  if (list && hwloc_topology_is_thissystem(machine()) != 0) {
    hwloc_bitmap_list_sscanf(atoms.get(), list->c_str());
  }
  return atoms;
}

std::vector<CoreKind> core_kinds() {
  const Bitmap atoms = atom_cpus();
  const Bitmap cpus = empty_bitmap();
  std::vector<CoreKind> kinds(std::max(0, hwloc_cpukinds_get_nr(machine(), 0)));
  for (unsigned index = 0; index < kinds.size(); ++index) {
    CoreKind& kind = kinds[index];
    unsigned count = 0;
    hwloc_info_s* infos = nullptr;
    hwloc_cpukinds_get_info(machine(), index, cpus.get(), &kind.efficiency, &count, &infos, 0);
    if (hwloc_bitmap_iszero(atoms.get()) == 0) {
      const bool atom = hwloc_bitmap_intersects(cpus.get(), atoms.get()) != 0;
      kind.core_type = atom ? "IntelAtom" : "IntelCore";
    }
    for (const hwloc_info_s& info : std::span(infos, count)) {
      const std::string_view name = info.name;
      if (name == "CoreType") {
        kind.core_type = info.value;
      } else if (name == "LinuxCapacity") {
        std::istringstream(info.value) >> kind.capacity;
      } else if (name == "FrequencyMaxMHz") {
        std::istringstream(info.value) >> kind.max_mhz;
      }
    }
  }
  return kinds;
}

Cpu describe(hwloc_obj_t unit, std::span<const int> speed_class_of_kind) {
  const hwloc_obj* core = hwloc_get_ancestor_obj_by_type(machine(), HWLOC_OBJ_CORE, unit);
  const hwloc_obj* socket = hwloc_get_ancestor_obj_by_type(machine(), HWLOC_OBJ_PACKAGE, unit);
  const int kind = hwloc_cpukinds_get_by_cpuset(machine(), unit->cpuset, 0);
  return {.id = static_cast<int>(unit->os_index),
          .core = static_cast<int>((core != nullptr ? core : unit)->logical_index),
          .kind = kind >= 0 ? speed_class_of_kind[kind] : 0,
          .socket = socket != nullptr ? static_cast<int>(socket->logical_index) : 0};
}

int count_of(hwloc_obj_type_t type) {
  return std::max(1, hwloc_get_nbobjs_by_type(machine(), type));
}

std::size_t cache_bytes(hwloc_obj_t unit, hwloc_obj_type_t level) {
  const hwloc_obj* cache = hwloc_get_ancestor_obj_by_type(machine(), level, unit);
  return cache != nullptr ? cache->attr->cache.size : 0;
}

std::size_t cache_bytes_of(std::span<const Cpu> cpus) {
  std::set<const hwloc_obj*> caches;
  std::size_t bytes = 0;
  for (const Cpu& cpu : cpus) {
    hwloc_obj_t unit = hwloc_get_pu_obj_by_os_index(machine(), cpu.id);
    for (const hwloc_obj_type_t level : {HWLOC_OBJ_L2CACHE, HWLOC_OBJ_L3CACHE}) {
      if (caches.insert(hwloc_get_ancestor_obj_by_type(machine(), level, unit)).second) {
        bytes += cache_bytes(unit, level);
      }
    }
  }
  return bytes;
}

std::string model_of(hwloc_obj_t unit) {
  for (hwloc_obj_t part = unit; part != nullptr; part = part->parent) {
    if (const char* name = hwloc_obj_get_info_by_name(part, "CPUModel")) {
      const std::string padded = name;
      return padded.substr(0, padded.find_last_not_of(' ') + 1);
    }
    const char* implementer = hwloc_obj_get_info_by_name(part, "CPUImplementer");
    const char* number = hwloc_obj_get_info_by_name(part, "CPUPart");
    if (implementer != nullptr && number != nullptr) {
      return arm_name(implementer, number);
    }
  }
  return "unknown CPU";
}

/// Nodes that serve the same CPUs, such as HBM beside DDR, count once.
int memory_nodes_of(std::span<const Cpu> cpus) {
  std::set<int> first_nodes;
  for (const Cpu& cpu : cpus) {
    first_nodes.insert(
        hwloc_bitmap_first(hwloc_get_pu_obj_by_os_index(machine(), cpu.id)->nodeset));
  }
  return static_cast<int>(first_nodes.size());
}

Topology read_topology() {
  const UsableCounts usable = count_usable(allowed_cpus(), cgroup_cpu_quota());
  hwloc_obj_t first = hwloc_get_pu_obj_by_os_index(machine(), allowed_cpus().front().id);
  return {.model = model_of(first),
          .logical_cpus = count_of(HWLOC_OBJ_PU),
          .physical_cores = count_of(HWLOC_OBJ_CORE),
          .usable_cpus = usable.cpus,
          .usable_cores = usable.cores,
          .fast_cores = usable.fast_cores,
          .socket_cores = usable.socket_cores,
          .limited_by_quota = std::cmp_less(usable.cpus, allowed_cpus().size()),
          .packages = count_of(HWLOC_OBJ_PACKAGE),
          .memory_nodes = memory_nodes_of(allowed_cpus()),
          .thread_limit = omp_get_thread_limit(),
          .l1d_bytes = cache_bytes(first, HWLOC_OBJ_L1CACHE),
          .l2_bytes = cache_bytes(first, HWLOC_OBJ_L2CACHE),
          .l3_bytes = cache_bytes(first, HWLOC_OBJ_L3CACHE),
          .usable_cache_bytes = cache_bytes_of(allowed_cpus())};
}

}  // namespace

const std::vector<Cpu>& allowed_cpus() {
  static const std::vector<Cpu> allowed = [] {
    const Bitmap mask = starting_mask();
    const std::vector<int> classes = speed_classes(core_kinds());
    std::vector<Cpu> cpus;
    for (int index = 0; index < count_of(HWLOC_OBJ_PU); ++index) {
      hwloc_obj_t unit = hwloc_get_obj_by_type(machine(), HWLOC_OBJ_PU, index);
      if (hwloc_bitmap_isset(mask.get(), unit->os_index) != 0) {
        cpus.push_back(describe(unit, classes));
      }
    }
    return in_placement_order(cpus);
  }();
  return allowed;
}

void bind_this_thread(std::span<const Cpu> cpus) {
  const Bitmap mask = empty_bitmap();
  for (const Cpu& cpu : cpus) {
    hwloc_bitmap_set(mask.get(), cpu.id);
  }
  hwloc_set_cpubind(machine(), mask.get(), HWLOC_CPUBIND_THREAD);
}

const Topology& topology() {
  static const Topology cached = read_topology();
  return cached;
}

}  // namespace gpubench::host
