#pragma once

#include <string>
#include <string_view>
#include <vector>

// A chart as data. The report draws it with Chart.js, and the LaTeX export with pgfplots.
namespace gpubench::reporting {

enum class Quantity { count, number, time, ratio, percent };

struct Axis {
  std::string label;
  Quantity quantity = Quantity::number;
  bool log = false;
};

enum class Marker { circle, square, triangle, diamond, wedge, star, cross, none };
enum class Dash { solid, dashed, dotted, dash_dot, short_dashed, dash_dot_dot };

struct Style {
  std::string_view colour;  ///< Six hex digits.
  Marker marker = Marker::circle;
  Dash dash = Dash::solid;
  bool filled = true;
};

/// It has an interval where `low` is under `high`.
struct Point {
  double x = 0;
  double y = 0;
  double low = 0;
  double high = 0;
};

struct Series {
  std::string name;
  Style style;
  std::vector<Point> points;
  bool hidden = false;  ///< Until the reader asks for it.
};

/// A labelled vertical line.
struct Mark {
  double x = 0;
  std::string label;
};

struct Figure {
  std::string title;
  std::string note;
  Axis x;
  Axis y;
  std::vector<Series> series;
  std::vector<Mark> marks;
  /// With labels here it is a chart of stacked bars, in which point i of a series lies on bar i.
  std::vector<std::string> bars;
  /// Its points are then bands in place of that: on bar `y`, from `low` to `high`, labelled `x`.
  bool is_map = false;
};

/// Leaves what can be drawn and read: finite points, and a bounded number of them and of series.
/// A figure with no series after that has nothing to show.
[[nodiscard]] Figure trimmed(Figure figure);

/// "matrixmultiply-time" for "MatrixMultiply: time": safe as a file's name.
[[nodiscard]] std::string slug(std::string_view title);

}  // namespace gpubench::reporting
