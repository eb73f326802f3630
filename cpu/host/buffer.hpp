#pragma once

#include <cstddef>
#include <cstdlib>
#include <memory>
#include <span>
#include <type_traits>
#include <utility>

namespace gpubench::host {

/// Memory for std::free, aligned to a cache line and, when large, backed by huge pages. No page is
/// touched, so each lands beside the thread that first writes it. Throws std::bad_alloc.
[[nodiscard]] void* allocate_aligned(std::size_t count, std::size_t element_bytes);

/// An uninitialised array from allocate_aligned().
template <class T>
class Buffer {
  static_assert(std::is_trivially_copyable_v<T>);

 public:
  Buffer() = default;
  explicit Buffer(std::size_t count)
      : data_(static_cast<T*>(allocate_aligned(count, sizeof(T)))), size_(count) {}
  Buffer(Buffer&& other) noexcept
      : data_(std::move(other.data_)), size_(std::exchange(other.size_, 0)) {}
  Buffer& operator=(Buffer&& other) noexcept {
    data_ = std::move(other.data_);
    size_ = std::exchange(other.size_, 0);
    return *this;
  }

  [[nodiscard]] T* data() { return data_.get(); }
  [[nodiscard]] const T* data() const { return data_.get(); }
  [[nodiscard]] std::size_t size() const { return size_; }
  [[nodiscard]] std::span<T> span() { return {data(), size_}; }
  [[nodiscard]] std::span<const T> span() const { return {data(), size_}; }

  /// Makes room for at least `count` elements. The contents are lost if it has to grow.
  void grow_to(std::size_t count) {
    if (count > size_) {
      *this = {};  // Freed first, to keep the peak low.
      *this = Buffer(count);
    }
  }

 private:
  struct Free {
    void operator()(T* memory) const { std::free(memory); }
  };

  std::unique_ptr<T, Free> data_;
  std::size_t size_ = 0;
};

}  // namespace gpubench::host
