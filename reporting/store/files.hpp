#pragma once

// Writing that survives a kill or a full disk. Every failure is a FileError.

#include <cstddef>
#include <filesystem>
#include <optional>
#include <string>
#include <string_view>

namespace gpubench::reporting {

/// A file's permissions. With none, a new file gets those that the umask gives.
using FileMode = std::optional<std::filesystem::perms>;

/// None if there is no such regular file.
[[nodiscard]] FileMode mode_of(const std::filesystem::path& file);

/// Its first `most` bytes.
[[nodiscard]] std::string read_bytes(const std::filesystem::path& file,
                                     std::size_t most = std::string::npos);

/// False, too, if either cannot be read.
[[nodiscard]] bool begins_with_file(const std::filesystem::path& longer,
                                    const std::filesystem::path& start);

/// Returns once the bytes are on the disk. For a file that nobody reads yet.
void write_durably(const std::filesystem::path& file, std::string_view contents, FileMode mode);

/// A reader sees the old contents or the new, never a part. An existing file keeps its mode.
void write_atomically(const std::filesystem::path& file, std::string_view contents,
                      FileMode mode_if_new = std::nullopt);

/// Returns once the bytes are on the disk. On failure the file is cut back to what it was.
void append_durably(const std::filesystem::path& file, std::string_view contents);

/// Does nothing if it is not there.
void remove_file(const std::filesystem::path& file);

void rename_file(const std::filesystem::path& from, const std::filesystem::path& to);

/// Puts the folder's new, renamed and removed entries on the disk.
void sync_folder(const std::filesystem::path& folder);

/// False, too, for a path that cannot be looked at.
[[nodiscard]] bool is_present(const std::filesystem::path& path);

/// With its parents; does nothing if it is there.
void create_folder(const std::filesystem::path& folder);

/// Refuses a folder in which no file can be made.
void require_writable(const std::filesystem::path& folder);

/// Keeps other processes from writing to an existing folder. The kernel holds the lock, on the
/// folder itself, so it leaves no file and ends with the process, however that ends.
class FolderLock {
 public:
  explicit FolderLock(const std::filesystem::path& folder);
  FolderLock(const FolderLock&) = delete;
  FolderLock& operator=(const FolderLock&) = delete;
  ~FolderLock();

 private:
  int descriptor_;
};

}  // namespace gpubench::reporting
