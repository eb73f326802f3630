#pragma once

// How rows are known: by the run that measured them, or else by the contents of their file.

#include <cstdint>
#include <deque>
#include <map>
#include <set>
#include <string>
#include <tuple>

#include "reporting/store/intake/source.hpp"

namespace gpubench::reporting {

/// The rows of one machine that one run, or one file of someone's timings, has in a raw file.
struct RowGroup {
  struct Case {
    scaling::CaseSamples rows;
    std::size_t line = 0;  ///< Of its first row.
  };

  scaling::Dataset dataset;
  std::filesystem::path file;
  // These three are what its rows are stored with.
  std::string machine;
  std::string run_id;
  std::string source_file;
  bool has_record = false;  ///< Whether run.json describes its run.
  bool is_known_by_contents = false;
  bool is_from_source_file = false;  ///< Otherwise it comes from a folder that stored it.
  // Hashes of someone's timings, in any order and spelling, and whatever their machine and run.
  std::uint64_t times = 0;        ///< Of the sizes and times: other flags leave it as it is.
  std::uint64_t contents = 0;     ///< Of the cases and their times: a copy has the same.
  std::uint64_t all_columns = 0;  ///< An edit of any cell changes it.
  std::map<scaling::CaseKey, Case> cases;

  [[nodiscard]] bool names_no_machine() const {
    return machine == scaling::unknown_machine && !has_record;
  }
};

/// A source, with its rows counted into groups. Rows that cannot be one case are a FileError.
class RowGroups {
 public:
  explicit RowGroups(Source given);

  /// The group of one of the source's rows.
  [[nodiscard]] const RowGroup& of(scaling::Dataset dataset, const scaling::Sample& row) const;

  Source source;
  std::deque<RowGroup> groups;

 private:
  /// Dataset, machine, run and source file, as a row states them.
  template <typename Text>
  using Key = std::tuple<scaling::Dataset, Text, Text, Text>;
  /// Clang 14 cannot compare the two kinds of key with `std::less<>`.
  struct KeyOrder : std::less<Key<std::string_view>> {
    using is_transparent = void;  // NOLINT(readability-identifier-naming): the library's name.
  };

  [[nodiscard]] bool is_known_by_contents(const scaling::Sample& row) const;
  [[nodiscard]] Key<std::string_view> key_of(scaling::Dataset dataset,
                                             const scaling::Sample& row) const;
  void add(scaling::Dataset dataset, const scaling::Sample& row, std::size_t line);

  std::set<std::string> recorded_runs_;
  std::map<Key<std::string>, std::size_t, KeyOrder> places_;
  std::map<scaling::Dataset, DeviceRegister> devices_;
};

}  // namespace gpubench::reporting
