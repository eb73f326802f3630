#include "reporting/import/task_names.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <set>

#include "reporting/import/sides.hpp"
#include "reporting/store/records/known_tasks.hpp"
#include "reporting/store/records/name_words.hpp"
#include "reporting/text/text.hpp"

namespace gpubench::reporting {
namespace {

using scaling::DeviceType;

constexpr std::string_view unnamed_task = "timings";
constexpr std::string_view filler_words =
    "bm bench benchmark benchmarks test time times timing timings result results raw data out "
    "output mean median avg average total on with in of my mine";
/// Files with such names are not the two sides of one task, as alice.csv and bob.csv may be.
constexpr std::string_view operation_words =
    "sort fft dft matmul gemm sgemm dgemm gemv spmv sum reduce reduction scan dot axpy saxpy add "
    "conv "
    "convolution transpose histogram stencil cholesky svd qr lu softmax nbody mandelbrot bfs "
    "kmeans blur hash search";

/// What a name says is computed.
class Subject {
 public:
  explicit Subject(std::string_view name) : spelled_(subject_words(name)) {
    std::erase_if(spelled_, [name](std::string_view word) {
      return is_among(word, filler_words) || is_among(name, "t4 l4");
    });
    for (const std::string_view word : spelled_) {
      words.insert(lower_case(std::string(word)));
    }
  }

  /// Those of its words that are `wanted`, as the name has them: "QuickSort".
  [[nodiscard]] std::string spelling(const WordSet& wanted) const {
    std::string text;
    const char* last_end = nullptr;
    for (const std::string_view word : spelled_) {
      if (wanted.contains(lower_case(std::string(word)))) {
        text.append(text.empty() || word.data() == last_end ? "" : "_").append(word);
        last_end = word.data() + word.size();
      }
    }
    return text;
  }
  [[nodiscard]] std::string spelling() const { return spelling(words); }

  WordSet words;

