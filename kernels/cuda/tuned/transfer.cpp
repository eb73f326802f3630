#include "kernels/cuda/tuned/transfer.hpp"

#include <algorithm>
#include <array>
#include <atomic>
#include <cstring>

#include "cpu/host/topology.hpp"
#include "kernels/cuda/tuned/resources.hpp"

namespace gpubench::gpu {
namespace {

/// A server core copies 6 to 10 GB/s, and PCIe 5 carries 55.
constexpr std::size_t lanes_to_fill_the_bus = 12;
/// Below this, waking a thread costs more than its help saves.
constexpr std::size_t smallest_chunk_bytes = std::size_t{512} << 10;
/// Long enough to hide the cost of starting a copy, and short enough to stay in cache.
constexpr std::size_t largest_chunk_bytes = std::size_t{2} << 20;
/// The bus is idle while the first chunks fill, so they should be a small part of the whole.
constexpr std::size_t chunks_per_lane = 4;

void copy_rows(const CudaStream& stream, void* to, std::size_t to_pitch, const void* from,
               std::size_t from_pitch, std::size_t row_bytes, std::size_t rows,
               cudaMemcpyKind kind) {
  if (to_pitch == row_bytes && from_pitch == row_bytes) {
    stream.copy(to, from, rows * row_bytes, kind);
    return;
  }
  const DeviceScope scope(stream.device());
  check(cudaMemcpy2DAsync(to, to_pitch, from, from_pitch, row_bytes, rows, kind, stream.get()),
        "a copy");
}

void copy_on_host(cpu::MatrixView<float> to, cpu::MatrixView<const float> from) {
  if (to.stride == to.cols && from.stride == from.cols) {
    std::memcpy(to.data, from.data, to.rows * to.cols * sizeof(float));
    return;
  }
  for (std::size_t row = 0; row < to.rows; ++row) {
    std::memcpy(to.row(row), from.row(row), to.cols * sizeof(float));
  }
}

bool is_pinned(cpu::MatrixView<const float> matrix, int device) {
  const DeviceScope scope(device);
  const auto pinned = [](const float* element) {
    cudaPointerAttributes attributes{};
    check(cudaPointerGetAttributes(&attributes, element), "asking about host memory");
    return attributes.type == cudaMemoryTypeHost;
  };
  return pinned(matrix.data) && pinned(&matrix(matrix.rows - 1, matrix.cols - 1));
}

void copy_directly(const CudaStream& stream, cpu::MatrixView<float> to,
                   cpu::MatrixView<const float> from, cudaMemcpyKind kind) {
  copy_rows(stream, to.data, to.stride * sizeof(float), from.data, from.stride * sizeof(float),
            to.cols * sizeof(float), to.rows, kind);
  stream.synchronize();
}

DeviceRows as_rows(cpu::MatrixView<float> matrix) {
  return {matrix.data, matrix.rows, matrix.cols * sizeof(float), matrix.stride * sizeof(float)};
}

}  // namespace

/// Hands out rows to whichever lane is free, so that a delayed thread holds up no other.
class TransferPipeline::Chunks {
 public:
  Chunks(std::size_t rows, std::size_t chunk_rows) : rows_(rows), chunk_rows_(chunk_rows) {}

  [[nodiscard]] std::size_t count() const { return divide_up(rows_, chunk_rows_); }
  [[nodiscard]] std::size_t longest() const { return std::min(rows_, chunk_rows_); }

  /// Empty once all are taken.
  Slice take() {
    const std::size_t first = std::min(next_.fetch_add(chunk_rows_), rows_);
    return {first, std::min(chunk_rows_, rows_ - first)};
  }

 private:
  std::size_t rows_;
  std::size_t chunk_rows_;
  std::atomic<std::size_t> next_ = 0;
};

/// One thread's buffers and stream.
class TransferPipeline::Lane {
 public:
  explicit Lane(int device)
      : memory_(device),
        copied_{CudaEvent(device, cudaEventDisableTiming),
                CudaEvent(device, cudaEventDisableTiming)},
        stream_(device) {}

  void upload(const DeviceRows& to, Chunks& chunks, const Stage& fill) {
    const auto slots = reserve(to, chunks);
    std::size_t turn = 0;
    for (Slice rows = chunks.take(); rows.count > 0; rows = chunks.take(), ++turn) {
      const std::size_t slot = turn % 2;
      if (turn >= 2) {
        copied_[slot].synchronize();
      }
      fill(rows, slots[slot]);
      copy_rows(stream_, address(to, rows), to.pitch, slots[slot], to.row_bytes, to.row_bytes,
                rows.count, cudaMemcpyHostToDevice);
      copied_[slot].record(stream_);
    }
    stream_.synchronize();
  }

