#include "tests/cli/shell.hpp"

#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <csignal>
#include <thread>
#include <utility>

namespace gpubench::test {
namespace {

std::filesystem::path new_log() {
  static int count = 0;
  std::filesystem::create_directories(".shell/no-platforms");
  return std::filesystem::absolute(".shell") / std::to_string(++count);
}

}  // namespace

Process::Process(const std::string& command) : out_(new_log()), err_(new_log()) {
  std::string script = "exec >'" + out_.string() + "' 2>'" + err_.string() +
                       "' </dev/null\n"
                       "unset GPUBENCH_GPU\n"
                       "export PATH='" GPUBENCH_PROGRAMS
                       "':$PATH CUDA_VISIBLE_DEVICES= "
                       "OCL_ICD_VENDORS=$PWD/.shell/no-platforms\n" +
                       command;
  write_file(out_, "");
  write_file(err_, "");
  std::string name = "bash";
  std::string flag = "-ec";
  const std::array<char*, 4> arguments{name.data(), flag.data(), script.data(), nullptr};
  if (posix_spawnp(&id_, "bash", nullptr, nullptr, arguments.data(), environ) != 0) {
    throw std::runtime_error("cannot start bash");
  }
}

Process::~Process() {
  if (id_ != 0) {
    signal(SIGKILL);
    waitpid(id_, nullptr, 0);
  }
}

void Process::signal(int number) const { kill(id_, number); }

void Process::wait_until(const std::function<bool()>& condition) const {
  siginfo_t ended{};
  while (!condition() && waitid(P_PID, id_, &ended, WEXITED | WNOHANG | WNOWAIT) == 0 &&
         ended.si_pid == 0) {
    std::this_thread::sleep_for(std::chrono::microseconds(200));
  }
}

Outcome Process::wait() {
  int status = 0;
  waitpid(std::exchange(id_, 0), &status, 0);
  return {WIFEXITED(status) ? WEXITSTATUS(status) : -WTERMSIG(status), read_file(out_),
          read_file(err_)};
}

std::string with_pocl(int devices) {
  std::string kinds;
  for (int i = 0; i < devices; ++i) {
    kinds += "pthread ";
  }
  // For the reason in tests/kernels/real/machine.cpp.
  const std::string threads = devices > 1 ? " POCL_MAX_PTHREAD_COUNT=1" : "";
  // PoCL and its compiler never free what they set up.
  return "export OCL_ICD_VENDORS=/etc/OpenCL/vendors/pocl.icd ASAN_OPTIONS=detect_leaks=0 "
         "POCL_DEVICES='" +
         kinds + "'" + threads + "\n";
}

}  // namespace gpubench::test
