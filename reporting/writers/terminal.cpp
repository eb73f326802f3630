#include "reporting/writers/terminal.hpp"

#include <algorithm>
#include <array>

#include "reporting/document/document.hpp"
#include "reporting/writers/terminal_style.hpp"

namespace gpubench::reporting {
namespace {

/// Of 24, which leaves room for the next command and a prompt.
constexpr std::ptrdiff_t lines_for_answer = 20;

/// In the order of `Tone`.
constexpr std::array headline_styles{TextStyle::bold,  TextStyle::bold,   TextStyle::bold,
                                     TextStyle::green, TextStyle::yellow, TextStyle::red};

std::string lines_text(const std::vector<std::string>& lines, std::string_view lead,
                       const Terminal& terminal) {
  std::string text;
  for (const std::string& line : lines) {
    text += paragraph(line, terminal, TextStyle::plain, lead);
  }
  return text;
}

/// After a blank line, except for a list, which goes on from the table before it.
std::string block_text(const Block& block, const Terminal& terminal) {
  if (const auto* table = std::get_if<TableBlock>(&block.content)) {
    return '\n' + terminal_text(*table, terminal);
  }
  if (const auto* list = std::get_if<ListBlock>(&block.content)) {
    return lines_text(list->lines, "- ", terminal);
  }
  const auto& verdict = std::get<VerdictBlock>(block.content);
  const bool titled = !verdict.title.empty();
  return '\n' + paragraph(titled ? "Verdict: " + verdict.title : "", terminal, TextStyle::bold) +
         paragraph(verdict.headline, terminal,
                   headline_styles[static_cast<std::size_t>(verdict.tone)], titled ? "  " : "") +
         lines_text(verdict.lines, "  - ", terminal);
}

/// Where the advice would push the answer off the screen, it goes above the answer.
std::string last_screen(const Document& document, const Terminal& terminal) {
  std::vector<Block> blocks = document.answer;
  std::ranges::stable_sort(blocks, std::greater(), &Block::study);
  std::string answer;
  std::string main_answer;
  for (const Block& block : blocks) {
    (block.study == blocks.back().study ? main_answer : answer) += block_text(block, terminal);
  }
  std::string whole;
  std::string facts;
  std::string advice;
  for (const WordedCaveat& caveat : document.caveats) {
    whole += paragraph(caveat.text(), terminal, TextStyle::yellow, "! ");
    facts += paragraph(caveat.fact, terminal, TextStyle::yellow, "! ");
    advice +=
        paragraph(caveat.advice.empty() ? "" : caveat.text(), terminal, TextStyle::plain, "- ");
  }
  if (advice.empty() || std::ranges::count(main_answer + whole, '\n') <= lines_for_answer) {
    return answer + main_answer + whole;
  }
  return '\n' + paragraph("What to do about the caveats below", terminal, TextStyle::bold) +
         advice + answer + main_answer + facts;
}

}  // namespace

std::string answer_text(const Document& document) {
  std::string text;
  for (const Block& block : document.answer) {
    text += block_text(block, {});
  }
  for (const WordedCaveat& caveat : document.caveats) {
    text += paragraph(caveat.text(), {}, TextStyle::plain, "! ");
  }
  return text.erase(0, text.find_first_not_of('\n'));
}

std::string terminal_text(const Document& document, const Terminal& terminal) {
  std::vector<Section> sections = document.sections_up_to(Detail::brief);
  std::ranges::reverse(sections);
  std::string text;
  for (const Section& section : sections) {
    for (const Block& block : section.blocks) {
      text += block_text(block, terminal);
    }
  }
  text += last_screen(document, terminal);
  return text.erase(0, text.find_first_not_of('\n'));
}

}  // namespace gpubench::reporting
