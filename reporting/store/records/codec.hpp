#pragma once

// Records to CSV and back, by the declarations of fields.hpp.

#include <string>
#include <vector>

#include "reporting/store/csv/values.hpp"
#include "reporting/store/csv/writer.hpp"
#include "reporting/store/records/fields.hpp"

namespace gpubench::reporting {

/// Such as "fp32", "float64" and "half".
[[nodiscard]] std::optional<scaling::Precision> precision_named(std::string_view name);

/// Fills a record's members from a reader's present row, a column for each call.
class FieldReader {
 public:
  FieldReader(const CsvReader& reader, const Schema& schema);

  void start_row();

  template <typename... Member>
  void operator()(const char* /*name*/, Member&&... member) {
    read(member...);
    ++column_;
  }

 private:
  /// The last name of a column, as the file has it and as it should be spelled.
  struct Name {
    std::string saved;
    std::string known;
    bool exact = false;
  };

  static void read() {}  ///< A column that the caller reads.
  void read(std::string& text) const { values_.text(column_, text); }
  void read(std::optional<std::int64_t>& integer) const { integer = values_.integer(column_); }
  void read(std::optional<double>& number) { number = values_.number(column_); }
  void read(std::optional<double>& number, AsChecksum /*kind*/) { read(number); }
  void read(std::int64_t& integer) const;
  void read(std::int64_t& integer, AsPositive /*kind*/) const;
  void read(std::optional<std::int64_t>& integer, AsNumberIfAny /*kind*/) const;
  void read(double& number);
  void read(double& number, AsPositive /*kind*/);
  void read(bool& flag) const;
  void read(std::optional<bool>& flag) const { flag = values_.flag(column_); }
  void read(bool& flag, AsTrueIfAbsent /*kind*/) const;
  void read(std::optional<double>& number, AsAmount /*kind*/);
  void read(std::optional<int>& count) const;
  void read(scaling::DeviceType& type) const;
  void read(std::optional<scaling::DeviceType>& type) const;
  void read(std::optional<scaling::Effort>& effort) const;
  void read(std::optional<scaling::Precision>& precision) const;
  void read(std::optional<scaling::SkipKind>& kind) const;
  void read(std::string& task, AsTask /*kind*/);
  void read(std::string& variant, AsVariant /*kind*/);
  void read(std::string& machine, AsMachine /*kind*/) const;
  bool read_new_name(Name& name) const;

  const CsvReader& reader_;
  CsvValues values_;
  std::size_t column_ = 0;
  Name task_;
  Name variant_;
  std::optional<std::size_t> family_column_;
  bool exact_names_ = false;  ///< A row that states its family is not respelled.
};

/// The cell of one member.
template <typename Value, typename... Kind>
[[nodiscard]] Cell field_cell(const Value& value, Kind... /*kind*/) {
  if constexpr (requires { scaling::name_of(value); }) {
    return to_cell(scaling::name_of(value));
  } else if constexpr (requires { scaling::name_of(*value); }) {
    return value ? field_cell(*value) : Cell();
  } else {
    return to_cell(value);
  }
}

/// Adds a record's members to a line, each with a comma after it.
struct FieldWriter {
  std::string& csv;

  template <typename... Member>
  void operator()(const char* /*name*/, const Member&... member) const {
    append_field(csv, field_cell(member...));
    csv += ',';
  }
  void operator()(const char* name, const std::optional<double>& checksum, AsChecksum kind) const;
  void operator()(const char* name, const std::optional<double>& amount, AsAmount kind) const;
};

template <typename Fields>
[[nodiscard]] Schema schema_of(Fields fields) {
  Schema schema{.required = Fields::required};
  const typename Fields::Record unfilled;
  fields(unfilled, [&](const char* name, const auto&...) { schema.names.emplace_back(name); });
  return schema;
}

template <typename Fields>
[[nodiscard]] std::string header_of(Fields fields) {
  std::string csv;
  for (const std::string& name : schema_of(fields).names) {
    csv += name + ',';
  }
  csv.back() = '\n';
  return csv;
}

template <typename Fields>
void append_row(std::string& csv, Fields fields, const typename Fields::Record& record) {
  fields(record, FieldWriter{csv});
  csv.back() = '\n';
}

/// With no header.
template <typename Fields>
[[nodiscard]] std::string rows_of(Fields fields,
                                  const std::vector<typename Fields::Record>& records) {
  std::string csv;
  for (const auto& record : records) {
    append_row(csv, fields, record);
  }
  return csv;
}

/// Streams a file's records through one that is reused.
template <typename Fields>
class RecordReader {
 public:
  explicit RecordReader(const std::filesystem::path& file, Fields fields = {})
      : fields_(fields), csv_(file, schema_of(fields)), members_(csv_, schema_of(fields)) {}

  /// Null at the end.
  [[nodiscard]] const typename Fields::Record* next() {
    if (!csv_.next()) {
      return nullptr;
    }
    members_.start_row();
    fields_(record_, members_);
    if constexpr (requires { Fields::complete(record_); }) {
      Fields::complete(record_);
    }
    return &record_;
  }

  [[nodiscard]] const CsvReader& csv() const { return csv_; }

 private:
  Fields fields_;
  CsvReader csv_;
  FieldReader members_;
  typename Fields::Record record_;
};

}  // namespace gpubench::reporting
