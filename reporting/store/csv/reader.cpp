#include "reporting/store/csv/reader.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>

#include "reporting/store/file_error.hpp"
#include "reporting/text/text.hpp"

namespace gpubench::reporting {
namespace {

bool is_cut_from(std::string_view field, std::string_view word) {
  return field.size() < word.size() && equal_ignoring_case(field, word.substr(0, field.size()));
}

}  // namespace

CsvReader::CsvReader(std::filesystem::path file, Schema schema)
    : schema_(std::move(schema)),
      rows_(std::move(file), schema_),
      row_(rows_.next()),
      appendable_(rows_.has_plain_header()) {
  if (row_ == nullptr || !is_header()) {
    throw FileError(rows_.file(), "the header is cut short");
  }
  adopt_header();
}

CsvReader::CsvReader(std::filesystem::path file)
    : rows_(std::move(file), schema_), row_(rows_.next()), appendable_(false), by_place_(true) {
  if (row_ == nullptr) {
    throw FileError(rows_.file(), "the header is cut short");
  }
  schema_.names.resize(rows_.lacks_first_heading() ? 1 : 0);
  for (std::size_t field = 0; field < row_->size(); ++field) {
    schema_.names.emplace_back(trimmed((*row_)[field]));
  }
  header_fields_ = schema_.names.size();
  places_.resize(header_fields_);
  std::iota(places_.begin(), places_.end(), 0);
  // Nothing else would show which of such a row's cells is missing.
  wanted_fields_ = separator() == ' ' || rows_.lacks_first_heading() ? header_fields_ : 0;
  for (const std::string& title : rows_.titles()) {
    add_remark(title);
  }
}

void CsvReader::add_remark(std::string_view text) {
  constexpr std::size_t most_remarks = 5;
  text = trimmed(text.substr(0, text.find_last_not_of(",;\t") + 1));
  if (remarks_.size() < most_remarks &&
      text.find_first_not_of("#-=+:| ") != std::string_view::npos && !text.starts_with("sep=")) {
    remarks_.emplace_back(text);
  }
}

std::vector<std::string> CsvReader::other_headings() const {
  std::vector<std::string> headings;
  for (std::size_t field = 0; field < row_->size(); ++field) {
    if (std::ranges::count(places_, field) == 0 && !trimmed((*row_)[field]).empty()) {
      headings.emplace_back(trimmed((*row_)[field]));
    }
  }
  return headings;
}

bool CsvReader::next() {
  for (row_ = rows_.next(); row_ != nullptr; row_ = rows_.next()) {
    if (is_filler()) {
      continue;
    }
    if (by_place_ && repeats_header()) {
      repeated_header_line_ = repeated_header_line_.value_or(place().line);
    } else if (by_place_ && is_remark()) {
      add_remark(row_->text);
    } else if (!by_place_ && is_header()) {
      appendable_ = false;
      adopt_header();
    } else if (!by_place_ && is_cut_short()) {
      torn_ = place();
    } else {
      check_width();
      return true;
    }
  }
  return false;
}

void CsvReader::fail(const std::string& cause) const {
  throw FileError(rows_.file(), place().line, cause);
}

void CsvReader::fail(std::size_t column, std::string_view complaint) const {
  constexpr std::size_t shown = 60;
  const std::string_view text = field(column);
  fail(fmt::format("{} is \"{}{}\", {}", schema_.names[column], text.substr(0, shown),
                   text.size() > shown ? "..." : "", complaint));
}

/// An empty row, or the `sep=` line of a second file.
bool CsvReader::is_filler() const {
  const CsvRow& row = *row_;
  const std::string_view first = trimmed(row[0]);
  if (!first.empty() && (first.size() > 5 || !first.starts_with("sep="))) {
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
  const CsvRow& row = *row_;
  const std::string& marker = schema_.names.front();
  for (std::size_t field = 0; field < row.size(); ++field) {
    const std::string_view text = trimmed(row[field]);
    if (text.size() == marker.size() && equal_ignoring_case(text, marker)) {
      return schema_.matches(row) == schema_.required;
    }
  }
  return false;
}

bool CsvReader::repeats_header() const {
  return std::ranges::all_of(places_, [this](std::size_t field) {
    return trimmed((*row_)[field]) == schema_.names[field];
  });
}

/// A comment, a rule, or the text around a Markdown table.
bool CsvReader::is_remark() const {
  const CsvRow& row = *row_;
  return (row[0].starts_with('#') && row[0] != "#N/A") || is_rule(row.text) ||
         (separator() == '|' && row.size() == 1);
}

/// A last line may lack its line end and still be whole.
bool CsvReader::is_cut_short() const {
  if (row_->terminated) {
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
  const CsvRow& row = *row_;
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
  const CsvRow& row = *row_;
  std::size_t filled = row.size();
  while (filled > header_fields_ && row[filled - 1].empty()) {
    --filled;
  }
  if (separator() == ' ' && filled != header_fields_) {
    fail(
        fmt::format("the row has {} fields and the header has {}; between spaces, put a heading "
                    "of several words in quotes, and write - for an empty cell",
                    filled, header_fields_));
  }
  if (filled < wanted_fields_ || filled > header_fields_) {
    fail(fmt::format("the row has {} fields and the header has {}{}", filled, header_fields_,
                     filled > header_fields_ && separator() == ','
                         ? " (decimal commas need semicolons or tabs between fields)"
                         : ""));
  }
}

}  // namespace gpubench::reporting
