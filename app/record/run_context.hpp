#pragma once

#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "app/model/hardware.hpp"
#include "app/process/clock.hpp"
#include "app/process/console.hpp"
#include "app/process/interrupts.hpp"
#include "app/record/run_event.hpp"
#include "scaling/cards.hpp"
#include "scaling/run_record.hpp"

namespace gpubench::app {

/// Where results go, and under what name.
struct Destination {
  std::filesystem::path folder = "results";
  std::optional<std::string> machine;
  std::optional<int> physical_cores;
  bool append = false;
  scaling::WhatIf what_if;  ///< For the folder to keep, in place of its own.

  /// A results folder of its own, for the rows of --baseline's version.
  [[nodiscard]] std::filesystem::path old_version_folder() const { return folder / "baseline"; }
};

/// What measuring and recording need besides a plan.
struct RunContext {
  const Hardware* hardware = nullptr;
  Clock clock;
  Console* console = nullptr;
  Interrupts* interrupts = nullptr;
  /// Called between cases, when nothing is being timed.
  std::function<void()> after_case;
  Destination destination;
  std::vector<std::string> arguments;  ///< Flags that ask for this run again.
  std::optional<scaling::RunRecord> resumed;
  std::function<void(const RunEvent&)> on_event = [](const RunEvent& /*ignored*/) {};
};

}  // namespace gpubench::app
