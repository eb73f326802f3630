#include "reporting/export/export.hpp"

#include <fmt/format.h>

#include "reporting/content/content.hpp"
#include "reporting/export/benchmark_json.hpp"
#include "reporting/store/file_error.hpp"
#include "reporting/store/files.hpp"
#include "reporting/store/layout.hpp"
#include "reporting/text/text.hpp"
#include "reporting/writers/latex.hpp"
#include "reporting/writers/markdown.hpp"
#include "reporting/writers/terminal.hpp"

namespace gpubench::reporting {
namespace {

namespace fs = std::filesystem;

bool is_stdout(const fs::path& path) { return path == "-"; }

std::string deliver(std::string text, const fs::path& path) {
  if (is_stdout(path)) {
    return text;
  }
  // Writing renames a new file over the old, which must not happen to a link or a device.
  std::error_code error;
  const fs::path target = fs::is_symlink(path, error) ? fs::weakly_canonical(path, error) : path;
  if (fs::exists(path, error) && !fs::is_regular_file(path, error)) {
    throw FileError(path, "not a regular file; name a file, or - for standard output");
  }
  if (equal_ignoring_case(target.extension().string(), ".csv") || target.filename() == run_file) {
    throw FileError(path, "an export by this name could replace results; choose another");
  }
  if (target.has_parent_path()) {
    create_folder(target.parent_path());
  }
  write_atomically(target, text);
  return "";
}

std::string deliver(const std::vector<LatexPart>& parts, const fs::path& folder) {
  std::string body;
  if (is_stdout(folder)) {
    for (const LatexPart& part : parts) {
      body += part.text + '\n';
    }
    return latex_article(latex_preamble(), body);
  }
  // The prefix keeps the files apart from a paper's own, if the folder is the paper's.
  create_folder(folder);
  for (const LatexPart& part : parts) {
    write_atomically(folder / fmt::format("gpubench-{}.tex", part.name), part.text);
    body += fmt::format("\\input{{gpubench-{}}}\n", part.name);
  }
  write_atomically(folder / "gpubench-preamble.tex", latex_preamble());
  write_atomically(folder / "gpubench.tex", latex_article("\\input{gpubench-preamble}\n", body));
  return "";
}

bool is_for_people(ExportFormat format) {
  return format != ExportFormat::Json && format != ExportFormat::JsonMedians;
}

std::string deliver(const Document& document, ExportFormat format, const fs::path& path) {
  if (format == ExportFormat::Latex) {
    return deliver(latex_parts(document), path);
  }
  return deliver(format == ExportFormat::Text ? answer_text(document) : markdown(document), path);
}

}  // namespace

std::string export_results(ExportFormat format, const fs::path& path,
                           const scaling::Results& results, const scaling::Analysis& analysis) {
  const Document document = document_of(results, analysis);
  if (is_for_people(format)) {
    return deliver(document, format, path);
  }
  return deliver(format == ExportFormat::Json
                     ? benchmark_json(results, analysis, document.caveat_texts())
                     : medians_json(results, analysis, document.caveat_texts()),
                 path);
}

std::string export_comparison(ExportFormat format, const fs::path& path,
                              const scaling::Comparison& comparison, const Document& document) {
  return is_for_people(format) ? deliver(document, format, path)
                               : deliver(benchmark_json(comparison, document.caveat_texts()), path);
}

}  // namespace gpubench::reporting
