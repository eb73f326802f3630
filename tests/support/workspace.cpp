#include "tests/support/workspace.hpp"

#include <algorithm>
#include <cstdlib>
#include <fstream>
#include <sstream>
#include <stdexcept>

namespace gpubench::test {
namespace {

namespace fs = std::filesystem;

/// Takes one field from the front of `text`, and leaves its terminator.
std::string take_field(std::string_view& text) {
  std::string field;
  if (!text.starts_with('"')) {
    field = text.substr(0, text.find_first_of(",\n\r\""));
    text.remove_prefix(field.size());
    return field;
  }
  while (text.starts_with('"')) {
    const std::size_t close = text.find('"', 1);
    if (close == std::string_view::npos) {
      throw std::runtime_error("a quote is never closed");
    }
    field += text.substr(1, close);
    text.remove_prefix(close + 1);
  }
  field.pop_back();
  return field;
}

std::vector<std::string> take_line(std::string_view& text) {
  std::vector<std::string> fields;
  for (char end = ','; end == ','; text.remove_prefix(1)) {
    fields.push_back(take_field(text));
    end = text.empty() ? '\0' : text.front();
    if (end != ',' && end != '\n') {
      throw std::runtime_error("not strict CSV after " + fields.back());
    }
  }
  return fields;
}

}  // namespace

std::string read_file(const fs::path& file) {
  const std::ifstream stream(file);
  if (!stream) {
    throw std::runtime_error("cannot read " + file.string());
  }
  std::ostringstream contents;
  contents << stream.rdbuf();
  return contents.str();
}

void write_file(const fs::path& file, const std::string& contents) {
  fs::create_directories(fs::absolute(file).parent_path());
  std::ofstream(file) << contents;
}

std::vector<Row> read_rows(const fs::path& file, const Row& where) {
  const std::string contents = read_file(file);
  std::string_view text = contents;
  const std::vector<std::string> header = take_line(text);
  std::vector<Row> rows;
  while (!text.empty()) {
    const std::vector<std::string> fields = take_line(text);
    if (fields.size() != header.size()) {
      throw std::runtime_error("a ragged row in " + file.string());
    }
    Row row;
    for (std::size_t i = 0; i < header.size(); ++i) {
      row[header[i]] = fields[i];
    }
    if (std::ranges::all_of(where,
                            [&](const auto& cell) { return row.at(cell.first) == cell.second; })) {
      rows.push_back(row);
    }
  }
  return rows;
}

std::set<std::string> distinct(const fs::path& file, const std::string& column, const Row& where) {
  std::set<std::string> values;
  for (const Row& row : read_rows(file, where)) {
    values.insert(row.at(column));
  }
  return values;
}

std::map<std::string, std::string> snapshot(const fs::path& folder) {
  std::map<std::string, std::string> files;
  for (const fs::directory_entry& entry : fs::recursive_directory_iterator(folder)) {
    files[entry.path().lexically_relative(folder)] = entry.is_directory() ? "" : read_file(entry);
  }
  return files;
}

fs::path source_path(const std::string& relative) {
  return fs::path(GPUBENCH_SOURCE_DIR) / relative;
}

void expect_known_checksums(const fs::path& file) {
  std::map<std::string, double> known;
  for (const Row& row : read_rows(source_path("tests/fixtures/checksums.csv"))) {
    known[row.at("TaskName") + " " + row.at("InputSize")] = std::stod(row.at("Checksum"));
  }
  const std::vector<Row> rows = read_rows(file);
  EXPECT_FALSE(rows.empty());
  for (const Row& row : rows) {
    const std::string problem = row.at("TaskName") + " " + row.at("InputSize");
    SCOPED_TRACE(problem + " " + row.at("Variant"));
    EXPECT_EQ(row.at("IsValid"), "True");
    const double tolerance = row.at("TaskName") == "GameOfLife" ? 0 : 1e-5;
    EXPECT_NEAR(std::stod(row.at("Checksum")), known.at(problem), tolerance * known.at(problem));
  }
}

void expect_refusal(const Outcome& outcome, const std::string& words) {
  EXPECT_STATUS(outcome, 2);
  EXPECT_THAT(outcome.err, HasSubstr(words));
  EXPECT_EQ(std::ranges::count(outcome.err, '\n'), 1) << outcome.err;
  EXPECT_EQ(outcome.out, "");
}

Scratch::Scratch() {
  std::string name = fs::temp_directory_path() / "gpubench-test-XXXXXX";
  if (mkdtemp(name.data()) == nullptr) {
    throw std::runtime_error("cannot create " + name);
  }
  path_ = name;
}

Scratch::~Scratch() {
  std::error_code ignored;
  fs::remove_all(path_, ignored);
}

Workspace::Workspace() : previous_(fs::current_path()) { fs::current_path(folder_.path()); }

Workspace::~Workspace() { fs::current_path(previous_); }

}  // namespace gpubench::test
