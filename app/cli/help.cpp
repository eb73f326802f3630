#include "app/cli/help.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <array>

#include "reporting/text/columns.hpp"

namespace gpubench::app {
namespace {

constexpr std::string_view purpose = "measure when a GPU is worth it";
constexpr std::string_view description =
    "Times each task on one thread, many threads, one GPU and several, validates every result, and "
    "writes CSV files, a report and a verdict. With no flags it runs everything, in about "
    "twenty minutes. A LIST is comma-separated, and a size may be written 2^25.";
constexpr std::string_view statuses =
    "0 done; 1 an invalid result, a failed case, a fault or a regression; 2 bad usage, input or "
    "output, or nothing can run; 130 and 143 interrupted.";

struct Example {
  std::string_view flags;
  std::string_view purpose;
};

constexpr auto examples = std::to_array<Example>({
    {"--quick", "A first look"},
    {"--crossover", "From what size does my GPU win?"},
    {"--what-if rtx4090,a100", "Could a card that I lack pay?"},
    {"--workload mine.py", "The same for my own code"},
    {"--import times.csv", "The same for my own timings"},
    {"--sizes 1024 --variants simd,blas", "One task, chosen variants"},
    {"--compare base/ head/", "Did anything get slower?"},
});

constexpr std::array<std::string_view, 4> common_flags{"--tasks", "--results-dir", "--dry-run",
                                                       "--example"};

/// `start`, then `text` from column `indent` on, in lines of 80 columns.
std::string paragraph(std::string start, std::string_view text, std::size_t indent) {
  start.resize(std::max(indent, start.empty() ? 0 : start.size() + 1), ' ');
  return reporting::hanging_paragraph(start, text, 80);
}

std::string heading() {
  return fmt::format("gpubench: {}\n\nUsage: gpubench [FLAG...]\n", purpose);
}

std::string flag_text(const Flag& flag) {
  return paragraph(fmt::format("  {} {}", flag.name, flag.value_name), flag.help, 27);
}

std::string examples_text() {
  std::string text = "\nExamples:\n";
  for (const Example& example : examples) {
    text += paragraph(fmt::format("  gpubench {}", example.flags), example.purpose, 46);
  }
  return text;
}

/// It fits 80 by 24.
std::string brief_text(const std::vector<FlagGroup>& table) {
  std::string text = heading() + examples_text() + "\nCommon flags (--help lists all):\n";
  for (const FlagGroup& group : table) {
    for (const Flag& flag : group.flags) {
      text += std::ranges::count(common_flags, flag.name) > 0 ? flag_text(flag) : "";
    }
  }
  return text;
}

std::string help_text(const std::vector<FlagGroup>& table) {
  std::string text = heading() + '\n' + paragraph("", description, 0);
  for (const FlagGroup& group : table) {
    text += fmt::format("\n{}:\n", group.title);
    for (const Flag& flag : group.flags) {
      text += flag_text(flag);
    }
  }
  return text + examples_text() + "\nExit status:\n" + paragraph("", statuses, 2);
}

std::string manual_page(const std::vector<FlagGroup>& table) {
  std::string page = fmt::format(
      ".TH GPUBENCH 1\n.SH NAME\ngpubench - {}\n.SH SYNOPSIS\n.B gpubench\n[\\fIFLAG\\fR...]\n"
      ".SH DESCRIPTION\n{}\n.SH OPTIONS\n",
      purpose, description);
  for (const FlagGroup& group : table) {
    page += fmt::format(".SS {}\n", group.title);
    for (const Flag& flag : group.flags) {
      page +=
          fmt::format(".TP\n\\fB{}\\fR \\fI{}\\fR\n{}\n", flag.name, flag.value_name, flag.help);
    }
  }
  page += ".SH EXAMPLES\n";
  for (const Example& example : examples) {
    page += fmt::format(".TP\n.B gpubench {}\n{}\n", example.flags, example.purpose);
  }
  page += fmt::format(".SH EXIT STATUS\n{}\n", statuses);
  // A bare - is a hyphen to roff, which a shell would not take.
  std::string escaped;
  for (const char letter : page) {
    escaped += letter == '-' ? "\\-" : std::string(1, letter);
  }
  return escaped;
}

std::string bash_completion(const std::vector<FlagGroup>& table) {
  std::vector<std::string_view> names;
  std::string branches;
  for (const FlagGroup& group : table) {
    for (const Flag& flag : group.flags) {
      names.emplace_back(flag.name);
      if (flag.arity != Arity::none) {
        branches += fmt::format("    {}) words='{}' ;;\n", flag.name, fmt::join(flag.choices, " "));
      }
    }
  }
  return fmt::format(R"bash(_gpubench() {{
  local typed=$2 earlier='' words=''
  case $3 in
{}    *) [[ $typed == -* || -z $typed ]] && words='{}' ;;
  esac
  [[ $typed == *,* ]] && earlier=${{typed%,*}},
  mapfile -t COMPREPLY < <(compgen -P "$earlier" -W "$words" -- "${{typed##*,}}")
}}
complete -o default -F _gpubench gpubench gpubench-mpi
)bash",
                     branches, fmt::join(names, " "));
}

}  // namespace

std::string describe_flags(const std::vector<FlagGroup>& table, HelpFormat format) {
  if (format == HelpFormat::brief) {
    return brief_text(table);
  }
  if (format == HelpFormat::text) {
    return help_text(table);
  }
  return format == HelpFormat::man ? manual_page(table) : bash_completion(table);
}

}  // namespace gpubench::app
