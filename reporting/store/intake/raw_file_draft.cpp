#include "reporting/store/intake/raw_file_draft.hpp"

#include <algorithm>

#include "reporting/store/csv/row_stream.hpp"
#include "reporting/store/file_error.hpp"

namespace gpubench::reporting {
namespace {

constexpr std::size_t piece_bytes = std::size_t{8} << 20;

std::string next_bytes(std::ifstream& stream, std::uintmax_t most) {
  std::string bytes(most, '\0');
  stream.read(bytes.data(), std::ssize(bytes));
  bytes.resize(static_cast<std::size_t>(stream.gcount()));
  return bytes;
}

}  // namespace

RawFileDraft::RawFileDraft(FolderChange& change, std::string name, const std::string& header,
                           bool stays)
    : change_(&change), name_(std::move(name)), piece_(header) {
  if (stays) {
    stored_size_ = size_within_limit(change.folder() / name_);
    stored_.open(change.folder() / name_, std::ios::binary);
  }
}

void RawFileDraft::add(std::string_view rows) {
  if (piece_.size() >= piece_bytes) {
    flush();
  }
  has_rows_ = has_rows_ || !rows.empty();
  piece_ += rows;
  if (written_ + piece_.size() > max_file_bytes - max_field_bytes) {
    throw FileError(change_->folder() / name_, "more rows would take it over the limit of 1 GiB");
  }
}

void RawFileDraft::begin_with_stored(std::uintmax_t most_bytes) {
  std::ifstream stream(change_->folder() / name_, std::ios::binary);
  piece_.clear();
  for (std::uintmax_t left = std::min(most_bytes, stored_size_); left > 0;) {
    const std::string bytes = next_bytes(stream, std::min<std::uintmax_t>(left, piece_bytes));
    if (bytes.empty()) {
      throw FileError(change_->folder() / name_, "cannot read all of it");
    }
    add(bytes);
    left -= bytes.size();
  }
  piece_ += piece_.ends_with('\n') ? "" : "\n";
}

bool RawFileDraft::continues_stored() {
  const std::uintmax_t left = stored_size_ - std::min(written_, stored_size_);
  const std::uintmax_t common = std::min<std::uintmax_t>(left, piece_.size());
  return next_bytes(stored_, common) == std::string_view(piece_).substr(0, common);
}

void RawFileDraft::flush() {
  keeps_stored_ = keeps_stored_ && continues_stored();
  if (written_ == 0) {
    change_->write(name_, piece_);
  } else {
    change_->append(name_, piece_);
  }
  written_ += piece_.size();
  piece_.clear();
}

bool RawFileDraft::finish() {
  if (!has_rows_) {
    return stored_.is_open();
  }
  if (written_ == 0 && piece_.size() == stored_size_) {
    if (continues_stored()) {
      return false;
    }
    keeps_stored_ = false;
  }
  flush();
  return !keeps_stored_ || written_ < stored_size_;
}

}  // namespace gpubench::reporting
