#include "reporting/writers/markdown.hpp"

#include <fmt/format.h>

#include "reporting/text/words.hpp"

namespace gpubench::reporting {
namespace {

constexpr Room markdown_room{.rows = 30, .columns = 8};

bool is_word_character(char letter) {
  return (letter >= '0' && letter <= '9') || (letter >= 'A' && letter <= 'Z') ||
         (letter >= 'a' && letter <= 'z');
}

std::string markdown_text(std::string_view text) {
  const std::string safe = escaped(text, {{'\\', "\\\\"},
                                          {'|', "\\|"},
                                          {'*', "\\*"},
                                          {'`', "\\`"},
                                          {'[', "\\["},
                                          {']', "\\]"},
                                          {'~', "\\~"},
                                          {'#', "\\#"},
                                          {'$', "\\$"},
                                          {'&', "&amp;"},
                                          {'<', "&lt;"},
                                          {'>', "&gt;"}});
  // Within a word, as in Parallel_4, an underscore is plain text already.
  std::string result;
  for (std::size_t i = 0; i < safe.size(); ++i) {
    const bool within_word =
        i > 0 && is_word_character(safe[i - 1]) && is_word_character(safe[i + 1]);
    result += safe[i] == '_' && !within_word ? "\\_" : std::string(1, safe[i]);
  }
  return result;
}

/// A paragraph or a heading, or nothing for no text.
std::string markdown_line(std::string_view text, std::string_view before = "",
                          std::string_view after = "") {
  return text.empty() ? "" : fmt::format("{}{}{}\n\n", before, markdown_text(text), after);
}

std::string markdown_list(const std::vector<std::string>& lines) {
  std::string text;
  for (const std::string& line : lines) {
    text += fmt::format("- {}\n", markdown_text(line));
  }
  return text.empty() ? "" : text + '\n';
}

std::string markdown_table(const TableBlock& block) {
  const Table& table = block.table;
  std::string text = markdown_line(table.name(), "### ") + markdown_line(block.subtitle) + '|';
  for (const std::string& heading : table.columns()) {
    text += fmt::format(" {} |", markdown_text(heading));
  }
  text += "\n|";
  for (const bool numeric : numeric_columns(table)) {
    text += numeric ? " ---: |" : " --- |";
  }
  for (std::size_t row = 0; row < table.size(); ++row) {
    text += "\n|";
    for (std::size_t column = 0; column < table.columns().size(); ++column) {
      const Formatted cell = shown_cell(table, row, column);
      text += fmt::format(" {0}{1}{0} |", block.is_bold(cell.emphasis) ? "**" : "",
                          markdown_text(cell.text));
    }
  }
  return text + "\n\n" + markdown_line(block.footnote("Bold"));
}

std::string markdown_blocks(const std::vector<Block>& blocks) {
  std::string text;
  for (const Block& block : blocks) {
    if (const auto* table = std::get_if<TableBlock>(&block.content)) {
      text += markdown_table(table->fitted(markdown_room));
    } else if (const auto* verdict = std::get_if<VerdictBlock>(&block.content)) {
      text += markdown_line(verdict->title, "### ") + markdown_line(verdict->headline, "**", "**") +
              markdown_list(verdict->lines);
    } else {
      text += markdown_list(std::get<ListBlock>(block.content).lines);
    }
  }
  return text;
}

}  // namespace

std::string markdown(const Document& document) {
  std::string text = markdown_line(document.title, "# ") + markdown_line(document.subtitle) +
                     "## Answer\n\n" + markdown_blocks(document.answer);
  const std::vector<std::string> caveats = document.caveat_texts();
  text += caveats.empty() ? "" : "### Caveats\n\n" + markdown_list(caveats);
  for (const Section& section : document.sections_up_to(Detail::brief)) {
    text += markdown_line(section.title, "## ") + markdown_line(section.introduction) +
            markdown_blocks(section.blocks);
  }
  text.pop_back();
  return text;
}

}  // namespace gpubench::reporting
