#pragma once

// All that people are shown of some results. reporting/content builds it, and each writer in
// reporting/writers lays it out and makes its text safe.

#include <cstdint>
#include <set>
#include <string>
#include <utility>
#include <variant>
#include <vector>

#include "reporting/document/figure.hpp"
#include "reporting/document/table_block.hpp"
#include "scaling/caveats.hpp"

namespace gpubench::reporting {

/// The winner, for a task; passed, undecided or failed, for a comparison of old and new.
enum class Tone : std::uint8_t { neutral, cpu, gpu, passed, undecided, failed };

struct VerdictBlock {
  std::string title;  ///< May be empty.
  std::string headline;
  Tone tone = Tone::neutral;
  std::vector<std::string> lines;
};

struct ListBlock {
  std::vector<std::string> lines;
};

struct FactsBlock {
  std::string title;
  std::vector<std::pair<std::string, std::string>> values;
};

/// How much room a writer must have to show a block.
enum class Detail : std::uint8_t {
  brief,     ///< Every writer shows it.
  full,      ///< The report and LaTeX do. Every figure is at this level.
  appendix,  ///< Only the report does, with tables folded. Facts are at this level.
};

struct Block {
  std::variant<VerdictBlock, TableBlock, Figure, ListBlock, FactsBlock> content;
  Detail detail = Detail::brief;
  scaling::Study study = scaling::Study::Strong;
};

struct Section {
  std::string title;
  std::string introduction;
  std::vector<Block> blocks;
};

struct WordedCaveat {
  scaling::ScopedCaveat found;
  std::string fact;    ///< It names the tasks that it is about, unless that is all of them.
  std::string advice;  ///< May be empty.

  [[nodiscard]] std::string text() const { return advice.empty() ? fact : fact + ' ' + advice; }
};

/// Its tables may be views of the results and the analysis, which must outlive it.
struct Document {
  std::string name;  ///< For a file: "verdict", "comparison".
  std::string title;
  std::string subtitle;
  std::vector<Block> answer;          ///< The main study's comes first.
  std::vector<WordedCaveat> caveats;  ///< Every writer shows them all, right after the answer.
  std::vector<Section> sections;      ///< None is empty.

  [[nodiscard]] std::vector<std::string> caveat_texts() const;
  /// The sections, with only their blocks of up to that detail.
  [[nodiscard]] std::vector<Section> sections_up_to(Detail most) const;
  /// Only what is about one of those studies.
  [[nodiscard]] Document about(const std::set<scaling::Study>& studies) const;
};

}  // namespace gpubench::reporting
