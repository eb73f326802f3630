#pragma once

// Text for a terminal, in whole lines. No control code gets through from users' text.

#include <cstddef>
#include <string>

#include "reporting/tables/table.hpp"

namespace gpubench::reporting {

struct Document;
struct TableBlock;

struct Terminal {
  bool colour = false;
  std::size_t width = 80;
};

/// A terminal is read from the bottom, so the answer and its caveats come last.
[[nodiscard]] std::string terminal_text(const Document& document, const Terminal& terminal);

/// Only the answer and its caveats.
[[nodiscard]] std::string answer_text(const Document& document);

/// Long text wraps, and columns that still do not fit go on in a block below.
[[nodiscard]] std::string terminal_text(const TableBlock& block, const Terminal& terminal);
[[nodiscard]] std::string table_text(const Table& table, const Terminal& terminal);

}  // namespace gpubench::reporting
