#pragma once

#include <set>
#include <string>
#include <vector>

#include "app/model/case.hpp"
#include "app/plan/device_choice.hpp"
#include "app/plan/request.hpp"

namespace gpubench::app {

/// Spreads the requested families over thread counts, devices and settings.
class VariantSelector {
 public:
  VariantSelector(const Request& request, const Hardware& hardware);

  /// A case for each variant of the task, with no size yet.
  [[nodiscard]] std::vector<Case> cases(const TaskRequest& task) const;
  [[nodiscard]] const std::vector<int>& thread_counts() const { return threads_; }

 private:
  [[nodiscard]] std::set<int> worker_counts(const Family& family) const;
  [[nodiscard]] std::vector<int> default_worker_counts(const Family& family) const;
  [[nodiscard]] std::vector<int> default_thread_counts(const Family& family) const;
  [[nodiscard]] bool has_typed_count(const Family& family) const;
  [[nodiscard]] std::vector<Variant> with_settings(const Family& family) const;
  [[nodiscard]] Rivals rivals_of(const Variant& variant, const TaskRequest& task) const;
  /// Gives the variant its devices. Returns why it cannot run, or "".
  [[nodiscard]] std::string assign_devices(Variant& variant) const;

  const Request* request_;
  const Hardware* hardware_;
  DeviceChoice devices_;
  std::vector<int> threads_;
};

}  // namespace gpubench::app
