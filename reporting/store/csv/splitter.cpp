#include "reporting/store/csv/splitter.hpp"

#include <csv.h>

#include <algorithm>

#include "reporting/store/csv/quantity.hpp"

namespace gpubench::reporting {

CsvSplitter::CsvSplitter(char separator)
    : parser_(std::make_unique<csv_parser>()), is_aligned_(separator == ' ') {
  // Leniency would let one stray quote swallow the rows after it.
  csv_init(parser_.get(), CSV_STRICT | CSV_STRICT_FINI | CSV_REPALL_NL);
  csv_set_delim(parser_.get(), static_cast<unsigned char>(separator));
}

CsvSplitter::~CsvSplitter() { csv_free(parser_.get()); }

void CsvSplitter::begin(CsvRow& row) {
  row.text.clear();
  row.ends.clear();
  row_ = &row;
  state_ = State::Unfinished;
}

CsvSplitter::State CsvSplitter::feed(std::string_view bytes) {
  std::string spaced;
  if (is_aligned_) {
    std::ranges::replace(spaced.assign(bytes), '\t', ' ');
    bytes = spaced;
  }
  if (csv_parse(parser_.get(), bytes.data(), bytes.size(),
                is_aligned_ ? on_aligned_field : on_field, on_row, this) < bytes.size()) {
    return State::BadQuote;
  }
  // The buffer of an unfinished field may also hold its closing quote.
  return parser_->entry_pos > max_field_bytes + 1 ? State::FieldTooLong : state_;
}

CsvSplitter::State CsvSplitter::finish() {
  return csv_fini(parser_.get(), is_aligned_ ? on_aligned_field : on_field, on_row, this) == 0
             ? state_
             : State::OpenQuote;
}

void CsvSplitter::on_field(void* bytes, std::size_t size, void* self) {
  auto& splitter = *static_cast<CsvSplitter*>(self);
  if (size > max_field_bytes) {
    splitter.state_ = State::FieldTooLong;
  } else if (splitter.row_->ends.size() == max_fields) {
    splitter.state_ = State::TooManyFields;
  } else {
    splitter.row_->text.append(static_cast<const char*>(bytes), size);
    splitter.row_->ends.push_back(splitter.row_->text.size());
  }
}

/// A unit belongs to the field before it, as in "CPU (ms)" and "4 ms"; so does the "#" of a comment
/// to the one after it.
void CsvSplitter::on_aligned_field(void* bytes, std::size_t size, void* self) {
  if (size == 0) {
    return;
  }
  CsvRow& row = *static_cast<CsvSplitter*>(self)->row_;
  const std::string_view field(static_cast<const char*>(bytes), size);
  if (row.size() > 0 && (row.text == "#" || field.front() == '(' || field.front() == '[' ||
                         (milliseconds_in(field) && quantity_in(row[row.size() - 1])))) {
    row.ends.pop_back();
    row.text += ' ';
  }
  on_field(bytes, size, self);
}

void CsvSplitter::on_row(int /*terminator*/, void* self) {
  auto& splitter = *static_cast<CsvSplitter*>(self);
  if (splitter.state_ == State::Unfinished) {
    splitter.state_ = State::Row;
  }
}

}  // namespace gpubench::reporting
