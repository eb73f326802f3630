#include "app/model/variant.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "scaling/records.hpp"

namespace gpubench::app {
namespace {

std::string name_without_count(const Variant& variant) {
  std::string text = variant.family->name;
  if (variant.forced_isa) {
    text += instruction_set(*variant.forced_isa).in_names;
  }
  text += variant.tuning;
  if (!variant.peer_access) {
    text += "NoP2p";
  }
  if (variant.pinned) {
    text += "Pinned";
  }
  if (variant.cold_cache) {
    text += "Cold";
  }
  return text;
}

std::string name_in_files(const Variant& variant) {
  std::string text = name_without_count(variant);
  if (variant.family->counted != Counted::nothing && variant.count_in_name) {
    text += "_" + std::to_string(variant.workers);
  }
  if (variant.elements_per_thread) {
    text += "_Ept" + std::to_string(*variant.elements_per_thread);
  }
  return text;
}

}  // namespace

const InstructionSet& instruction_set(cpu::Isa isa) {
  return *std::ranges::find(instruction_sets, isa, &InstructionSet::isa);
}

std::string Variant::name() const {
  return name_in_files(*this) + std::string(of_old_version ? old_version_mark : "");
}

bool Variant::is_old_version_of(const Variant& other) const {
  return of_old_version && !other.of_old_version && name_in_files(*this) == name_in_files(other);
}

scaling::VariantFacts Variant::facts() const {
  scaling::VariantFacts stored{.family = name_without_count(*this),
                               .effort = family->effort,
                               .elements_per_thread = elements_per_thread};
  if (family->counted == Counted::ranks) {
    stored.ranks = workers;
  } else if (family->runtime) {
    stored.devices = workers;
  } else if (!family->finds_own_gpu) {
    stored.threads = workers;
  }
  return stored;
}

bool Variant::repeats_a_device() const {
  return std::set(devices.begin(), devices.end()).size() < devices.size();
}

std::string device_name(const Variant& variant, const Hardware& hardware) {
  if (variant.devices.empty()) {
    return hardware.cpu.model;
  }
  std::set<std::string> models;
  for (const int index : variant.devices) {
    models.insert(hardware.device(index).name);
  }
  return device_name(models, variant.repeats_a_device());
}

std::string device_name(const std::set<std::string>& models, bool repeated) {
  return fmt::format("{}{}", fmt::join(models, " + "),
                     repeated ? scaling::repeated_device_suffix : "");
}

bool is_on_gpu(const Variant& variant, const Hardware& hardware) {
  return variant.family->needs_device() && std::ranges::none_of(variant.devices, [&](int index) {
           return hardware.device(index).is_cpu;
         });
}

}  // namespace gpubench::app
