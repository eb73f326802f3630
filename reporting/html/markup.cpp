#include "reporting/html/markup.hpp"

#include <fmt/format.h>

#include <array>

#include "reporting/tables/derived_tables.hpp"
#include "reporting/text/text.hpp"
#include "reporting/text/words.hpp"

namespace gpubench::reporting {
namespace {

constexpr std::array quantity_names{"count", "number", "time", "ratio", "percent"};

// JSON inside a <script>, which any "<" could end.
std::string json_text(std::string_view text) {
  return '"' + escaped(text, {{'"', "\\\""}, {'\\', "\\\\"}, {'<', "\\u003c"}}) + '"';
}

template <typename Element, typename Write>
std::string json_list(const std::vector<Element>& elements, Write write) {
  std::string json = "[";
  for (const Element& element : elements) {
    json += json.size() > 1 ? "," : "";
    json += write(element);
  }
  return json + "]";
}

std::string axis_json(const Axis& axis) {
  return fmt::format(R"({{"label":{},"quantity":"{}","log":{}}})", json_text(axis.label),
                     quantity_names[static_cast<std::size_t>(axis.quantity)], axis.log);
}

std::string point_json(const Point& point) {
  return point.low < point.high
             ? fmt::format("[{},{:.5g},{:.5g},{:.5g}]", point.x, point.y, point.low, point.high)
             : fmt::format("[{},{:.5g}]", point.x, point.y);
}

std::string series_json(const Series& series) {
  const Style& style = series.style;
  return fmt::format(
      R"({{"name":{},"colour":"#{}","marker":{},"dash":{},"filled":{},"hidden":{},"points":{}}})",
      json_text(series.name), style.colour, static_cast<int>(style.marker),
      static_cast<int>(style.dash), style.filled, series.hidden,
      json_list(series.points, point_json));
}

std::string mark_json(const Mark& mark) {
  return fmt::format(R"({{"x":{},"label":{}}})", mark.x, json_text(mark.label));
}

std::string figure_json(const Figure& figure) {
  return fmt::format(R"({{"title":{},"slug":"{}","x":{},"y":{},"bars":{},"marks":{},"series":{}}})",
                     json_text(figure.title), slug(figure.title), axis_json(figure.x),
                     axis_json(figure.y), json_list(figure.bars, json_text),
                     json_list(figure.marks, mark_json), json_list(figure.series, series_json));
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

std::string cell_html(const GridCell& cell, Align align) {
  std::string html = "<td";
  if (align == Align::right) {
    html += cell.value ? fmt::format(" data-v={:.7g}", *cell.value) : " data-v";
  }
  if (cell.emphasis != Emphasis::none) {
    html += cell.emphasis == Emphasis::best ? " class=best" : " class=bad";
  }
  return html + ">" + html_text(cell.text);
}

// HTML lets the end tags of cells and rows be left out, which saves a fifth of a large report.
std::string grid_html(const Grid& grid, bool open) {
  std::string html = fmt::format(
      "<details{}><summary>{} <span>{}</span></summary><div class=\"scroll\" tabindex=\"0\">"
      "<table><thead><tr>",
      open ? " open" : "", html_text(grid.title), counted(grid.rows.size(), "row"));
  for (const GridColumn& column : grid.columns) {
    html += fmt::format("<th{}><button type=\"button\">{}</button>",
                        column.align == Align::right ? " class=n" : "", html_text(column.name));
  }
  html += "<tbody>\n";
  for (const std::vector<GridCell>& row : grid.rows) {
    html += "<tr>";
    for (std::size_t i = 0; i < row.size(); ++i) {
      html += cell_html(row[i], grid.columns[i].align);
    }
    html += '\n';
  }
  return html + "</table></div>" + paragraph_html(grid.footnote("Bold"), "note") + "</details>";
}

struct ItemWriter {
  std::string operator()(const TaskVerdict& verdict) const {
    std::string html = fmt::format(
        "<article class=\"{}\"><h3>{}</h3>{}{}",
        verdict.winner ? winner_name(*verdict.winner) : "undecided", html_text(verdict.title),
        paragraph_html(verdict.headline, "headline"), list_html(verdict.lines));
    for (const std::string& caveat : verdict.caveats) {
      html += paragraph_html(caveat, "caveat");
    }
    return html + "</article>";
  }

  std::string operator()(const Figure& figure) const {
    return fmt::format(
        "<figure><figcaption>{0}</figcaption><div class=\"plot\"><canvas role=\"img\" "
        "aria-label=\"{0}\"></canvas></div><div class=\"legend\"></div>{1}"
        "<script type=\"application/json\">{2}</script></figure>",
        html_text(figure.title), paragraph_html(figure.note, "note"), figure_json(figure));
  }

  std::string operator()(const Grid& grid) const { return grid_html(grid, true); }
  std::string operator()(const FoldedGrid& folded) const { return grid_html(folded.grid, false); }

  std::string operator()(const Bullets& bullets) const {
    return "<article class=\"wide\">" + list_html(bullets.lines) + "</article>";
  }

  std::string operator()(const Facts& facts) const {
    std::string html = fmt::format("<article><h3>{}</h3><dl>", html_text(facts.title));
    for (const auto& [name, value] : facts.values) {
      html += fmt::format("<dt>{}</dt><dd>{}</dd>", html_text(name), html_text(value));
    }
    return html + "</dl></article>";
  }
};

}  // namespace

std::string html_text(std::string_view text) {
  return escaped(text, {{'&', "&amp;"}, {'<', "&lt;"}, {'>', "&gt;"}, {'"', "&quot;"}});
}

std::string section_html(const Section& section) {
  std::string html =
      fmt::format("<section id=\"{}\"><h2>{}</h2>{}<div class=\"cards\">\n", slug(section.title),
                  html_text(section.title), paragraph_html(section.introduction, "introduction"));
  for (const Item& item : section.items) {
    html += std::visit(ItemWriter{}, item) + '\n';
  }
  return html + "</div></section>\n";
}

}  // namespace gpubench::reporting
