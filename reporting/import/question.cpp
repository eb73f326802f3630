#include "reporting/import/question.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "reporting/text/text.hpp"
#include "reporting/text/words.hpp"

namespace gpubench::reporting {
namespace {

std::string padded(const std::string& text, std::size_t width) {
  return text + std::string(width - display_width(text) + 2, ' ');
}

std::string table_text(const Question::Line& header, std::vector<Question::Line> lines) {
  constexpr std::size_t most_lines = 60;
  if (lines.empty()) {
    return "";
  }
  if (lines.size() > most_lines) {
    lines[most_lines] = {fmt::format("and {} more", lines.size() - most_lines)};
    lines.resize(most_lines + 1);
  }
  lines.insert(lines.begin(), header);
  std::size_t name_width = 0;
  std::size_t value_width = 0;
  for (Question::Line& line : lines) {
    line.name = printable(name_text(line.name));
    line.first_value = printable(shortened(line.first_value, 24));
    name_width = std::max(name_width, display_width(line.name));
    value_width = std::max(value_width, display_width(line.first_value));
  }
  std::string text = "\n";
  for (const Question::Line& line : lines) {
    text += fmt::format("  {}{}{}\n", padded(line.name, name_width),
                        padded(line.first_value, value_width), line.taken_for);
  }
  return text;
}

}  // namespace

std::string Question::text(std::size_t width) const {
  constexpr std::size_t most_points = 12;
  std::string text;
  bool is_about_lists = false;
  bool is_about_role = false;
  for (const File& file : files) {
    text += fmt::format("\nIn {}, gpubench cannot tell\n", printable(file.path.string()));
    for (std::size_t place = 0; place < file.points.size(); ++place) {
      const OpenPoint& point = file.points[place];
      text += place < most_points ? hanging_paragraph("  - ", printable(point.text), width) : "";
      is_about_lists = is_about_lists || point.flag.empty();
      is_about_role = is_about_role || point.value.starts_with(fmt::format("{}=", placeholder));
    }
    text += table_text({"Column", "First value", "Taken for"}, file.columns);
    text += table_text({"Variant", "First time", "Taken for"}, file.variants);
  }
  std::string advice = fmt::format("Put your answer in place of each {}.", placeholder);
  if (is_about_lists) {
    advice +=
        " List only whole times of one task, from input in host memory to result in host memory. "
        "a+b+c adds columns into one (add up rows in the file), and what is in neither list is "
        "left out.";
    advice += files.size() > 1 ? " A file's name stands for all of its times." : "";
  }
  if (is_about_role) {
    advice +=
        " A column is a task if its rows are other problems, a variant if they are other ways to "
        "solve one, a run if they are repetitions, and valid if it says which failed "
        "(valid=NAME:VALUE gives the good rows' value); or else ignore it.";
  }
  return text + '\n' + hanging_paragraph("", advice, width);
}

}  // namespace gpubench::reporting
