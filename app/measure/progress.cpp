#include "app/measure/progress.hpp"

#include <fmt/format.h>

#include <cmath>
#include <utility>

namespace gpubench::app {
namespace {

std::string roughly(double ms) {
  const double seconds = std::ceil(ms / 1000);
  if (seconds < 90) {
    return fmt::format("{:.0f} s", seconds);
  }
  return seconds < 5400 ? fmt::format("{:.0f} min", seconds / 60)
                        : fmt::format("{:.1f} h", seconds / 3600);
}

}  // namespace

void Progress::draw(std::size_t number, double ms_left, const std::string& activity) {
  constexpr std::size_t width = 16;
  drawn_ms_ = context_->clock();
  const double spent_ms = drawn_ms_ - start_ms_;
  const auto filled = static_cast<std::size_t>(width * spent_ms / (spent_ms + ms_left + 1));
  context_->console->show_status(fmt::format("[{:<{}}] {}/{} ~{} left  {}",
                                             std::string(filled, '#'), width, number, total_cases_,
                                             roughly(ms_left), activity));
}

void Progress::show(const Case& current, std::size_t cases_left, double ms_left) {
  Console& console = *context_->console;
  const std::size_t number = total_cases_ - cases_left + 1;
  if (console.err().is_terminal) {
    draw(number, ms_left, current.label());
  } else if (std::exchange(announced_, current.workload) != current.workload) {
    console.print_aside(fmt::format("Measuring {} (case {} of {})\n", current.workload->name(),
                                    number, total_cases_));
  }
}

void Progress::show_rounds(const Case& any, std::size_t cases_left, double ms_left) {
  // Seldom, since the terminal then wakes to draw.
  if (context_->console->err().is_terminal && context_->clock() - drawn_ms_ >= 1000) {
    draw(total_cases_ - cases_left, ms_left,
         fmt::format("{} {}, in turns", any.workload->name(), any.size));
  }
}

}  // namespace gpubench::app
