#include "app/process/interrupts.hpp"

#include <pthread.h>

#include <csignal>
#include <cstdlib>
#include <system_error>
#include <thread>

namespace gpubench::app {
namespace {

pthread_t listener;

/// A library may start threads as it loads, before the signals can be blocked for them.
void forward_to_listener(int number) { pthread_kill(listener, number); }

}  // namespace

void Interrupts::listen() {
  // A file-size limit is then a write error, like a full disk.
  std::signal(SIGXFSZ, SIG_IGN);
  sigset_t signals;
  sigemptyset(&signals);
  sigaddset(&signals, SIGINT);
  sigaddset(&signals, SIGTERM);
  pthread_sigmask(SIG_BLOCK, &signals, nullptr);
  try {
    std::thread thread([this, signals] {
      int number = 0;
      sigwait(&signals, &number);
      // Ctrl-C also ends the reader of a pipe.
      std::signal(SIGPIPE, SIG_IGN);
      const auto held = defer();
      if (last_action_) {
        last_action_();
      }
      std::quick_exit(128 + number);
    });
    listener = thread.native_handle();
    thread.detach();
  } catch (const std::system_error&) {
    // Under a limit on threads, a signal ends the process with no summary; --resume still works.
    pthread_sigmask(SIG_UNBLOCK, &signals, nullptr);
    return;
  }
  std::signal(SIGINT, forward_to_listener);
  std::signal(SIGTERM, forward_to_listener);
}

void Interrupts::set_last_action(std::function<void()> action) {
  const auto held = defer();
  last_action_ = std::move(action);
}

}  // namespace gpubench::app
