#include "reporting/writers/chart_data.hpp"

#include <fmt/format.h>

#include <array>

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

}  // namespace

std::string figure_json(const Figure& figure) {
  return fmt::format(
      R"({{"title":{},"slug":"{}","x":{},"y":{},"bars":{},"isMap":{},"marks":{},"series":{}}})",
      json_text(figure.title), slug(figure.title), axis_json(figure.x), axis_json(figure.y),
      json_list(figure.bars, json_text), figure.is_map, json_list(figure.marks, mark_json),
      json_list(figure.series, series_json));
}

}  // namespace gpubench::reporting
