#include <fmt/format.h>

#include "reporting/export/formats.hpp"
#include "reporting/prose/answer.hpp"
#include "reporting/prose/ceilings.hpp"
#include "reporting/prose/changes.hpp"
#include "reporting/prose/digests.hpp"
#include "reporting/prose/run_conditions.hpp"
#include "reporting/prose/verdict.hpp"
#include "reporting/prose/warnings.hpp"

namespace gpubench::reporting {
namespace {

constexpr DigestSize digest_room{.rows = 30, .columns = 8};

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

std::string bullets(const std::vector<std::string>& lines) {
  std::string text;
  for (const std::string& line : lines) {
    text += fmt::format("- {}\n", markdown_text(line));
  }
  return text.empty() ? "" : text + '\n';
}

std::string table(const Grid& grid) {
  std::string text = fmt::format("### {}\n\n|", markdown_text(grid.title));
  std::string rule = "|";
  for (const GridColumn& column : grid.columns) {
    text += fmt::format(" {} |", markdown_text(column.name));
    rule += column.align == Align::right ? " ---: |" : " --- |";
  }
  text += '\n' + rule + '\n';
  for (const std::vector<GridCell>& row : grid.rows) {
    text += '|';
    for (const GridCell& cell : row) {
      text += fmt::format(" {0}{1}{0} |", cell.emphasis == Emphasis::none ? "" : "**",
                          markdown_text(cell.text));
    }
    text += '\n';
  }
  const std::string footnote = markdown_text(grid.footnote("Bold"));
  return text + '\n' + (footnote.empty() ? "" : footnote + "\n\n");
}

std::string markdown_tables(const std::vector<Grid>& grids) {
  std::string text;
  for (const Grid& grid : grids) {
    text += table(grid);
  }
  return text;
}

std::string without_last_blank_line(std::string text) {
  text.pop_back();
  return text;
}

}  // namespace

std::string markdown(const scaling::Results& results, const scaling::Analysis& analysis) {
  std::string text =
      fmt::format("# {}\n\n{}\n\n", document_title, markdown_text(origin_text(results)));
  if (const auto note = left_out_note(analysis)) {
    text += *note + "\n\n";
  }
  const Answer answer = answer_of(results, analysis);
  text += "## Answer\n\n" + markdown_tables(answer.tables) + bullets(answer.findings) +
          bullets(answer.caveats);
  if (!analysis.ceilings.empty()) {
    text += markdown_text(ceiling_assumptions()) + "\n\n";
  }
  for (const Matchup& matchup : matchups(analysis)) {
    const TaskVerdict verdict = verdict_of(matchup, results, analysis);
    text += fmt::format("## {}\n\n**{}**\n\n{}", markdown_text(verdict.title),
                        markdown_text(verdict.headline), bullets(verdict.lines));
    for (const std::string& caveat : verdict.caveats) {
      text += fmt::format("> {}\n\n", markdown_text(caveat));
    }
  }
  if (const std::vector<std::string> lines = warnings(results, analysis); !lines.empty()) {
    text += "## Warnings\n\n" + bullets(lines);
  }
  return without_last_blank_line(text + "## Measurements\n\n" +
                                 markdown_tables(digests(results, analysis, digest_room)));
}

std::string markdown(const scaling::Comparison& comparison) {
  const ChangeSummary summary = change_summary(comparison);
  std::string text = fmt::format("# {}\n\n**{}**\n\n{}", comparison_title,
                                 markdown_text(summary.headline), bullets(summary.worst));
  for (const std::string& note : comparison.notes) {
    text += fmt::format("> {}\n\n", markdown_text(note));
  }
  return without_last_blank_line(text + markdown_tables(change_grids(comparison)));
}

}  // namespace gpubench::reporting
