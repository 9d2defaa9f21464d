#include "engine/case/terminology/word_classes.hpp"

#include <algorithm>

#include "engine/base/formats/tsv.hpp"
#include "engine/base/strings.hpp"
#include "engine/case/terminology/terminology.hpp"

namespace reflexd::terminology {

WordClasses::WordClasses(std::string_view path) {
  for (const TsvRow& row : shipped_tsv(path, {"class", "phrases"})) {
    for (const std::string_view phrase : split(row[1], ';')) {
      phrases_.add(phrase, static_cast<std::size_t>(row[0][0]));
    }
  }
  for (const Stain& stain : stains()) {
    if (is_screening_result(stain.code)) continue;
    phrases_.add(stain.name, kStain);
    for (const Synonym& synonym : stain.synonyms) {
      if (!synonym.weak) phrases_.add(synonym.text, kStain);
    }
  }
}

WordClasses::Word WordClasses::word_at(std::string_view text, std::size_t at) const {
  if (const auto match = phrases_.longest_at(text, at)) {
    return {static_cast<char>(match->value), text.substr(at, match->end - at)};
  }
  std::size_t end = at;
  for (std::size_t next = 0; (next = word_end(text, end)) != end;) end = next;
  if (is_digit(text[at]) && text.substr(end).starts_with('.') && end + 1 < text.size() &&
      is_digit(text[end + 1])) {
    end = word_end(text, end + 1);
  }
  const std::string_view word = text.substr(at, end - at);
  const auto number = std::ranges::none_of(word, is_letter) ? parse_number(word) : std::nullopt;
  if (!number) return {std::ranges::any_of(word, is_digit) ? kCode : kUnknown, word};
  const std::size_t sign = text.find_first_not_of(' ', end);
  if (sign != std::string_view::npos && text[sign] == '%') {
    return {kPercent, text.substr(at, sign + 1 - at), *number};
  }
  return {kNumber, word, *number};
}

std::vector<WordClasses::Word> WordClasses::scan(std::string_view text) const {
  constexpr std::size_t kBytesInWord = 4;
  std::vector<Word> words;
  words.reserve(text.size() / kBytesInWord + 1);
  for (std::size_t at = 0; at < text.size();) {
    const FoldedCharacter first = fold_character(text, at);
    if (!first.key.empty()) {
      at += words.emplace_back(word_at(text, at)).text.size();
      continue;
    }
    const std::string_view mark = text.substr(at, first.size);
    at += first.size;
    if (mark == " ") continue;
    if (is_one_of(mark, {"–", "—", "−"})) words.push_back({'-', mark});
    if (mark == "±") words.push_back({kUnknown, mark});
    if (mark.find_first_of(",;:()[]/+-<>=?{*") == 0) words.push_back({mark[0], mark});
  }
  return words;
}

}  // namespace reflexd::terminology
