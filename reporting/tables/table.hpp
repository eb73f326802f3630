#pragma once

#include <cmath>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <variant>
#include <vector>

namespace gpubench::reporting {

enum class Emphasis : std::uint8_t { none, best, bad };

/// A value as people read it, such as "1.25 ms". Only a document's tables hold these.
struct Formatted {
  std::string text;
  std::optional<double> value;  ///< What it sorts by, in a column of numbers.
  Emphasis emphasis = Emphasis::none;

  bool operator==(const Formatted&) const = default;
};

/// `std::monostate` is N/A. A `double` is always finite, and text is never empty.
using Cell = std::variant<std::monostate, std::string, std::int64_t, double, bool, Formatted>;

template <typename Value>
[[nodiscard]] Cell to_cell(const Value& value) {
  if constexpr (std::same_as<Value, Cell> || std::same_as<Value, bool> ||
                std::same_as<Value, Formatted>) {
    return value;
  } else if constexpr (std::integral<Value>) {
    return static_cast<std::int64_t>(value);
  } else if constexpr (std::floating_point<Value>) {
    return std::isfinite(value) ? Cell(static_cast<double>(value)) : Cell();
  } else if constexpr (std::convertible_to<Value, std::string_view>) {
    return std::string_view(value).empty() ? Cell() : Cell(std::string(value));
  } else {
    return value ? to_cell(*value) : Cell();
  }
}

/// As a CSV spells it ("N/A", "True", "0.193000"), but neither quoted nor escaped.
[[nodiscard]] std::string cell_text(const Cell& cell);

/// A column's name, and how to get its cell from a row: a pointer to a member, or a callable.
template <typename Row>
struct Column {
  template <typename Getter>
  Column(std::string column_name, const Getter& get)
      : name(std::move(column_name)),
        cell([get](const Row& row) { return to_cell(std::invoke(get, row)); }) {}

  std::string name;
  std::function<Cell(const Row&)> cell;
};

template <typename Row>
using Columns = std::vector<Column<Row>>;

/// Typed rows seen through their columns. Cells are made on demand, so a table costs no memory.
class Table {
 public:
  /// A view: `rows` must outlive the table.
  template <typename Row>
  Table(std::string name, const std::vector<Row>& rows, Columns<Row> columns)
      : name_(std::move(name)), size_(rows.size()) {
    for (const Column<Row>& column : columns) {
      columns_.push_back(column.name);
    }
    cell_ = [&rows, getters = std::move(columns)](std::size_t row, std::size_t column) {
      return getters[column].cell(rows[row]);
    };
  }

  /// Keeps `rows` itself.
  template <typename Row>
  Table(std::string name, std::vector<Row>&& rows, Columns<Row> columns)
      : Table(std::move(name), std::make_shared<std::vector<Row>>(std::move(rows)),
              std::move(columns)) {}

  /// Its title in a document, or its file's name without ".csv".
  [[nodiscard]] const std::string& name() const { return name_; }
  [[nodiscard]] const std::vector<std::string>& columns() const { return columns_; }
  [[nodiscard]] std::size_t size() const { return size_; }
  [[nodiscard]] bool empty() const { return size_ == 0; }
  [[nodiscard]] Cell cell(std::size_t row, std::size_t column) const { return cell_(row, column); }

 private:
  template <typename Row>
  Table(std::string name, const std::shared_ptr<std::vector<Row>>& rows, Columns<Row> columns)
      : Table(std::move(name), std::as_const(*rows), std::move(columns)) {
    owned_rows_ = rows;
  }

  std::string name_;
  std::vector<std::string> columns_;
  std::size_t size_;
  std::function<Cell(std::size_t, std::size_t)> cell_;
  std::shared_ptr<const void> owned_rows_;
};

}  // namespace gpubench::reporting
