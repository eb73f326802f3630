// A person's own GPU variant, which chooses its device itself.

#include <fcntl.h>
#include <unistd.h>

#include <cstdlib>

#include "tests/app/harness.hpp"

namespace gpubench::test {
namespace {

/// Its GPU variant notes which cards it is shown, and says where it ran as `checked` tells it to.
void write_workload(const std::string& checked, const std::string& first_command = "") {
  write_file("mine", "#!/usr/bin/env bash\n" + first_command + R"(
echo '{"gpubench": 1}' >&4
while read -r verb argument <&3; do
  case $verb/$variant in
    describe/*) reply='"variants": [{"name": "host", "side": "cpu"}, {"name": "card", "side": "gpu"}]' ;;
    size/*) reply="\"size\": $argument" ;;
    open/*) variant=$argument reply= ;;
    run/host) reply='"ms": 300' ;;
    run/card) reply='"ms": 100'; printf %s "${CUDA_VISIBLE_DEVICES-all}" >shown ;;
    check/host) reply='"valid": true' ;;
    check/card) reply='"valid": true)" +
                         checked + R"(' ;;
    *) reply= ;;
  esac
  echo "{$reply}" >&4
done
)");
  std::filesystem::permissions("mine", std::filesystem::perms::owner_all);
}

class ChosenCard : public ScriptedTest {
 protected:
  ChosenCard() {
    write_workload(R"(, "side": "gpu")");
    hardware.gpu_wake_ms = 0;  // Its runs do not advance the scripted clock.
    add_gpu("First");
    add_gpu("Second");
    for (const char* name : {"Second", "Radeon", "Without CUDA"}) {
      add_gpu(name, std::size_t{1} << 34, gpu::Runtime::opencl);
    }
    std::vector<gpu::DeviceInfo>& devices = hardware.gpus.devices;
    for (gpu::DeviceInfo& device : devices) {
      device.identity = "GPU-" + device.name;
    }
    devices[1].same_card = 2;
    devices[2].same_card = 1;
    devices[2].has_nvidia_opencl = devices[4].has_nvidia_opencl = true;
    unsetenv("CUDA_VISIBLE_DEVICES");
  }
  void TearDown() override { unsetenv("CUDA_VISIBLE_DEVICES"); }

  std::string shown_with(const std::string& flags) {
    EXPECT_STATUS(gpubench("--workload mine --sizes 8 " + flags + once), 0);
    return read_file("shown");
  }
};

TEST_F(ChosenCard, IsNamedByItsRuntime) {
  EXPECT_EQ(shown_with(""), "all");
  EXPECT_EQ(shown_with("--gpu 1"), "1");
  EXPECT_EQ(shown_with("--gpu 2"), "1");
  EXPECT_EQ(shown_with("--gpu 3"), "all");
  EXPECT_EQ(shown_with("--gpu 4"), "GPU-Without CUDA");
}

TEST_F(ChosenCard, IsCountedWithinTheVisibleDevices) {
  setenv("CUDA_VISIBLE_DEVICES", "5,MIG-1234", 1);
  EXPECT_EQ(shown_with("--gpu 0"), "5");
  EXPECT_EQ(shown_with("--gpu 1"), "MIG-1234");
}

TEST_F(ChosenCard, IsLeftFreeByGpubenchItself) {
  hardware.start_device = [](int) -> double { throw std::logic_error("a context was made"); };
  hardware.free_device_bytes = hardware.start_device;
  EXPECT_EQ(shown_with("--gpu 0"), "0");
  EXPECT_STATUS(gpubench("--workload mine --crossover --budget 5"), 0);
}

class DeviceFiles : public ScriptedTest {
 protected:
  DeviceFiles() {
    hardware.gpu_wake_ms = 0;
    std::filesystem::create_directories("dev/dri");
    hardware.device_folder = std::filesystem::canonical("dev").string();
  }

  bool is_on_gpu_after(const std::string& command, const std::string& checked = "") {
    write_workload(checked, command);
    const auto outcome = gpubench("--workload mine --sizes 8 " + once);
    EXPECT_STATUS(outcome, 0);
    const bool on_gpu = read_file("results/raw_results.csv").find(",gpu,") != std::string::npos;
    EXPECT_NE(outcome.out.find("Nothing shows that card used a GPU") != std::string::npos, on_gpu);
    return on_gpu;
  }
};

TEST_F(DeviceFiles, ShowThatAVariantUsedAGpu) {
  for (const std::string file : {"nvidia0", "nvidiactl", "kfd", "dri/renderD128", "dxg"}) {
    EXPECT_TRUE(is_on_gpu_after("exec 20>dev/" + file)) << file;
  }
  EXPECT_TRUE(is_on_gpu_after("exec 20>dev/kfd; sleep 600 & exec 20>&-"));
}

TEST_F(DeviceFiles, ShowNothingIfTheyAreOthersOrTheResultSaysOtherwise) {
  EXPECT_FALSE(is_on_gpu_after(""));
  EXPECT_FALSE(is_on_gpu_after("exec 20>dev/dri/card0 21>nvidia0"));
  EXPECT_FALSE(is_on_gpu_after("exec 20>dev/nvidia0", R"(, "side": "cpu")"));
}

TEST_F(DeviceFiles, AreNotInheritedFromGpubench) {
  const int opened = open("dev/nvidia0", O_CREAT | O_RDONLY, 0600);
  const int high = fcntl(opened, F_DUPFD, 100);
  ASSERT_GE(high, 100);
  EXPECT_FALSE(is_on_gpu_after(""));
  close(opened);
  close(high);
}

class HotCard : public AppTest {
 protected:
  HotCard() {
    cuda_sim::reset({.devices = {{.name = "Cool"}, {.name = "Hot"}}});
    cuda_sim::set_clocks(1, {.event_reasons = 0x40});
  }

  bool is_throttled(const std::string& checked, const std::string& flags = "--sizes 8") {
    write_workload(checked);
    std::filesystem::remove_all("results");
    EXPECT_STATUS(gpubench("--workload mine " + flags), 0);
    return read_file("results/run.json").find("thermal") != std::string::npos;
  }
};

TEST_F(HotCard, ThrottlesTheVariantThatRanOnIt) {
  const std::string on_hot = R"(, "side": "gpu", "device": "Hot")";
  EXPECT_TRUE(is_throttled(on_hot));
  EXPECT_THAT(gpubench("--recalc").out, HasSubstr("1 case is throttled"));
  EXPECT_TRUE(is_throttled(on_hot, "--crossover --budget 30"));
  EXPECT_TRUE(is_throttled(R"(, "side": "gpu")", "--sizes 8 --gpu 1"));
}

TEST_F(HotCard, ThrottlesNoOther) {
  EXPECT_FALSE(is_throttled(R"(, "side": "gpu", "device": "Cool")"));
  EXPECT_FALSE(is_throttled(R"(, "side": "cpu")"));
  EXPECT_FALSE(is_throttled(R"(, "side": "gpu")", "--sizes 8 --gpu 0"));
}

}  // namespace
}  // namespace gpubench::test
