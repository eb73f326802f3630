#include "reporting/store/csv/row_stream.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <cerrno>
#include <cstring>
#include <utility>

#include "reporting/store/file_error.hpp"

namespace gpubench::reporting {
namespace {

using State = CsvSplitter::State;

constexpr std::size_t buffer_bytes = std::size_t{256} * 1024;
constexpr std::size_t batch_rows = 4096;
constexpr std::size_t batch_bytes = 4 * buffer_bytes;
constexpr std::string_view not_utf8 = "it is UTF-16 or binary, not UTF-8; save it as \"CSV UTF-8\"";

const char* complaint_about(State state) {
  switch (state) {
    case State::FieldTooLong:
      return "a field is over the limit of 64 KiB (is a closing quote missing?)";
    case State::TooManyFields:
      return "the row is over the limit of 16384 fields";
    case State::OpenQuote:
      return "a quote opens here and is never closed";
    default:
      return "a quote is out of place: a field with one is quoted as a whole, with its own doubled";
  }
}

}  // namespace

std::uintmax_t size_within_limit(const std::filesystem::path& file) {
  std::error_code error;
  const std::uintmax_t size = std::filesystem::file_size(file, error);
  if (error) {
    throw FileError(file, "cannot read it as a file: " + error.message());
  }
  if (size > max_file_bytes) {
    throw FileError(file, fmt::format("its {} bytes are over the limit of 1 GiB", size));
  }
  return size;
}

RowStream::RowStream(std::filesystem::path file, const Schema& schema) : file_(std::move(file)) {
  static_cast<void>(size_within_limit(file_));
  stream_.open(file_, std::ios::binary);
  if (!stream_) {
    throw FileError(file_, "cannot read: " + std::generic_category().message(errno));
  }
  fill();
  if (std::string_view(buffer_).substr(0, 16).find('\0') != std::string_view::npos) {
    throw FileError(file_, 1, std::string(not_utf8));
  }
  plain_header_ = buffer_.starts_with(fmt::format("{}\n", fmt::join(schema.names, ",")));
  const HeaderPlace header = schema.names.empty() ? find_table_header(file_, buffer_)
                                                  : find_header(file_, buffer_, schema);
  position_ = header.offset;
  line_ = header.line;
  separator_ = header.separator;
  lacks_first_heading_ = header.lacks_first_heading;
  titles_ = header.titles;
  splitter_.emplace(separator_);
  take(split_batch({}));
}

const CsvRow* RowStream::next() {
  if (given_ == batch_.size && !batch_.last) {
    take(ahead_.get());
  }
  if (given_ < batch_.size) {
    return &batch_.rows[given_++];
  }
  if (batch_.fault) {
    std::rethrow_exception(batch_.fault);
  }
  return nullptr;
}

void RowStream::take(Batch batch) {
  Batch spent = std::exchange(batch_, std::move(batch));
  given_ = 0;
  if (!batch_.last) {
    ahead_ = std::async(&RowStream::split_batch, this, std::move(spent));
  }
}

RowStream::Batch RowStream::split_batch(Batch batch) {
  const std::size_t end = buffer_offset_ + position_ + batch_bytes;
  try {
    for (batch.size = 0; batch.size < batch_rows && buffer_offset_ + position_ < end;
         ++batch.size) {
      if (!read_row(batch.size < batch.rows.size() ? batch.rows[batch.size]
                                                   : batch.rows.emplace_back())) {
        batch.last = true;
        break;
      }
    }
  } catch (const FileError&) {
    batch.last = true;
    batch.fault = std::current_exception();
  }
  return batch;
}

/// Keeps what is unread, and reads on after it.
bool RowStream::fill() {
  buffer_offset_ += position_;
  buffer_.erase(0, position_);
  position_ = 0;
  const std::size_t kept = buffer_.size();
  buffer_.resize(kept + buffer_bytes);
  stream_.read(&buffer_[kept], buffer_bytes);
  if (stream_.bad()) {
    throw FileError(file_, "cannot read: " + std::generic_category().message(errno));
  }
  buffer_.resize(kept + static_cast<std::size_t>(stream_.gcount()));
  return !buffer_.empty();
}

/// Up to and with the next line end, or what the buffer has of the line. Empty at the file's end.
std::string_view RowStream::take_line() {
  if (buffer_.size() - position_ <= utf8_bom.size() && !fill()) {
    return {};
  }
  const std::string_view rest = std::string_view(buffer_).substr(position_);
  const std::size_t length = std::strcspn(&buffer_[position_], "\r\n");
  if (length < rest.size() && rest[length] == '\0') {
    throw FileError(file_, line_, "the line has a NUL byte: " + std::string(not_utf8));
  }
  const std::string_view line = rest.substr(0, length + 1);
  position_ += line.size();
  if (length < rest.size() && !(line == "\n" && after_carriage_return_)) {
    ++line_;
  }
  after_carriage_return_ = line.back() == '\r';
  return line;
}

bool RowStream::read_row(CsvRow& row) {
  splitter_->begin(row);
  row.place = {line_, buffer_offset_ + position_};
  std::string_view line = take_line();
  if (line.empty()) {
    return false;
  }
  // `cat` leaves a second file's byte-order mark at the start of a row.
  State state = splitter_->feed(line.substr(line.starts_with(utf8_bom) ? utf8_bom.size() : 0));
  while (state == State::Unfinished && !line.empty()) {
    line = take_line();
    state = line.empty() ? splitter_->finish() : splitter_->feed(line);
  }
  row.terminated = !line.empty();
  if (state == State::OpenQuote && row.place.line == line_) {
    torn_ = row.place;
    return false;
  }
  if (state != State::Row && state != State::Unfinished) {
    throw FileError(file_, row.place.line, complaint_about(state));
  }
  return true;
}

}  // namespace gpubench::reporting
