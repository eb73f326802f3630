#pragma once

// Gathers rows from several sources into one raw file, in which each measurement counts once.

#include <cstdint>
#include <filesystem>
#include <functional>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <tuple>
#include <vector>

#include "reporting/store/records/raw_file.hpp"

namespace gpubench::reporting {

/// How often each time occurs, as a raw file spells it. Another spelling gives the same.
class Times {
 public:
  Times() = default;
  explicit Times(const std::vector<double>& times_ms);

  void add(double time_ms);
  /// Removes one; false if there is none.
  bool take(double time_ms);
  [[nodiscard]] std::int64_t size() const { return size_; }
  [[nodiscard]] std::int64_t shared_with(const Times& other) const;
  /// The RunId of rows that have these times and came with none.
  [[nodiscard]] std::string made_up_id() const;

  bool operator==(const Times&) const = default;

 private:
  std::map<std::uint64_t, std::int64_t> counts_;  ///< By the hash of the text.
  std::int64_t size_ = 0;
};

class RowPool {
 public:
  /// Gets each row with its line.
  using Visit = std::function<void(const scaling::Sample&, std::size_t)>;

  struct Source {
    std::filesystem::path path;               ///< For messages.
    std::function<void(const Visit&)> visit;  ///< May be called twice.
    /// A machine whose rows all came from this source, now or in an earlier version of it.
    std::optional<std::string> own_machine;
  };

  explicit RowPool(scaling::Dataset dataset) : dataset_(dataset) {}

  /// Knows a file's rows from here on, but leaves them out of `csv`.
  void continue_after(const RawFile& file);
  /// Numbers the rows on, and gives a RunId to those with none. Returns how many were there
  /// already.
  std::int64_t add(const Source& source);

  /// The added rows, with no header.
  [[nodiscard]] const std::string& csv() const { return csv_; }

  /// The machines on which one run of the case has just these times.
  [[nodiscard]] std::set<std::string> machines_with(const scaling::CaseSamples& rows) const;
  /// How many of the case's times `machine` has.
  [[nodiscard]] std::int64_t shared_rows(const scaling::CaseSamples& rows,
                                         const std::string& machine) const;
  [[nodiscard]] std::int64_t rows_on(const std::string& machine) const;

 private:
  /// Task, variant, size and machine.
  using CaseId = std::tuple<std::string, std::string, std::int64_t, std::string>;

  struct PooledCase {
    std::int64_t last_run_number = 0;
    std::map<std::string, Times> runs;  ///< By RunId.
  };

  /// A source's rows of one case and one RunId.
  struct Arrival {
    Times times;
    std::optional<std::int64_t> case_runs;
    std::string run_id;  ///< In the pool.
    Times known;         ///< Those of that run that no row of the source has matched yet.
  };
  using Arrivals = std::map<std::string, Arrival>;  ///< By the source's RunId.

  static void match_runs(Arrivals& arrivals, const PooledCase& pooled, bool same_source);
  void append(scaling::Sample row, const std::filesystem::path& path, std::size_t line);

  scaling::Dataset dataset_;
  std::string csv_;
  std::uintmax_t earlier_bytes_ = 0;
  std::map<CaseId, PooledCase> cases_;
  std::map<std::string, std::int64_t> machine_rows_;
  DeviceRegister devices_;
};

}  // namespace gpubench::reporting
