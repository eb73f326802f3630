#include "reporting/csv/reader.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cerrno>
#include <cstring>

#include "reporting/file_error.hpp"
#include "reporting/text.hpp"

namespace gpubench::reporting {
namespace {

using State = CsvSplitter::State;

constexpr std::size_t buffer_bytes = std::size_t{256} * 1024;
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

bool is_cut_from(std::string_view field, std::string_view word) {
  return field.size() < word.size() && equal_ignoring_case(field, word.substr(0, field.size()));
}

}  // namespace

CsvReader::CsvReader(std::filesystem::path file, Schema schema)
    : file_(std::move(file)), schema_(std::move(schema)) {
  std::error_code error;
  const std::uintmax_t size = std::filesystem::file_size(file_, error);
  if (error) {
    throw FileError(file_, "cannot read it as a file: " + error.message());
  }
  if (size > max_file_bytes) {
    throw FileError(file_, fmt::format("its {} bytes are over the limit of 1 GiB", size));
  }
  stream_.open(file_, std::ios::binary);
  if (!stream_) {
    throw FileError(file_, "cannot read: " + std::generic_category().message(errno));
  }
  fill();
  if (std::string_view(buffer_).substr(0, 16).find('\0') != std::string_view::npos) {
    throw FileError(file_, 1, std::string(not_utf8));
  }
  appendable_ = buffer_.starts_with(fmt::format("{}\n", fmt::join(schema_.names, ",")));
  const HeaderPlace header = find_header(file_, buffer_, schema_);
  position_ = header.offset;
  line_ = header.line;
  separator_ = header.separator;
  row_.emplace(separator_);
  if (!read_row() || !is_header()) {
    fail("the header is cut short");
  }
  adopt_header();
}

bool CsvReader::next() {
  while (read_row()) {
    if (is_filler()) {
      continue;
    }
    if (is_header()) {
      appendable_ = false;
      adopt_header();
    } else if (is_cut_short()) {
      torn_ = place_;
    } else {
      check_width();
      return true;
    }
  }
  return false;
}

void CsvReader::fail(const std::string& cause) const { throw FileError(file_, place_.line, cause); }

void CsvReader::fail(std::size_t column, std::string_view complaint) const {
  constexpr std::size_t shown = 60;
  const std::string_view text = field(column);
  fail(fmt::format("{} is \"{}{}\", {}", schema_.names[column], text.substr(0, shown),
                   text.size() > shown ? "..." : "", complaint));
}

/// Keeps what is unread, and reads on after it.
bool CsvReader::fill() {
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
std::string_view CsvReader::take_line() {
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

bool CsvReader::read_row() {
  row_->clear();
  place_ = {line_, buffer_offset_ + position_};
  for (std::string_view line = take_line(); !line.empty(); line = take_line()) {
    if (row_->between_rows() && line.starts_with(utf8_bom)) {  // As `cat` leaves one.
      line.remove_prefix(utf8_bom.size());
    }
    const State state = row_->feed(line);
    if (state == State::Row) {
      return true;
    }
    if (state != State::Unfinished) {
      fail(complaint_about(state));
    }
  }
  return !row_->between_rows() && end_last_row();
}

bool CsvReader::end_last_row() {
  terminated_ = false;
  const State state = row_->finish();
  if (state == State::OpenQuote && place_.line == line_) {
    torn_ = place_;
    return false;
  }
  if (state != State::Row && state != State::Unfinished) {
    fail(complaint_about(state));
  }
  return true;
}

/// An empty row, or the `sep=` line of a second file.
bool CsvReader::is_filler() const {
  const CsvSplitter& row = *row_;
  const std::string_view first = trimmed(row[0]);
  if (!first.empty() && !(first.size() <= 5 && first.starts_with("sep="))) {
    return false;
  }
  for (std::size_t field = 1; field < row.size(); ++field) {
    if (!trimmed(row[field]).empty()) {
      return false;
    }
  }
  return true;
}

bool CsvReader::is_header() const {
  const CsvSplitter& row = *row_;
  const std::string& marker = schema_.names.front();
  for (std::size_t field = 0; field < row.size(); ++field) {
    const std::string_view text = trimmed(row[field]);
    if (text.size() == marker.size() && equal_ignoring_case(text, marker)) {
      return schema_.matches(row) == schema_.required;
    }
  }
  return false;
}

/// A last line may lack its line end and still be whole.
bool CsvReader::is_cut_short() const {
  if (terminated_) {
    return false;
  }
  const std::string_view last = (*row_)[wanted_fields_ - 1];
  if (row_->size() != wanted_fields_) {
    return row_->size() < wanted_fields_;
  }
  // Only people and their tools leave fields empty.
  return last.empty() ? appendable_ || wanted_fields_ == schema_.required
                      : is_cut_from(last, no_value) || is_cut_from(last, "True") ||
                            is_cut_from(last, "False");
}

void CsvReader::adopt_header() {
  const CsvSplitter& row = *row_;
  places_ = schema_.places_in(row);
  header_fields_ = row.size();
  wanted_fields_ = 0;
  for (std::size_t column = 0; column < places_.size(); ++column) {
    if (!has(column)) {
      continue;
    }
    wanted_fields_ = std::max(wanted_fields_, places_[column] + 1);
    for (std::size_t field = 0; field < places_[column]; ++field) {
      if (equal_ignoring_case(trimmed(row[field]), schema_.names[column])) {
        fail("the header has two columns named " + schema_.names[column]);
      }
    }
  }
}

void CsvReader::check_width() const {
  const CsvSplitter& row = *row_;
  std::size_t filled = row.size();
  while (filled > header_fields_ && row[filled - 1].empty()) {
    --filled;
  }
  if (filled < wanted_fields_ || filled > header_fields_) {
    fail(fmt::format("the row has {} fields and the header has {}{}", filled, header_fields_,
                     filled > header_fields_ && separator_ == ','
                         ? " (decimal commas need semicolons or tabs between fields)"
                         : ""));
  }
}

}  // namespace gpubench::reporting
