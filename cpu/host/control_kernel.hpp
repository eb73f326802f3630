#pragma once

namespace gpubench::host {

/// The milliseconds that a fixed piece of arithmetic takes on this thread now, which show how fast
/// the machine is at the moment. Stored results hold such times, so the work must never change.
[[nodiscard]] double time_control_kernel();

}  // namespace gpubench::host
