#include "app/record/case_in_progress.hpp"

#include <fmt/format.h>

#include <array>
#include <atomic>
#include <csignal>
#include <cstdlib>
#include <mutex>

namespace gpubench::app {
namespace {

using reporting::AttemptLog;
using reporting::Stop;

/// SIGKILL may come from the kernel, for the case's memory, or from a person or a scheduler.
constexpr int most_kills = 3;

std::atomic<const AttemptLog*> log_in_use;
std::array<struct sigaction, NSIG> earlier_actions;

void mark_crash() {
  if (const AttemptLog* log = log_in_use) {
    log->mark(Stop::Crashed);
  }
}

void on_fatal_signal(int number, siginfo_t* info, void* /*context*/) {
  mark_crash();
  sigaction(number, &earlier_actions[number], nullptr);
  // A faulting instruction runs again on return, but a signal that was sent must be sent again.
  if (info->si_code <= 0) {
    raise(number);
  }
}

void watch_for_crashes() {
  struct sigaction action{};
  action.sa_sigaction = on_fatal_signal;
  action.sa_flags = SA_SIGINFO | SA_ONSTACK;
  for (const int number : {SIGSEGV, SIGBUS, SIGILL, SIGFPE, SIGABRT}) {
    sigaction(number, &action, &earlier_actions[number]);
  }
  std::atexit(mark_crash);
}

}  // namespace

CaseInProgress::CaseInProgress(AttemptLog& log, const scaling::CaseKey& key) : log_(&log) {
  static std::once_flag watching;
  std::call_once(watching, watch_for_crashes);
  log.begin(key);
  log_in_use = &log;
}

CaseInProgress::~CaseInProgress() {
  log_in_use = nullptr;
  log_->end();
}

int stops_in(const AttemptLog& log, const scaling::CaseKey& key) {
  return log.count(key, Stop::Interrupted) + log.count(key, Stop::Killed) +
         log.count(key, Stop::Crashed);
}

std::optional<NoResult> reason_to_give_up(const AttemptLog& log, const scaling::CaseKey& key) {
  if (log.count(key, Stop::Crashed) > 0) {
    return NoResult{.reason = "it ended the process; another --resume tries it again"};
  }
  if (log.count(key, Stop::Killed) >= most_kills) {
    return NoResult{.reason = fmt::format("the process was killed {} times while measuring it, "
                                          "perhaps for lack of memory; another "
                                          "--resume tries it again",
                                          most_kills)};
  }
  return std::nullopt;
}

}  // namespace gpubench::app
