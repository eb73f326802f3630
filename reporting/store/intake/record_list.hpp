#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <utility>
#include <vector>

#include "reporting/store/records/codec.hpp"

namespace gpubench::reporting {

/// Jobs, limits or skips from several sources. A record that an earlier source brought counts
/// once, but a source may bring a record more often than those did.
template <typename Fields>
class RecordList {
 public:
  using Record = typename Fields::Record;

  /// Returns how many were there already.
  std::int64_t add(const std::vector<Record>& records) {
    std::map<std::string, std::int64_t> brought;
    std::int64_t repeats = 0;
    for (const Record& record : records) {
      std::string line;
      append_row(line, Fields{}, record);
      if (std::int64_t& kept = kept_[line]; ++brought[line] > kept) {
        ++kept;
        records_.push_back(record);
      } else {
        ++repeats;
      }
    }
    return repeats;
  }

  void erase_if(const auto& is_unwanted) {
    std::vector<Record> wanted = std::exchange(records_, {});
    std::erase_if(wanted, is_unwanted);
    kept_.clear();
    add(wanted);
  }

  [[nodiscard]] const std::vector<Record>& records() const { return records_; }

 private:
  std::vector<Record> records_;
  std::map<std::string, std::int64_t> kept_;
};

}  // namespace gpubench::reporting
