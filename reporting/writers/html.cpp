#include "reporting/writers/html.hpp"

#include <fmt/format.h>

#include <array>

#include "reporting/text/words.hpp"
#include "reporting/writers/chart_data.hpp"

namespace gpubench::embedded {
std::string_view chart_js();
std::string_view report_css();
std::string_view format_js();
std::string_view overlays_js();
std::string_view charts_js();
std::string_view figures_js();
std::string_view tables_js();
}  // namespace gpubench::embedded

namespace gpubench::reporting {
namespace {

// The policy lets the page load nothing at all, and the empty icon stops a request for one.
constexpr std::string_view html_page = R"(<!DOCTYPE html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; script-src 'unsafe-inline'; style-src 'unsafe-inline'; img-src data:">
<link rel="icon" href="data:,">
<title>gpubench report</title>
<style>
{style}</style>
</head>
<body>
<header><h1>{title}</h1><p>{origin}</p></header>
<nav>{links}</nav>
<main>
{sections}</main>
{scripts}</body>
</html>
)";

/// In the order of `Tone`.
constexpr std::array tone_classes{"neutral", "cpu", "gpu", "neutral", "neutral", "neutral"};

/// Any text as the content of an element or of a quoted attribute.
std::string html_text(std::string_view text) {
  return escaped(text, {{'&', "&amp;"}, {'<', "&lt;"}, {'>', "&gt;"}, {'"', "&quot;"}});
}

std::string paragraph_html(std::string_view text, std::string_view css_class) {
  return text.empty() ? "" : fmt::format("<p class=\"{}\">{}</p>", css_class, html_text(text));
}

std::string list_html(const std::vector<std::string>& lines) {
  std::string html;
  for (const std::string& line : lines) {
    html += fmt::format("<li>{}</li>", html_text(line));
  }
  return html.empty() ? "" : "<ul>" + html + "</ul>";
}

std::string cell_html(const Formatted& cell, bool numeric) {
  std::string html = "<td";
  if (numeric) {
    html += cell.value ? fmt::format(" data-v={:.7g}", *cell.value) : " data-v";
  }
  if (cell.emphasis != Emphasis::none) {
    html += cell.emphasis == Emphasis::best ? " class=best" : " class=bad";
  }
  return html + ">" + html_text(cell.text);
}

// HTML lets the end tags of cells and rows be left out, which saves a fifth of a large report.
std::string table_html(const TableBlock& block, bool open) {
  const Table& table = block.table;
  const std::vector<bool> numeric = numeric_columns(table);
  std::string html = fmt::format(
      "<details{}><summary>{} <span>{}</span></summary>{}<div class=\"scroll\" tabindex=\"0\">"
      "<table><thead><tr>",
      open ? " open" : "", html_text(table.name()), counted(table.size(), "row"),
      paragraph_html(block.subtitle, "subtitle"));
  for (std::size_t column = 0; column < numeric.size(); ++column) {
    html += fmt::format("<th{}><button type=\"button\">{}</button>",
                        numeric[column] ? " class=n" : "", html_text(table.columns()[column]));
  }
  html += "<tbody>\n";
  for (std::size_t row = 0; row < table.size(); ++row) {
    html += "<tr>";
    for (std::size_t column = 0; column < numeric.size(); ++column) {
      html += cell_html(shown_cell(table, row, column), numeric[column]);
    }
    html += '\n';
  }
  return html + "</table></div>" + paragraph_html(block.footnote("Bold"), "note") + "</details>";
}

struct BlockHtml {
  bool open;

  std::string operator()(const VerdictBlock& verdict) const {
    return fmt::format("<article class=\"{}\"><h3>{}</h3>{}{}</article>",
                       tone_classes[static_cast<std::size_t>(verdict.tone)],
                       html_text(verdict.title), paragraph_html(verdict.headline, "headline"),
                       list_html(verdict.lines));
  }

  std::string operator()(const Figure& figure) const {
    return fmt::format(
        "<figure><figcaption>{0}</figcaption><div class=\"plot\"><canvas role=\"img\" "
        "aria-label=\"{0}\"></canvas></div><div class=\"legend\"></div>{1}"
        "<script type=\"application/json\">{2}</script></figure>",
        html_text(figure.title), paragraph_html(figure.note, "note"), figure_json(figure));
  }

  std::string operator()(const TableBlock& table) const { return table_html(table, open); }

  std::string operator()(const ListBlock& list) const {
    return "<article class=\"wide\">" + list_html(list.lines) + "</article>";
  }

  std::string operator()(const FactsBlock& facts) const {
    std::string html = fmt::format("<article><h3>{}</h3><dl>", html_text(facts.title));
    for (const auto& [name, value] : facts.values) {
      html += fmt::format("<dt>{}</dt><dd>{}</dd>", html_text(name), html_text(value));
    }
    return html + "</dl></article>";
  }
};

std::string blocks_html(const std::vector<Block>& blocks, bool has_charts) {
  std::string html;
  for (const Block& block : blocks) {
    if (has_charts || !std::holds_alternative<Figure>(block.content)) {
      html += std::visit(BlockHtml{block.detail != Detail::appendix}, block.content) + '\n';
    }
  }
  return html;
}

std::string caveats_html(const std::vector<WordedCaveat>& caveats) {
  std::string html;
  for (const WordedCaveat& caveat : caveats) {
    html += paragraph_html(caveat.text(), "caveat");
  }
  return html.empty() ? "" : "<article class=\"wide\"><h3>Caveats</h3>" + html + "</article>\n";
}

std::string scripts_html(std::string_view chart_library) {
  std::vector<std::string_view> sources;
  if (!chart_library.empty()) {
    sources = {chart_library, embedded::format_js(), embedded::overlays_js(), embedded::charts_js(),
               embedded::figures_js()};
  }
  sources.push_back(embedded::tables_js());
  std::string html;
  for (const std::string_view source : sources) {
    html += fmt::format("<script>\n{}\n</script>\n", source);
  }
  return html;
}

}  // namespace

std::string_view built_in_chart_library() { return embedded::chart_js(); }

std::string report_html(const Document& document, std::string_view chart_library) {
  const bool has_charts = !chart_library.empty();
  std::string links;
  std::string body;
  const auto add_section = [&](std::string_view title, std::string_view introduction,
                               const std::string& cards) {
    if (!cards.empty()) {
      links += fmt::format("<a href=\"#{}\">{}</a>", slug(title), html_text(title));
      body += fmt::format(
          "<section id=\"{}\"><h2>{}</h2>{}<div class=\"cards\">\n{}</div></section>\n",
          slug(title), html_text(title), paragraph_html(introduction, "introduction"), cards);
    }
  };
  add_section("Answer", "",
              blocks_html(document.answer, has_charts) + caveats_html(document.caveats));
  for (const Section& section : document.sections) {
    add_section(section.title, section.introduction, blocks_html(section.blocks, has_charts));
  }
  const std::string origin =
      document.subtitle + (has_charts ? ""
                                      : " There are no charts, since this gpubench was built "
                                        "without Chart.js; the CMake option CHART_JS names it.");
  return fmt::format(html_page, fmt::arg("style", embedded::report_css()),
                     fmt::arg("title", html_text(document.title)),
                     fmt::arg("origin", html_text(origin)), fmt::arg("links", links),
                     fmt::arg("sections", body), fmt::arg("scripts", scripts_html(chart_library)));
}

}  // namespace gpubench::reporting
