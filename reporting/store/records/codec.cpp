#include "reporting/store/records/codec.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <limits>

#include "reporting/store/records/known_names.hpp"
#include "reporting/store/records/known_tasks.hpp"
#include "reporting/text/text.hpp"

namespace gpubench::reporting {
namespace {

using scaling::DeviceType;

template <typename Enum>
std::optional<Enum> named(std::string_view name, std::initializer_list<Enum> values) {
  for (const Enum value : values) {
    if (equal_ignoring_case(name, scaling::name_of(value))) {
      return value;
    }
  }
  return std::nullopt;
}

}  // namespace

std::optional<scaling::Precision> precision_named(std::string_view name) {
  using enum scaling::Precision;
  if (const auto precision = named(name, {Fp32, Fp64, Tf32, Fp16, Bf16})) {
    return precision;
  }
  constexpr auto other_names =
      std::to_array<std::pair<std::string_view, scaling::Precision>>({{"float64", Fp64},
                                                                      {"f64", Fp64},
                                                                      {"double", Fp64},
                                                                      {"64", Fp64},
                                                                      {"float32", Fp32},
                                                                      {"f32", Fp32},
                                                                      {"float", Fp32},
                                                                      {"single", Fp32},
                                                                      {"32", Fp32},
                                                                      {"float16", Fp16},
                                                                      {"f16", Fp16},
                                                                      {"half", Fp16},
                                                                      {"bfloat16", Bf16}});
  for (const auto& [other, precision] : other_names) {
    if (equal_ignoring_case(name, other)) {
      return precision;
    }
  }
  return std::nullopt;
}

FieldReader::FieldReader(const CsvReader& reader, const Schema& schema)
    : reader_(reader), values_(reader) {
  if (const auto found = std::ranges::find(schema.names, "Family"); found != schema.names.end()) {
    family_column_ = static_cast<std::size_t>(found - schema.names.begin());
  }
}

void FieldReader::start_row() {
  column_ = 0;
  exact_names_ = family_column_ && !is_missing(trimmed(reader_.field(*family_column_)));
}

void FieldReader::read(std::int64_t& integer) const {
  integer = values_.integer(column_).value_or(-1);
  if (integer < 0) {
    reader_.fail(column_, "which is not a whole number of 0 or more");
  }
}

void FieldReader::read(std::int64_t& integer, AsPositive /*kind*/) const {
  integer = values_.integer(column_).value_or(0);
  if (integer <= 0) {
    reader_.fail(column_, "which is not a positive whole number");
  }
}

void FieldReader::read(std::optional<std::int64_t>& integer, AsNumberIfAny /*kind*/) const {
  const auto value = number_in<std::int64_t>(trimmed(reader_.field(column_)));
  integer = value > 0 ? value : std::nullopt;
}

void FieldReader::read(double& number) {
  number = values_.number(column_).value_or(-1);
  if (number < 0) {
    reader_.fail(column_, "which is not a number of 0 or more");
  }
}

void FieldReader::read(double& number, AsPositive /*kind*/) {
  number = values_.number(column_).value_or(0);
  if (number <= 0) {
    reader_.fail(column_, "which is not a positive finite number");
  }
}

void FieldReader::read(bool& flag) const {
  const std::optional<bool> value = values_.flag(column_);
  if (!value) {
    reader_.fail(column_, "which is neither True nor False");
  }
  flag = *value;
}

void FieldReader::read(bool& flag, AsTrueIfAbsent /*kind*/) const {
  flag = values_.flag(column_).value_or(true);
}

void FieldReader::read(std::optional<double>& number, AsAmount /*kind*/) {
  read(number);
  if (number && *number < 0) {
    reader_.fail(column_, "which is not a number of 0 or more");
  }
}

/// People write 0 where a count does not apply.
void FieldReader::read(std::optional<int>& count) const {
  const std::int64_t value = values_.integer(column_).value_or(0);
  if (value < 0 || value > std::numeric_limits<int>::max()) {
    reader_.fail(column_, "which is not a count");
  }
  count = value == 0 ? std::nullopt : std::optional(static_cast<int>(value));
}

void FieldReader::read(DeviceType& type) const {
  std::optional<DeviceType> stated;
  read(stated);
  type = stated.value_or(DeviceType::Cpu);
}

void FieldReader::read(std::optional<DeviceType>& type) const {
  const std::string_view field = trimmed(reader_.field(column_));
  type = named(field, {DeviceType::Cpu, DeviceType::Gpu});
  if (!type && !is_missing(field)) {
    reader_.fail(column_, "which is neither cpu nor gpu");
  }
}

void FieldReader::read(std::optional<scaling::Effort>& effort) const {
  using enum scaling::Effort;
  const std::string_view field = trimmed(reader_.field(column_));
  effort = named(field, {Tuned, Library, Textbook, Unknown});
  if (!effort && !is_missing(field)) {
    reader_.fail(column_, "which is none of textbook, tuned, library and unknown");
  }
}

void FieldReader::read(std::optional<scaling::Precision>& precision) const {
  const std::string_view field = trimmed(reader_.field(column_));
  precision = is_missing(field) ? std::nullopt : precision_named(field);
  if (!precision && !is_missing(field)) {
    reader_.fail(column_, "which is none of fp64, fp32, tf32, fp16, bf16 and N/A");
  }
}

/// A kind that a later version adds reads as none.
void FieldReader::read(std::optional<scaling::SkipKind>& kind) const {
  using enum scaling::SkipKind;
  kind = named(trimmed(reader_.field(column_)),
               {Failed, Behind, TooSlow, Memory, ThreadLimit, Unavailable, NoTime});
}

bool FieldReader::read_new_name(Name& name) const {
  if (!name.saved.empty() && name.saved == reader_.field(column_) && name.exact == exact_names_) {
    return false;
  }
  name.saved = reader_.field(column_);
  name.exact = exact_names_;
  values_.text(column_, name.known);
  name.known = std::string(trimmed(name.known));
  if (name.known.empty()) {
    reader_.fail(column_, "but every row needs one");
  }
  return true;
}

void FieldReader::read(std::string& task, AsTask /*kind*/) {
  if (read_new_name(task_)) {
    if (!exact_names_) {
      respell_task(task_.known);
    }
    task = task_.known;
  }
}

void FieldReader::read(std::string& variant, AsVariant /*kind*/) {
  if (read_new_name(variant_)) {
    if (!exact_names_) {
      respell_variant(variant_.known);
    }
    variant = variant_.known;
  }
}

void FieldReader::read(std::string& machine, AsMachine /*kind*/) const {
  values_.text(column_, machine);
  if (machine.empty()) {
    machine = scaling::unknown_machine;
  }
}

void FieldWriter::operator()(const char* /*name*/, const std::optional<double>& amount,
                             AsAmount /*kind*/) const {
  csv += amount && std::isfinite(*amount) ? fmt::format("{}", *amount) : std::string(no_value);
  csv += ',';
}

void FieldWriter::operator()(const char* /*name*/, const std::optional<double>& checksum,
                             AsChecksum /*kind*/) const {
  csv += checksum && std::isfinite(*checksum) ? fmt::format("{:.12g}", *checksum)
                                              : std::string(no_value);
  csv += ',';
}

}  // namespace gpubench::reporting
