#include "engine/classifiers/ihc/ranking/morphology.hpp"

#include <algorithm>

#include "engine/base/strings.hpp"

namespace reflexd::ihc {
namespace {

// Whether lower-case text has a word that begins so, and does not deny it.
bool affirms(std::string_view text, std::string_view words) {
  const std::size_t at = text.find(words);
  if (at == std::string_view::npos) return false;
  const std::string_view before = text.substr(0, at);
  if (!before.empty() && is_letter(before.back())) return false;
  return std::ranges::none_of(names("non-", "non ", "not ", "no ", "without "),
                              [&](std::string_view denial) { return before.ends_with(denial); });
}

// The first in the table, which lists the narrower families first.
std::optional<std::size_t> family_named(std::string_view text, std::string_view suffix,
                                        const Knowledge& knowledge) {
  for (std::size_t i = 0; i < knowledge.families.size(); ++i) {
    const auto is_named = [&](const std::string& word) { return affirms(text, concatenate({word, suffix})); };
    if (std::ranges::any_of(knowledge.families[i].words, is_named)) return i;
  }
  return std::nullopt;
}

Morphology from_words(std::string_view words, const Knowledge& knowledge) {
  if (words.empty()) return {};
  const std::string text = to_lower(words);
  Morphology morphology{.family = family_named(text, "", knowledge),
                        .is_metastatic = affirms(text, "metasta")};
  std::vector<std::string_view> stated;
  for (const std::string_view name : names_of(Behaviour{})) {
    if (affirms(text, name)) stated.push_back(name);
  }
  if (stated.size() == 1 && text.find("potential") == std::string::npos) {
    morphology.behaviour = from_name<Behaviour>(stated.front());
  }
  if (morphology.is_metastatic) morphology.behaviour = Behaviour::kMalignant;
  return morphology;
}

// "8140/3", or "8140" with no behaviour.
Morphology from_code(std::int64_t cell_type, std::string_view behaviour, const Knowledge& knowledge) {
  Morphology morphology{.is_metastatic = behaviour == "/6"};
  if (behaviour == "/0") morphology.behaviour = Behaviour::kBenign;
  if (behaviour == "/1") morphology.behaviour = Behaviour::kBorderline;
  if (behaviour == "/2") morphology.behaviour = Behaviour::kInSitu;
  if (is_one_of(behaviour, {"/3", "/6", "/9"})) morphology.behaviour = Behaviour::kMalignant;
  const auto row = std::ranges::find_if(knowledge.histologies, [&](const Histology& histology) {
    return histology.first <= cell_type && cell_type <= histology.last;
  });
  if (row != knowledge.histologies.end()) {
    morphology.histology = &*row;
    morphology.family = row->family;
  }
  return morphology;
}

// Empty if the sentences disagree, as they do for a tumour with two components.
std::optional<std::size_t> family_of_stained_cells(const Evidence& evidence, const Knowledge& knowledge) {
  std::optional<std::size_t> described;
  for (const Finding& stain : evidence.with_prefix(codes::kStainPrefix)) {
    const std::string subject = to_lower(std::string_view(stain.quote.text).substr(0, stain.quote.begin));
    if (subject.find(" cells") == std::string::npos) continue;
    const auto family = family_named(subject, " cells", knowledge);
    if (family && described && family != described) return std::nullopt;
    if (family) described = family;
  }
  return described;
}

}  // namespace

Morphology read_morphology(const Evidence& evidence, const Knowledge& knowledge) {
  if (knowledge.families.empty()) return {};
  const std::string_view value = evidence.value(codes::kHistology);
  const std::string_view digits = value.substr(0, value.find('/'));
  const auto cell_type = parse_integer(digits);
  Morphology morphology = cell_type ? from_code(*cell_type, value.substr(digits.size()), knowledge)
                                    : from_words(value, knowledge);
  if (!morphology.family) morphology.family = family_of_stained_cells(evidence, knowledge);
  return morphology;
}

}  // namespace reflexd::ihc
