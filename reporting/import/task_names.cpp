#include "reporting/import/task_names.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <map>
#include <set>

#include "reporting/import/name_words.hpp"
#include "reporting/store/records/known_tasks.hpp"
#include "reporting/text/text.hpp"
#include "reporting/text/words.hpp"

namespace gpubench::reporting {
namespace {

using WordSet = std::set<std::string>;
/// The variants of each task.
using Tasks = std::map<std::string, std::vector<std::string>>;

/// Each line is one kind of work, under its several names.
constexpr auto operations =
    std::to_array<std::string_view>({"sort quicksort mergesort radixsort qsort",
                                     "fft dft rfft",
                                     "matmul gemm sgemm dgemm multiply",
                                     "gemv sgemv dgemv matvec",
                                     "spmv",
                                     "sum reduce reduction accumulate",
                                     "scan prefixsum cumsum",
                                     "dot",
                                     "axpy saxpy daxpy",
                                     "add vecadd",
                                     "conv convolution convolve conv2d",
                                     "transpose",
                                     "histogram",
                                     "stencil",
                                     "cholesky potrf",
                                     "svd",
                                     "qr",
                                     "lu",
                                     "softmax",
                                     "nbody",
                                     "mandelbrot",
                                     "bfs",
                                     "kmeans",
                                     "blur",
                                     "hash",
                                     "search"});

/// What a name says is computed.
struct Subject {
  std::string variant;
  WordSet words;          ///< In lower case, without those for sides and methods.
  std::string spelling;   ///< The same words as the name has them: "QuickSort".
  std::string operation;  ///< One of `operations`, by its first name; or empty.
  bool shows_side = false;
};

std::string operation_named(std::string_view word) {
  const auto* found = std::ranges::find_if(
      operations, [word](std::string_view names) { return is_among(word, names); });
  return found == operations.end() ? "" : std::string(found->substr(0, found->find(' ')));
}

Subject subject_of(const std::string& variant) {
  Subject subject{.variant = variant};
  const char* last_end = nullptr;
  for (const std::string_view word : words_of(variant)) {
    subject.shows_side = subject.shows_side || names_side(word);
    // A number after a slash is a further argument of a benchmark, and so part of its problem.
    const bool argument = word.data() != variant.data() &&
                          (*(word.data() - 1) == '/' || *(word.data() - 1) == ':') &&
                          word.find_first_not_of("0123456789") == std::string_view::npos;
    if (argument || !names_method(word)) {
      subject.words.insert(lower_case(std::string(word)));
      subject.spelling += subject.spelling.empty() || word.data() == last_end ? "" : "_";
      subject.spelling += word;
      last_end = word.data() + word.size();
    }
    if (subject.operation.empty()) {
      subject.operation = operation_named(word);
    }
  }
  return subject;
}

bool has_both_sides(const std::vector<std::string>& variants) {
  const auto gpus = std::ranges::count(variants, scaling::DeviceType::Gpu, side_of);
  return gpus > 0 && gpus < std::ssize(variants);
}

/// The subjects that a CPU variant and a GPU variant share exactly, with their spelling.
std::map<WordSet, std::string> paired_subjects(const std::vector<Subject>& subjects) {
  std::map<WordSet, std::vector<std::string>> variants;
  for (const Subject& subject : subjects) {
    variants[subject.words].push_back(subject.variant);
  }
  std::map<WordSet, std::string> paired;
  for (const Subject& subject : subjects) {
    if (!subject.words.empty() && has_both_sides(variants[subject.words])) {
      paired.try_emplace(subject.words, subject.spelling);
    }
  }
  return paired;
}

/// What a variant has in common with those that it competes with.
std::string key_of(const Subject& subject, const std::map<WordSet, std::string>& paired) {
  const WordSet* closest = nullptr;
  for (const auto& [words, spelling] : paired) {
    if (std::ranges::includes(subject.words, words) &&
        (closest == nullptr || words.size() > closest->size())) {
      closest = &words;
    }
  }
  if (closest != nullptr && (paired.size() > 1 || subject.operation.empty())) {
    return lower_case(paired.at(*closest));
  }
  return subject.operation.empty() ? lower_case(subject.spelling) : subject.operation;
}

/// Two words alone, as in "cpu_foo" and "gpu_bar", may be two ways to do one thing. It takes two
/// known operations, or two subjects that each have both sides, or Google Benchmark's habit of
/// naming a benchmark for what it computes.
bool shows_several_tasks(const std::vector<Subject>& subjects, std::size_t paired) {
  WordSet named;
  for (const Subject& subject : subjects) {
    if (!subject.operation.empty()) {
      named.insert(subject.operation);
    }
  }
  return paired > 1 || named.size() > 1 ||
         std::ranges::all_of(subjects, [](const Subject& subject) {
           return subject.variant.starts_with("BM_") && subject.shows_side &&
                  !subject.words.empty();
         });
}

/// As the variant with the fewest words spells it; empty if that one has none.
std::string task_name(const std::vector<const Subject*>& members) {
  const Subject& shortest = **std::ranges::min_element(
      members, {}, [](const Subject* subject) { return subject->words.size(); });
  const bool common = std::ranges::all_of(members, [&](const Subject* subject) {
    return std::ranges::includes(subject->words, shortest.words);
  });
  if (common) {
    return shortest.spelling;
  }
  const bool one_operation = std::ranges::all_of(
      members, [&](const Subject* subject) { return subject->operation == shortest.operation; });
  return one_operation ? shortest.operation : "";
}

/// A task that the names do not name has the empty name.
Tasks tasks_shown(const std::set<std::string>& variants) {
  std::vector<Subject> subjects;
  std::ranges::transform(variants, std::back_inserter(subjects), subject_of);
  const std::map<WordSet, std::string> paired = paired_subjects(subjects);
  const bool several = shows_several_tasks(subjects, paired.size());
  std::map<std::string, std::vector<const Subject*>> groups;
  for (const Subject& subject : subjects) {
    groups[several ? key_of(subject, paired) : ""].push_back(&subject);
  }
  Tasks tasks;
  for (const auto& [key, members] : groups) {
    // A lone column, as in `N,bob_ms`, may be named after a person and not the task.
    const bool says_what = several || members.size() > 1 || !members.front()->operation.empty();
    const std::string name = says_what ? task_name(members) : "";
    for (const Subject* subject : members) {
      tasks[name.empty() ? key : name].push_back(subject->variant);
    }
  }
  return tasks;
}

/// Whether --task can be meant to overrule names that seem to show several tasks.
bool may_join(const Tasks& tasks, const std::string& typed) {
  return tasks.size() == 1 || std::ranges::none_of(tasks, [&](const auto& task) {
           return equal_ignoring_case(task.first, typed) || has_both_sides(task.second);
         });
}

void note_tasks(FileTimings& timings, const Tasks& tasks) {
  std::vector<std::string> lists;
  for (const auto& [task, variants] : tasks) {
    std::vector<std::string> names;
    std::ranges::transform(variants, std::back_inserter(names), name_text);
    lists.push_back(fmt::format("{} ({})", name_text(task), listed(names, 12)));
  }
  if (tasks.size() == 1) {
    timings.note(fmt::format("its variants compete in one task: {}", lists.front()));
  } else {
    timings.note(fmt::format("the names show {} tasks, which are kept apart: {}{}", tasks.size(),
                             listed(lists, 12),
                             may_join(tasks, "/") ? "; --task NAME makes them one" : ""));
  }
}

}  // namespace

bool names_operation(const std::filesystem::path& file) {
  return !subject_of(as_utf8(file.stem().string())).operation.empty();
}

std::string task_named_after(const std::filesystem::path& file) {
  const std::string spelling = subject_of(as_utf8(file.stem().string())).spelling;
  return spelling.empty() ? std::string(unnamed_task) : spelling;
}

void name_tasks(FileTimings& timings, const std::optional<std::string>& typed,
                const std::string& fallback) {
  std::set<std::string> variants;
  for (const scaling::Sample& sample : timings.samples) {
    if (sample.task.empty()) {
      variants.insert(sample.variant);
    }
  }
  if (variants.empty()) {
    if (typed && !equal_ignoring_case(timings.samples.front().task, *typed)) {
      timings.note("--task is not used, since every row names its task");
    }
    return;
  }
  const Tasks shown = tasks_shown(variants);
  const bool joined = typed && may_join(shown, *typed);
  Tasks tasks;
  std::map<std::string, std::string> task_of;
  for (const auto& [name, members] : shown) {
    std::string task = joined || name.empty() ? as_utf8(typed.value_or(fallback)) : name;
    respell_task(task);
    for (const std::string& variant : members) {
      task_of[variant] = task;
      tasks[task].push_back(variant);
    }
  }
  for (scaling::Sample& sample : timings.samples) {
    if (sample.task.empty()) {
      sample.task = task_of.at(sample.variant);
    }
  }
  note_tasks(timings, tasks);
}

}  // namespace gpubench::reporting
