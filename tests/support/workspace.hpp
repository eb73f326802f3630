#pragma once

#include <gmock/gmock.h>

#include <filesystem>
#include <map>
#include <set>
#include <string>
#include <vector>

// What the tests of files and of the whole program share. They read its files as any other program
// would.
namespace gpubench::test {

using testing::Contains;
using testing::Each;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Not;
using testing::StartsWith;
using testing::UnorderedElementsAre;

struct Outcome {
  int status = 0;
  std::string out;
  std::string err;
};

using Row = std::map<std::string, std::string>;

[[nodiscard]] std::string read_file(const std::filesystem::path& file);
void write_file(const std::filesystem::path& file, const std::string& contents);
/// Strict RFC 4180 with LF; throws on anything else. Only rows that have all of `where`'s values.
[[nodiscard]] std::vector<Row> read_rows(const std::filesystem::path& file, const Row& where = {});
[[nodiscard]] std::set<std::string> distinct(const std::filesystem::path& file,
                                             const std::string& column, const Row& where = {});
/// Every file under `folder`, with its contents.
[[nodiscard]] std::map<std::string, std::string> snapshot(const std::filesystem::path& folder);

[[nodiscard]] std::filesystem::path source_path(const std::string& relative);
/// Expects every row of a raw file to be valid, with the checksum that was computed elsewhere.
void expect_known_checksums(const std::filesystem::path& file);
/// Expects status 2 and a single line that has `words`.
void expect_refusal(const Outcome& outcome, const std::string& words);

inline const std::filesystem::path raw_file = "results/raw_results.csv";
inline const std::filesystem::path skips_file = "results/skipped.csv";
inline const std::filesystem::path jobs_file = "results/batch_raw_results.csv";
inline const std::string once = " --runs 1 --warmup 0";

/// A new folder, removed with all in it.
class Scratch {
 public:
  Scratch();
  Scratch(const Scratch&) = delete;
  Scratch& operator=(const Scratch&) = delete;
  ~Scratch();

  [[nodiscard]] const std::filesystem::path& path() const { return path_; }
  [[nodiscard]] std::filesystem::path operator/(const std::filesystem::path& name) const {
    return path_ / name;
  }

 private:
  std::filesystem::path path_;
};

/// Runs each test in an empty folder of its own.
class Workspace : public testing::Test {
 public:
  Workspace();
  ~Workspace() override;

 private:
  std::filesystem::path previous_;
  Scratch folder_;
};

}  // namespace gpubench::test

/// Expects an exit status, and shows the program's messages if it differs.
#define EXPECT_STATUS(outcome, expected) \
  EXPECT_THAT(outcome, testing::Field("status", &gpubench::test::Outcome::status, expected))

namespace gpubench::test {

inline void PrintTo(const Outcome& outcome, std::ostream* stream) {
  *stream << "status " << outcome.status << '\n' << outcome.out << outcome.err;
}

}  // namespace gpubench::test
