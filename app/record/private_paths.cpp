#include "app/record/private_paths.hpp"

#include <algorithm>
#include <cstdlib>
#include <filesystem>
#include <string_view>
#include <vector>

namespace gpubench::app {
namespace {

std::string folder_in_variable(const char* name) {
  const char* const value = std::getenv(name);
  std::string folder = value != nullptr ? value : "";
  folder.erase(folder.find_last_not_of('/') + 1);
  return folder;
}

struct Abbreviation {
  std::string folder;
  std::string mark;
};

/// The longest first, since one may lie in another. Each may also be reached by a link.
std::vector<Abbreviation> abbreviations() {
  namespace fs = std::filesystem;
  std::error_code absent;
  const std::string home = folder_in_variable("HOME");
  std::vector<Abbreviation> all{{fs::current_path(absent).string(), "."},
                                {home, "~"},
                                {fs::canonical(home, absent).string(), "~"}};
  if (const std::string shown = folder_in_variable("PWD"); fs::equivalent(shown, ".", absent)) {
    all.push_back({shown, "."});
  }
  std::erase_if(all, [](const Abbreviation& one) {
    return one.folder.size() <= 1 || one.folder.front() != '/';
  });
  std::ranges::stable_sort(all, std::greater{},
                           [](const Abbreviation& one) { return one.folder.size(); });
  return all;
}

}  // namespace

std::string with_short_paths(std::string text) {
  constexpr std::string_view before_path = " '\"`(=,:";
  constexpr std::string_view after_folder = "/'\"`),:";
  for (const auto& [folder, mark] : abbreviations()) {
    for (std::size_t at = text.find(folder); at != std::string::npos;
         at = text.find(folder, at + 1)) {
      const std::size_t end = at + folder.size();
      if ((at == 0 || before_path.find(text[at - 1]) != std::string::npos) &&
          (end == text.size() || after_folder.find(text[end]) != std::string::npos)) {
        text.replace(at, folder.size(), mark);
      }
    }
  }
  return text;
}

std::string short_argument(const std::string& argument) {
  const std::filesystem::path path = with_short_paths(argument);
  std::error_code absent;
  const std::filesystem::path here = std::filesystem::current_path(absent);
  const bool shares_a_folder = path.is_absolute() && path.has_relative_path() &&
                               here.has_relative_path() &&
                               *path.relative_path().begin() == *here.relative_path().begin();
  return (shares_a_folder ? path.lexically_relative(here) : path).string();
}

std::string with_home_expanded(const std::string& argument) {
  return argument.starts_with("~/") ? folder_in_variable("HOME") + argument.substr(1) : argument;
}

}  // namespace gpubench::app
