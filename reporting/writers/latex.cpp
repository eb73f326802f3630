#include "reporting/writers/latex.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <map>
#include <utility>

#include "reporting/writers/pgfplots.hpp"

namespace gpubench::reporting {
namespace {

// A paper has room for all: a wide table becomes several.
constexpr std::size_t columns_a_table = 8;
// A float cannot break across pages, so a longer table becomes several.
constexpr std::size_t rows_a_page = 44;

constexpr std::string_view preamble = R"(\usepackage[T1]{fontenc}
\usepackage{booktabs}
\usepackage{graphicx}
\usepackage{pgfplots}
\pgfplotsset{compat=1.16, gpubench/.style={
  width=0.95\linewidth, grid=major, grid style={gray!20}, clip mode=individual,
  tick label style={font=\small}, label style={font=\small}, scaled ticks=false,
  legend columns=2, legend cell align=left,
  legend style={at={(0.5,0)}, yshift=-1.2cm, anchor=north, draw=none, font=\small,
    /tikz/every even column/.append style={column sep=1em}}}}
% Shrinks a table that is wider than the text.
\newcommand{\gpubenchfit}[1]{%
  \resizebox{\ifdim\width>\linewidth\linewidth\else\width\fi}{!}{#1}}
)";

/// Of nearly equal width. The first column names the rows, so each has it.
std::vector<Table> pages_of(const Table& table) {
  const std::size_t others = table.columns().size() - 1;
  const std::size_t across =
      std::max<std::size_t>(1, (others + columns_a_table - 1) / columns_a_table);
  std::vector<Table> pages;
  for (std::size_t i = 0; i < across; ++i) {
    std::vector<std::size_t> columns =
        indices(1 + (others * i / across), 1 + (others * (i + 1) / across));
    columns.insert(columns.begin(), 0);
    for (std::size_t row = 0; row < table.size(); row += rows_a_page) {
      pages.push_back(part_of(table, table.name() + (pages.empty() ? "" : ", continued"),
                              indices(row, std::min(table.size(), row + rows_a_page)), columns));
    }
  }
  return pages;
}

std::string tabular(const Table& table, const TableBlock& block) {
  std::string alignment;
  for (const bool numeric : numeric_columns(table)) {
    alignment += numeric ? 'r' : 'l';
  }
  std::vector<std::string> cells(alignment.size());
  std::ranges::transform(table.columns(), cells.begin(), latex_text);
  std::string text =
      fmt::format("\\gpubenchfit{{\\small\\begin{{tabular}}{{{}}}\n\\toprule\n{} \\\\\n\\midrule\n",
                  alignment, fmt::join(cells, " & "));
  for (std::size_t row = 0; row < table.size(); ++row) {
    for (std::size_t column = 0; column < cells.size(); ++column) {
      const Formatted cell = shown_cell(table, row, column);
      const std::string safe = latex_text(cell.text);
      cells[column] = block.is_bold(cell.emphasis) ? "\\textbf{" + safe + "}" : safe;
    }
    text += fmt::format("{} \\\\\n", fmt::join(cells, " & "));
  }
  return text + "\\bottomrule\n\\end{tabular}}\n";
}

std::string itemize(const std::vector<std::string>& lines) {
  std::string text;
  for (const std::string& line : lines) {
    text += fmt::format("\\item {}\n", latex_text(line));
  }
  return text.empty() ? "" : "\\begin{itemize}\n" + text + "\\end{itemize}\n";
}

std::string subsection(std::string_view title) {
  return title.empty() ? "" : fmt::format("\n\\subsection*{{{}}}\n", latex_text(title));
}

/// From the title, less any precision, so that a paper's \input and \ref outlive a new export.
std::string float_name(std::string title) {
  for (const std::string_view tag : {" (fp64)", " (fp32)", " (tf32)", " (fp16)", " (bf16)"}) {
    if (const std::size_t place = title.find(tag); place != std::string::npos) {
      return slug(title.erase(place, tag.size()));
    }
  }
  return slug(title);
}

/// The first part holds all of the running text.
class Paper {
 public:
  explicit Paper(std::string name) : parts_{{std::move(name), ""}} {}

  void add_text(const std::string& text) { parts_.front().text += text; }

  /// A caption must stand alone, so it takes the section's introduction.
  void add(const Block& block, const std::string& introduction) {
    if (const auto* figure = std::get_if<Figure>(&block.content)) {
      add_float("figure", figure->title, {introduction, figure->note}, pgfplots_picture(*figure));
    } else if (const auto* table = std::get_if<TableBlock>(&block.content)) {
      for (const Table& page : pages_of(table->table)) {
        add_float("table", page.name(), {table->subtitle, introduction, table->footnote("Bold")},
                  tabular(page, *table));
      }
    } else if (const auto* verdict = std::get_if<VerdictBlock>(&block.content)) {
      add_text(fmt::format("{}\\textbf{{{}}}\n{}", subsection(verdict->title),
                           latex_text(verdict->headline), itemize(verdict->lines)));
    } else {
      add_text(itemize(std::get<ListBlock>(block.content).lines));
    }
  }

  [[nodiscard]] std::vector<LatexPart> finish() && { return std::move(parts_); }

 private:
  void add_float(std::string_view kind, const std::string& title,
                 std::vector<std::string> sentences, const std::string& body) {
    std::string name = fmt::format("{}-{}", kind, float_name(title));
    if (const int earlier = uses_[name]++; earlier > 0) {
      name += fmt::format("--{}", earlier + 1);
    }
    std::erase(sentences, "");
    sentences.insert(sentences.begin(), title + (title.ends_with('?') ? "" : "."));
    const std::string caption =
        fmt::format("\\caption{{{}}}\\label{{gpubench-{}}}\n",
                    latex_text(fmt::to_string(fmt::join(sentences, " "))), name);
    parts_.push_back(
        {name, fmt::format("\\begin{{{0}}}[!htbp]\n\\centering\n{1}\\end{{{0}}}\n", kind,
                           kind == "table" ? caption + "\\smallskip\n" + body : body + caption)});
  }

  std::vector<LatexPart> parts_;
  std::map<std::string, int> uses_;
};

}  // namespace

std::vector<LatexPart> latex_parts(const Document& document) {
  Paper paper(document.name);
  paper.add_text(fmt::format("\\section*{{{}}}\n{}\n", latex_text(document.title),
                             latex_text(document.subtitle)));
  for (const Block& block : document.answer) {
    paper.add(block, "");
  }
  const std::vector<std::string> caveats = document.caveat_texts();
  paper.add_text(caveats.empty() ? "" : subsection("Caveats") + itemize(caveats));
  for (const Section& section : document.sections_up_to(Detail::full)) {
    for (const Block& block : section.blocks) {
      paper.add(block, section.introduction);
    }
  }
  return std::move(paper).finish();
}

std::string latex_preamble() { return std::string(preamble); }

std::string latex_article(const std::string& definitions, const std::string& body) {
  return fmt::format(
      "\\documentclass{{article}}\n\\usepackage[margin=2.2cm]{{geometry}}\n"
      "\\usepackage{{lmodern}}\n\\extrafloats{{1000}}\n"
      "{}\\begin{{document}}\n{}\\end{{document}}\n",
      definitions, body);
}

}  // namespace gpubench::reporting
