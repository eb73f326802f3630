#include "app/record/case_outcome.hpp"

#include <fmt/format.h>

#include "app/model/call_errors.hpp"
#include "cpu/host/process_limits.hpp"
#include "reporting/store/file_error.hpp"
#include "reporting/text/words.hpp"

namespace gpubench::app {

std::optional<NoResult> attempt(const Case& planned, const std::function<void()>& step) {
  using enum scaling::SkipKind;
  try {
    step();
    return std::nullopt;
  } catch (const reporting::FileError&) {
    throw;
  } catch (const AlwaysUnavailable& reason) {
    return NoResult{.kind = Unavailable, .reason = reason.what(), .is_unexpected = true};
  } catch (const gpu::Unavailable& reason) {
    return NoResult{
        .kind = Unavailable, .reason = reason.what(), .is_unexpected = true, .may_lack_room = true};
  } catch (const host::ThreadLimitReached& reason) {
    return NoResult{
        .kind = ThreadLimit, .reason = reason.what(), .is_unexpected = true, .may_lack_room = true};
  } catch (const host::LimitReached& reason) {
    return NoResult{
        .kind = Memory, .reason = reason.what(), .is_unexpected = true, .may_lack_room = true};
  } catch (const BudgetOverrun& reason) {
    return NoResult{TooSlow, reason.what()};
  } catch (const std::bad_alloc&) {
    const Footprint needed = planned.footprint();
    return NoResult{.kind = Memory,
                    .reason = fmt::format("needs {} of host memory, and the system refused it{}",
                                          reporting::bytes_text(needed.total()),
                                          host::under_address_space_limit()),
                    .may_lack_room = true};
  } catch (const CallTimedOut& error) {
    return NoResult{.kind = Failed, .reason = error.what(), .timed_out = true};
  } catch (const std::exception& error) {
    return NoResult{Failed, error.what()};
  }
}

}  // namespace gpubench::app
