#include "app/process/interrupts.hpp"

#include <csignal>
#include <cstdlib>
#include <thread>

namespace gpubench::app {

void Interrupts::listen() {
  // A file-size limit is then a write error, like a full disk.
  std::signal(SIGXFSZ, SIG_IGN);
  sigset_t signals;
  sigemptyset(&signals);
  sigaddset(&signals, SIGINT);
  sigaddset(&signals, SIGTERM);
  pthread_sigmask(SIG_BLOCK, &signals, nullptr);
  std::thread([this, signals] {
    int number = 0;
    sigwait(&signals, &number);
    // Ctrl-C also ends the reader of a pipe.
    std::signal(SIGPIPE, SIG_IGN);
    const auto held = defer();
    if (last_action_) {
      last_action_();
    }
    std::_Exit(128 + number);
  }).detach();
}

void Interrupts::set_last_action(std::function<void()> action) {
  const auto held = defer();
  last_action_ = std::move(action);
}

}  // namespace gpubench::app
