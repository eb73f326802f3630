#include "reporting/document/document.hpp"

#include <algorithm>

namespace gpubench::reporting {
namespace {

template <typename Unwanted>
std::vector<Section> without_blocks(std::vector<Section> sections, Unwanted is_unwanted) {
  for (Section& section : sections) {
    std::erase_if(section.blocks, is_unwanted);
  }
  std::erase_if(sections, [](const Section& section) { return section.blocks.empty(); });
  return sections;
}

}  // namespace

std::vector<std::string> Document::caveat_texts() const {
  std::vector<std::string> texts;
  std::ranges::transform(caveats, std::back_inserter(texts), &WordedCaveat::text);
  return texts;
}

std::vector<Section> Document::sections_up_to(Detail most) const {
  return without_blocks(sections, [most](const Block& block) { return block.detail > most; });
}

Document Document::about(const std::set<scaling::Study>& studies) const {
  const auto is_other = [&studies](scaling::Study study) { return !studies.contains(study); };
  const auto is_of_other = [&](const Block& block) { return is_other(block.study); };
  Document part{name, title, subtitle, answer, caveats, without_blocks(sections, is_of_other)};
  std::erase_if(part.answer, is_of_other);
  std::erase_if(part.caveats, [&](const WordedCaveat& caveat) {
    return !caveat.found.studies.empty() && std::ranges::all_of(caveat.found.studies, is_other);
  });
  return part;
}

}  // namespace gpubench::reporting
