#include "reporting/store/files.hpp"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <fstream>
#include <system_error>

#include "reporting/store/file_error.hpp"

namespace gpubench::reporting {
namespace {

namespace fs = std::filesystem;

std::error_code last_error() { return {errno, std::generic_category()}; }

void check(const fs::path& path, const std::string& action, std::error_code error) {
  if (error) {
    throw FileError(path, "cannot " + action + ": " + error.message());
  }
}

/// EINVAL is the answer of something with no disk behind it, such as a pipe.
std::error_code sync(int descriptor) {
  return fdatasync(descriptor) == 0 || errno == EINVAL ? std::error_code() : last_error();
}

std::error_code write_and_sync(const fs::path& file, int flags, std::string_view contents,
                               FileMode mode = std::nullopt) {
  // The owner must be able to append to it.
  const mode_t bits = mode ? static_cast<mode_t>(*mode) | S_IWUSR : 0666;
  const int descriptor = open(file.c_str(), O_WRONLY | O_CLOEXEC | flags, bits);
  if (descriptor < 0) {
    return last_error();
  }
  if (mode) {
    fchmod(descriptor, bits);  // Undoes the umask. A file system with no modes refuses.
  }
  std::error_code error;
  while (!contents.empty() && !error) {
    const ssize_t written = write(descriptor, contents.data(), contents.size());
    if (written >= 0) {
      contents.remove_prefix(static_cast<std::size_t>(written));
    } else if (errno != EINTR) {
      error = last_error();
    }
  }
  error = error ? error : sync(descriptor);
  close(descriptor);
  return error;
}

}  // namespace

FileMode mode_of(const fs::path& file) {
  std::error_code absent;
  const fs::file_status status = fs::status(file, absent);
  return fs::is_regular_file(status) ? FileMode(status.permissions() & fs::perms::all)
                                     : std::nullopt;
}

std::string read_bytes(const fs::path& file, std::size_t most) {
  std::error_code error;
  const std::uintmax_t size = fs::file_size(file, error);
  check(file, "read", error);
  std::string bytes(std::min<std::uintmax_t>(size, most), '\0');
  if (!std::ifstream(file, std::ios::binary).read(bytes.data(), std::ssize(bytes))) {
    throw FileError(file, "cannot read: " + last_error().message());
  }
  return bytes;
}

bool begins_with_file(const fs::path& longer, const fs::path& start) {
  using Bytes = std::istreambuf_iterator<char>;
  std::ifstream whole(longer, std::ios::binary);
  std::ifstream part(start, std::ios::binary);
  return whole && part && std::mismatch(Bytes(part), {}, Bytes(whole), {}).first == Bytes();
}

void write_durably(const fs::path& file, std::string_view contents, FileMode mode) {
  check(file, "write", write_and_sync(file, O_CREAT | O_TRUNC | O_NOFOLLOW, contents, mode));
}

void write_atomically(const fs::path& file, std::string_view contents, FileMode mode_if_new) {
  std::error_code error;
  if (is_present(file) && !fs::is_regular_file(file, error)) {
    // Renaming would put a plain file in the place of a device or a pipe.
    check(file, "write", write_and_sync(file, 0, contents));
    return;
  }
  const fs::path target = fs::weakly_canonical(fs::absolute(file, error), error);
  check(file, "write", error);
  const fs::path draft = target.parent_path() / ("." + target.filename().string() + ".tmp");
  error = write_and_sync(draft, O_CREAT | O_TRUNC | O_NOFOLLOW, contents,
                         is_present(target) ? mode_of(target) : mode_if_new);
  if (!error) {
    fs::rename(draft, target, error);
  }
  if (error) {
    unlink(draft.c_str());
  }
  check(file, "write", error);
  sync_folder(target.parent_path());
}

void append_durably(const fs::path& file, std::string_view contents) {
  std::error_code error;
  const std::uintmax_t size = fs::file_size(file, error);
  check(file, "write", error);
  error = write_and_sync(file, O_APPEND, contents);
  if (error) {
    std::error_code ignored;  // A reader leaves out a torn end anyway.
    fs::resize_file(file, size, ignored);
  }
  check(file, "write", error);
}

void remove_file(const fs::path& file) {
  std::error_code error;
  fs::remove(file, error);
  check(file, "remove it", error);
}

void rename_file(const fs::path& from, const fs::path& to) {
  std::error_code error;
  fs::rename(from, to, error);
  check(to, "put it in place", error);
}

void sync_folder(const fs::path& folder) {
  const int descriptor = open(folder.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC);
  if (descriptor < 0) {
    return;  // One that may be written but not listed.
  }
  const int failure = fsync(descriptor) == 0 ? 0 : errno;
  close(descriptor);
  // Other answers come from file systems that cannot sync a folder at all.
  if (failure == EIO || failure == ENOSPC || failure == EDQUOT) {
    check(folder, "write", {failure, std::generic_category()});
  }
}

bool is_present(const fs::path& path) {
  std::error_code ignored;
  return fs::exists(path, ignored);
}

void create_folder(const fs::path& folder) {
  std::error_code error;
  fs::create_directories(folder, error);
  check(folder, "create the folder", error);
}

void require_writable(const fs::path& folder) {
  if (access(folder.c_str(), W_OK | X_OK) != 0) {
    check(folder, "write in the folder", last_error());
  }
}

FolderLock::FolderLock(const fs::path& folder)
    : descriptor_(open(folder.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC)) {
  if (descriptor_ < 0) {
    check(folder, "open the folder", last_error());
  }
  // Some cluster file systems have no locks at all, which is no reason to refuse to measure.
  if (flock(descriptor_, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK) {
    close(descriptor_);
    throw FileError(folder,
                    "another gpubench is using this folder; wait for it, or choose another "
                    "--results-dir");
  }
}

FolderLock::~FolderLock() { close(descriptor_); }

}  // namespace gpubench::reporting
