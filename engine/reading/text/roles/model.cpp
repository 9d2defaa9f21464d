#include "engine/reading/text/roles/model.hpp"

#include <algorithm>
#include <charconv>

#include <boost/unordered/unordered_flat_map.hpp>

#include "engine/base/formats/tsv.hpp"
#include "engine/base/strings.hpp"
#include "engine/case/terminology/word_classes.hpp"

namespace reflexd::text {
namespace {

constexpr std::size_t kMostWords = 80;
constexpr std::size_t kMostBytes = 600;
constexpr std::size_t kStemLetters = 5;
constexpr float kWeightUnit = 0.01F;

// Which protein or number it is says nothing about the role.
std::string class_of(std::string word) {
  if (is_one_of(word, {"mlh1", "pms2", "msh2", "msh6", "mlh", "pms", "msh", "hmlh1", "hmsh2"})) {
    return "PROTEIN";
  }
  if (is_digit(word[0])) return "NUMBER";
  if (word.starts_with("tumour")) return word.erase(4, 1);
  return std::ranges::any_of(word, is_digit) && word != "v600e" ? "CODE" : word;
}

std::vector<std::string> words_of(std::string_view sentence) {
  const auto is_in_word = [](char c) { return is_letter(c) || is_digit(c); };
  std::vector<std::string> words;
  words.reserve(kMostWords + 1);
  words.emplace_back("^");
  for (std::size_t at = 0; at < sentence.size() && words.size() < kMostWords;) {
    const std::size_t first = at++;
    if (is_in_word(sentence[first])) {
      while (at < sentence.size() && is_in_word(sentence[at])) ++at;
      std::string word = class_of(to_lower(sentence.substr(first, at - first)));
      const bool goes_on_list = words.back() == "PROTEIN" && is_one_of(word, {"PROTEIN", "NUMBER"});
      if (!goes_on_list) words.push_back(std::move(word));
    } else if (std::string_view(":?%=").find(sentence[first]) != std::string_view::npos) {
      words.emplace_back(1, sentence[first]);
    }
  }
  words.emplace_back("$");
  return words;
}

// Each class of cue, and each pair of classes in their order.
void for_each_cue(std::string_view sentence, const auto& take) {
  static const terminology::WordClasses classes("reading/text/roles/cues.tsv");
  std::string seen;
  for (const auto& word : classes.scan(sentence.substr(0, kMostBytes))) {
    if (!is_lower(word.kind) || seen.find(word.kind) != std::string::npos) continue;
    take(std::string{'@', word.kind});
    for (const char earlier : seen) take(std::string{'@', earlier, word.kind});
    seen += word.kind;
  }
}

// A feature may come more than once.
void for_each_feature(std::string_view sentence, const auto& take) {
  const std::vector<std::string> words = words_of(sentence);
  take("^");
  take("length " + std::to_string(std::min<std::size_t>(words.size() / 4, 6)));
  std::string joined;
  for (std::size_t i = 1; i < words.size(); ++i) {
    take(words[i]);
    take(joined.assign(words[i - 1]).append(1, ' ').append(words[i]));
    if (words[i].size() >= kStemLetters) take(joined.assign(words[i], 0, kStemLetters).append(1, '-'));
  }
  for_each_cue(sentence, take);
}

using Weights = boost::unordered_flat_map<std::string_view, RoleScores, std::hash<std::string_view>>;

Weights load_weights() {
  Weights weights;
  for (const TsvRow& row : shipped_tsv("reading/text/roles/weights.tsv", {"feature", "weights"})) {
    const char* at = row[1].begin();
    for (float& weight : weights[row[0]]) {
      int hundredths = 0;
      at = std::min(std::from_chars(at, row[1].end(), hundredths).ptr + 1, row[1].end());
      weight = kWeightUnit * static_cast<float>(hundredths);
    }
  }
  return weights;
}

}  // namespace

std::vector<std::string> role_features(std::string_view sentence) {
  std::vector<std::string> features;
  for_each_feature(sentence, [&](std::string_view feature) { features.emplace_back(feature); });
  std::ranges::sort(features);
  features.erase(std::ranges::unique(features).begin(), features.end());
  return features;
}

RoleScores score_roles(std::string_view sentence) {
  static const auto weights = load_weights();
  std::vector<const RoleScores*> met;
  met.reserve(3 * kMostWords);
  for_each_feature(sentence, [&](std::string_view feature) {
    const auto found = weights.find(feature);
    if (found != weights.end() && std::ranges::find(met, &found->second) == met.end()) {
      met.push_back(&found->second);
    }
  });
  RoleScores scores{};
  for (const RoleScores* each : met) std::ranges::transform(scores, *each, scores.begin(), std::plus<>());
  return scores;
}

}  // namespace reflexd::text
