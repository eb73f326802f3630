#include "reporting/document/figure.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <functional>

#include "reporting/document/thinning.hpp"
#include "reporting/text/words.hpp"

namespace gpubench::reporting {
namespace {

constexpr std::size_t most_series = 48;
constexpr std::size_t most_shown_series = 14;
constexpr std::size_t most_points = 1200;
constexpr std::size_t longest_slug = 70;

bool fits(const Axis& axis, double value) {
  return std::isfinite(value) && (!axis.log || value > 0);
}

void add_note(Figure& figure, std::string_view note) {
  figure.note += fmt::format("{}{}", figure.note.empty() ? "" : " ", note);
}

}  // namespace

Figure trimmed(Figure figure) {
  std::vector<Series>& all = figure.series;
  for (Series& series : all) {
    std::erase_if(series.points, [&](const Point& point) {
      return !fits(figure.x, point.x) || !fits(figure.y, point.y) || !std::isfinite(point.high);
    });
  }
  std::erase_if(all, [](const Series& series) { return series.points.empty(); });
  // A line with no markers is a guide to measurements, and says nothing alone.
  if (std::all_of(all.begin(), all.end(),
                  [](const Series& series) { return series.style.marker == Marker::none; })) {
    all.clear();
  }
  if (all.size() > most_series) {
    add_note(figure, fmt::format("Showing {} of {} lines.", most_series, whole_text(all.size())));
    std::stable_partition(all.begin(), all.end(), std::not_fn(&Series::hidden));
    all.resize(most_series);
  }
  if (figure.is_map) {
    return figure;  // A band that is left out would read as a size that was not measured.
  }
  std::size_t shown = 0;
  bool any_thinned = false;
  for (Series& series : all) {
    series.hidden = series.hidden || ++shown > most_shown_series;
    any_thinned = any_thinned || series.points.size() > most_points / all.size();
    series.points = thinned(std::move(series.points), most_points / all.size());
  }
  if (any_thinned) {
    add_note(figure, "Long lines show only some of their points.");
  }
  return figure;
}

std::string slug(std::string_view title) {
  std::string text;
  for (const char letter : title) {
    if (letter >= 'A' && letter <= 'Z') {
      text += static_cast<char>(letter - 'A' + 'a');
    } else if ((letter >= 'a' && letter <= 'z') || (letter >= '0' && letter <= '9')) {
      text += letter;
    } else if (letter != '\'' && !text.empty() && text.back() != '-') {
      text += '-';
    }
  }
  text.resize(std::min(text.size(), longest_slug));
  return text.substr(0, text.find_last_not_of('-') + 1);
}

}  // namespace gpubench::reporting