 private:
  std::vector<std::string_view> spelled_;
};

WordSet common_words(const WordSet& first, const WordSet& second) {
  WordSet common;
  std::ranges::set_intersection(first, second, std::inserter(common, common.end()));
  return common;
}

using Members = std::vector<std::pair<TimingSeries*, Subject>>;
/// The subjects that a CPU's series and a GPU's share exactly, with their spelling.
using Pairs = std::map<WordSet, std::string>;

Pairs paired_subjects(const Members& members) {
  std::map<WordSet, std::set<DeviceType>> sides;
  Pairs pairs;
  for (const auto& [one, subject] : members) {
    if (one->side && !subject.words.empty() && sides[subject.words].insert(*one->side).second &&
        sides[subject.words].size() == 2) {
      pairs[subject.words] = subject.spelling();
    }
  }
  return pairs;
}

/// The longest whose words the subject all has; null if there is none.
const Pairs::value_type* closest_pair(const Subject& subject, const Pairs& pairs) {
  if (const auto same = pairs.find(subject.words); same != pairs.end()) {
    return &*same;
  }
  const Pairs::value_type* closest = nullptr;
  for (const std::string& word : subject.words) {
    for (auto pair = pairs.lower_bound({word}); pair != pairs.end() && *pair->first.begin() == word;
         ++pair) {
      if (std::ranges::includes(subject.words, pair->first) &&
          (closest == nullptr || pair->first.size() > closest->first.size())) {
        closest = &*pair;
      }
    }
  }
  return closest;
}

/// Benchmarks are named for what they compute, so two sides with no word in common may differ.
bool have_unlike_subjects(const Members& members) {
  std::map<DeviceType, WordSet> words;
  for (const auto& [one, subject] : members) {
    if (!one->side || one->is_named || subject.words.empty()) {
      return false;
    }
    words[*one->side].insert(subject.words.begin(), subject.words.end());
  }
  return words.size() == 2 && common_words(words[DeviceType::Cpu], words[DeviceType::Gpu]).empty();
}

/// Empty if they have nothing in common. A lone column may be named after a person.
std::string common_subject(const Members& members, const TimingFile& file) {
  WordSet common = members.front().second.words;
  for (const auto& [one, subject] : members) {
    common = one->competes() ? common_words(common, subject.words) : common;
  }
  const bool is_lone_column =
      members.size() == 1 && file.table.kind != TimingTable::Kind::Benchmarks;
  return is_lone_column && !has_word_among(members.front().first->label, operation_words)
             ? ""
             : members.front().second.spelling(common);
}

/// Leaves the task empty where only the file's name could give one.
void name_from_series(TimingFile& file, const ImportRequest& request) {
  Members members;
  for (TimingSeries& one : file.series) {
    one.task = one.stated_task;
    if (one.task.empty() && !one.is_left_out) {
      members.emplace_back(&one, Subject(one.label));
    }
  }
  if (members.empty()) {
    return;
  }
  std::stable_partition(members.begin(), members.end(),
                        [](const auto& member) { return member.first->competes(); });
  const Pairs pairs = paired_subjects(members);
  const std::string common = request.task ? as_utf8(*request.task) : common_subject(members, file);
  const bool are_unlike = pairs.empty() && !request.task &&
                          file.table.kind == TimingTable::Kind::Benchmarks &&
                          have_unlike_subjects(members);
  std::vector<TimingSeries*> strangers;
  for (auto& [one, subject] : members) {
    const Pairs::value_type* pair = closest_pair(subject, pairs);
    const bool is_stranger =
        pair == nullptr && (pairs.size() > 1 || (pairs.size() == 1 && !subject.words.empty()));
    if (pairs.size() > 1) {
      one->task = pair != nullptr ? pair->second : subject.spelling();
    } else {
      one->task = common;
    }
    if ((is_stranger || are_unlike) && one->competes() && one->side && !one->is_named) {
      strangers.push_back(one);
    }
  }
  file.ask_about(strangers, "the task of ", "");
}

/// As with alice.csv and bob.csv: each has one side, and no name says what it is of.
bool are_sides_of_one_task(std::span<const TimingFile> files) {
  std::set<std::optional<DeviceType>> sides;
  std::set<WordSet> subjects;
  for (const TimingFile& file : files) {
    const std::string stem = file.table.file.stem().string();
    std::set<std::optional<DeviceType>> own;
    for (const TimingSeries& one : file.series) {
      if (one.competes()) {
        own.insert(one.side);
      }
    }
    if (own.size() > 1 || has_word_among(stem, operation_words) ||
        !subjects.insert(Subject(stem).words).second) {
      return false;
    }
    sides.merge(own);
  }
  return sides.size() > 1;
}

}  // namespace

void name_tasks(std::span<TimingFile> files, const ImportRequest& request) {
  const bool is_one_task = are_sides_of_one_task(files);
  std::map<std::string, std::string>
      spellings;  // "Sort" in one file and "sort" in another are one.
  for (TimingFile& file : files) {
    name_from_series(file, request);
    const std::string stem = as_utf8(file.table.file.stem().string());
    std::string fallback = is_one_task ? "" : Subject(stem).spelling();
    fallback =
        fallback.empty() ? request.default_task.value_or(std::string(unnamed_task)) : fallback;
    for (TimingSeries& one : file.series) {
      if (one.stated_task.empty() || file.table.kind != TimingTable::Kind::Raw) {
        one.task = one.task.empty() ? fallback : one.task;
        respell_task(one.task);
        one.task = spellings.try_emplace(lower_case(one.task), one.task).first->second;
      } else if (file.table.runs.empty() && one.stated_side == std::nullopt) {
        one.task = spellings.try_emplace(lower_case(one.task), one.task).first->second;
      }
      one.task += one.task_settings.empty() ? "" : fmt::format("[{}]", one.task_settings);
    }
  }
}

}  // namespace gpubench::reporting
