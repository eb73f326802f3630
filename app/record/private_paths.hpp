#pragma once

// People share results folders, and a path names its owner and their projects.

#include <string>

namespace gpubench::app {

/// With "." for the current folder and "~" for the home folder, wherever a path begins with one.
[[nodiscard]] std::string with_short_paths(std::string text);

/// The same for one argument. A path beside the current folder is also made relative.
[[nodiscard]] std::string short_argument(const std::string& argument);

/// A stored argument as it can be opened.
[[nodiscard]] std::string with_home_expanded(const std::string& argument);

}  // namespace gpubench::app