  void download(const DeviceRows& from, Chunks& chunks, const Stage& drain) {
    const auto slots = reserve(from, chunks);
    const auto request = [&](std::size_t slot) {
      const Slice rows = chunks.take();
      if (rows.count > 0) {
        copy_rows(stream_, slots[slot], from.row_bytes, address(from, rows), from.pitch,
                  from.row_bytes, rows.count, cudaMemcpyDeviceToHost);
        copied_[slot].record(stream_);
      }
      return rows;
    };
    std::size_t slot = 0;
    for (Slice rows = request(slot); rows.count > 0; slot ^= 1) {
      const Slice next = request(slot ^ 1);
      copied_[slot].synchronize();
      drain(rows, slots[slot]);
      rows = next;
    }
  }

 private:
  static char* address(const DeviceRows& device, Slice rows) {
    return static_cast<char*>(device.data) + (rows.first * device.pitch);
  }

  std::array<char*, 2> reserve(const DeviceRows& device, const Chunks& chunks) {
    const std::size_t bytes = chunks.longest() * device.row_bytes;
    char* memory = memory_.reserve<char>(2 * bytes);
    return {memory, memory + bytes};
  }

  Pooled<PinnedMemory> memory_;
  std::array<CudaEvent, 2> copied_;
  CudaStream stream_;
};

TransferPipeline::TransferPipeline(int device, std::size_t sharers)
    : device_(device),
      most_lanes_(std::clamp<std::size_t>(host::topology().usable_cpus / sharers, 1,
                                          lanes_to_fill_the_bus)),
      direct_(device) {}

TransferPipeline::~TransferPipeline() = default;

void TransferPipeline::upload(cpu::MatrixView<float> to, cpu::MatrixView<const float> from) {
  if (is_pinned(from, device_)) {
    copy_directly(direct_, to, from, cudaMemcpyHostToDevice);
    return;
  }
  upload(as_rows(to), from.cols * sizeof(float), [&](Slice rows, void* staged) {
    copy_on_host({static_cast<float*>(staged), rows.count, from.cols, from.cols},
                 from.block(rows.first, 0, rows.count, from.cols));
  });
}

void TransferPipeline::download(cpu::MatrixView<float> to, cpu::MatrixView<float> from) {
  if (is_pinned(to, device_)) {
    copy_directly(direct_, to, from, cudaMemcpyDeviceToHost);
    return;
  }
  download(as_rows(from), to.cols * sizeof(float), [&](Slice rows, void* staged) {
    copy_on_host(to.block(rows.first, 0, rows.count, to.cols),
                 {static_cast<const float*>(staged), rows.count, to.cols, to.cols});
  });
}

void TransferPipeline::upload(const DeviceRows& to, std::size_t host_row_bytes, const Stage& fill) {
  share_out(to.rows, host_row_bytes,
            [&](Lane& lane, Chunks& chunks) { lane.upload(to, chunks, fill); });
}

void TransferPipeline::download(const DeviceRows& from, std::size_t host_row_bytes,
                                const Stage& drain) {
  share_out(from.rows, host_row_bytes,
            [&](Lane& lane, Chunks& chunks) { lane.download(from, chunks, drain); });
}

void TransferPipeline::share_out(std::size_t rows, std::size_t host_row_bytes,
                                 const std::function<void(Lane&, Chunks&)>& job) {
  const std::size_t chunk_bytes =
      std::clamp(rows * host_row_bytes / (chunks_per_lane * most_lanes_), smallest_chunk_bytes,
                 largest_chunk_bytes);
  Chunks chunks(rows, divide_up(chunk_bytes, host_row_bytes));
  const std::size_t wanted = std::min(chunks.count(), most_lanes_);
  while (lanes_.size() < wanted) {
    crew_.reset();
    lanes_.push_back(std::make_unique<Lane>(device_));
  }
  if (wanted == 1) {
    job(*lanes_.front(), chunks);
    return;
  }
  if (!crew_) {
    crew_.emplace(lanes_.size());
  }
  crew_->each([&](std::size_t lane) {
    if (lane < wanted) {
      job(*lanes_[lane], chunks);
    }
  });
}

}  // namespace gpubench::gpu
