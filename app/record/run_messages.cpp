#include "app/record/run_messages.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <cmath>
#include <map>

#include "reporting/store/layout.hpp"

namespace gpubench::app {

void RunMessages::begin(const Plan& plan) const {
  context_->console->notes(plan.notes);
  std::set<std::string> present;
  for (const Case& planned : plan.cases) {
    if (planned.can_run()) {
      present.insert(planned.variant.name());
    }
  }
  std::map<std::string, std::vector<std::string>> by_reason;
  for (const Case& planned : plan.cases) {
    if (present.insert(planned.variant.name()).second) {
      by_reason[planned.skip_reason].push_back(planned.variant.name());
    }
  }
  for (const auto& [reason, variants] : by_reason) {
    const std::string text = fmt::format("skipping {}: {}", fmt::join(variants, ", "), reason);
    context_->console->note(text);
    context_->on_event({RunEvent::Kind::variant_unavailable, text});
  }
}

void RunMessages::wrong_result(const Case& measured, const Check& check) const {
  fault(fmt::format(
      "{} gave a wrong result{}{}{}", measured.label(),
      check.culprit.empty() ? "" : " on " + check.culprit,
      std::isnan(check.max_error) ? "" : fmt::format(" (error {:.3g})", check.max_error),
      check.explanation.empty() ? "" : ": " + check.explanation));
}

void RunMessages::no_result(const Case& planned, const NoResult& absence) {
  ++cases_without_result_;
  if (absence.kind == scaling::SkipKind::Failed) {
    fault(fmt::format("{} failed: {}", planned.label(), absence.reason));
  } else if (absence.is_unexpected) {
    const std::string text = fmt::format("skipping {}: {}", planned.variant.name(), absence.reason);
    context_->on_event({RunEvent::Kind::variant_unavailable, text});
    if (announced_reasons_.insert(absence.reason).second) {
      context_->console->note(text);
    }
  }
}

void RunMessages::fault(const std::string& text) const {
  context_->console->error(text);
  context_->on_event({RunEvent::Kind::fault, text});
}

void RunMessages::end() const {
  if (cases_without_result_ > 0) {
    context_->console->note(
        fmt::format("{} {} no result; {} says why", cases_without_result_,
                    cases_without_result_ == 1 ? "case has" : "cases have",
                    (context_->destination.folder / reporting::skips_file).string()));
  }
}

}  // namespace gpubench::app
