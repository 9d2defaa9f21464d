#include <algorithm>

#include <re2/re2.h>

#include "engine/base/strings.hpp"
#include "engine/reading/text/layout/lines.hpp"
#include "engine/reading/text/words/lexicon.hpp"
#include "engine/reading/text/words/tokeniser.hpp"

namespace reflexd::text {
namespace {

using enum Kind;

// Text whose longest line is outside these was not wrapped.
constexpr std::size_t kNarrowestPage = 30;
constexpr std::size_t kWidestPage = 135;
constexpr std::size_t kTailBytes = 100;
constexpr std::ptrdiff_t kWordsOfProse = 7;

std::string_view first_word(std::string_view line) {
  return line.substr(0, line.find_first_of(" \t"));
}

std::string_view tail_of(std::string_view text) {
  return text.substr(text.size() - std::min(text.size(), kTailBytes));
}

bool opens_item(std::string_view line) {
  static const RE2 mark(
      R"(^(?:(?:[-*+>•·–]+|\(?(?:[A-Za-z]|i[iv]i?)[.)]|\(?\d\d?[.)]|[A-Z]\d?:|(?i:part) \w\b\S?)\s|-[A-Za-z]{3}|\[.?\]|_[_Xx]_|[☐☒☑]))");
  return RE2::PartialMatch(line, mark);
}

// "Tumor site: Cecum".
bool is_keyed(std::string_view line) {
  static const RE2 key(R"(^[A-Za-z][^:;.]{0,60}:-?(?:\s|$))");
  return RE2::PartialMatch(line, key);
}

bool is_heading(std::string_view line) {
  const std::size_t first = line.find_first_not_of("*#=-[ ");
  const auto phrase = first == std::string_view::npos ? std::nullopt : phrase_at(line, first);
  if (!phrase || !phrase->is(kHeading)) return false;
  return line.substr(phrase->end).find_first_not_of("*#=-] 0123456789") == std::string_view::npos;
}

// No sentence ends so.
bool dangles(std::string_view text) {
  static const RE2 ending(
      R"((?i)(?:[,(/&]|(?:^|[\s(])(?:an|and|are|as|at|be|been|block|both|but|by|for|from|grade|has|have|in|into|is|its|makes|suggests|indicates|excludes?|favou?rs|neither|nor|not|of|on|or|shows?|showed|showing|than|that|the|their|this|to|was|were|which|while|with|without|(?-i:a))|\w no)$)");
  return RE2::PartialMatch(tail_of(text), ending);
}

// Nor does one start so.
bool hangs(std::string_view line) {
  static const RE2 beginning(
      R"(^(?:[,;)]|(?:AND|ARE|BUT|BY|IS|NOR|OF|OR|THAN|WAS|WERE|WHICH|WHILE|WITH)\s))");
  return RE2::PartialMatch(line, beginning);
}

// A form's line with no colon, which capitals would otherwise hide.
bool stands_alone(std::string_view line) {
  static const RE2 beginning(
      R"((?i)^(background non-?neoplastic|electronically signed|signed by|biomarker reporting))");
  return RE2::PartialMatch(line, beginning);
}

// "METASTATIC COLONIC", and then "ADENOCARCINOMA".
bool splits_diagnosis(std::string_view text, std::string_view next) {
  static const RE2 adjective(R"((?i)[a-z]{3}(ic|al|oid|ive|ated|ous)$)");
  const auto phrase = phrase_at(next, 0);
  return phrase && phrase->is(kHistology) && RE2::PartialMatch(tail_of(text), adjective);
}

bool opens_diagnosis(std::string_view line) {
  const auto phrase = phrase_at(line, 0);
  return phrase && (phrase->in({kHistology, kBehaviour, kGrade}) || line.starts_with("Invasive "));
}

bool is_capitalised_word(std::string_view line) {
  return line.size() > 1 && is_upper(line[0]) && is_lower(line[1]);
}

bool has_sentence_end(std::string_view text) {
  static const RE2 stop(R"([\w)]{3}\. )");
  return RE2::PartialMatch(text.substr(text.size() - std::min(text.size(), 3 * kTailBytes)), stop);
}

bool starts_with_name(std::string_view line) {
  const auto phrase = phrase_at(line, 0);
  return phrase && !phrase->weak && phrase->in(kTargets | Kinds{kStability});
}

bool ends_with_name(std::string_view text) {
  const Tokens tokens = tokenise(tail_of(text));
  return tokens[tokens.size() - 1].in(kTargets);
}

// "MLH1 intact" and "PMS2: loss of nuclear expression", but not "with retained".
bool ends_with_result(std::string_view text) {
  const Tokens tokens = tokenise(tail_of(text));
  std::size_t i = tokens.size() - 1;
  if (tokens[i].in({kStaining, kClose, kCells, kStability, kPercent})) return true;
  if (!tokens[i].in(kVerdicts)) return false;
  while (tokens[i].in(kVerdicts | Kinds{kNot, kExtent, kStrength})) --i;
  if (tokens[i].is(kCopula)) return is_one_of(to_lower(tokens.spelling(i)), {"is", "are", "was", "were"});
  return tokens[i].in(kTargets | Kinds{kColon, kDash, kClose, kStaining, kAssay});
}

// Decides at each line end whether the author or the page put it there.
class Unwrapper {
 public:
  explicit Unwrapper(const std::vector<PrintedLine>& printed) : printed_(printed) {
    for (const PrintedLine& line : printed) page_ = std::max(page_, line.width);
  }

  Lines run() && {
    for (std::size_t i = 0; i < printed_.size(); ++i) {
      const PrintedLine& line = printed_[i];
      if (i > 0 && goes_on(i)) {
        const std::string& open = lines_.back();
        const bool splits_word = open.size() > 1 && open.back() == '-' && is_letter(open[open.size() - 2]);
        lines_.back().append(splits_word ? "" : " ").append(line.text);
        continue;
      }
      if (i > 0 && line.after_gap) lines_.emplace_back();
      lines_.emplace_back(line.text);
      first_ = i;
    }
    return std::move(lines_);
  }

 private:
  // Whether the next line's first word would hardly have fitted on this one.
  bool is_full(std::size_t i) const {
    const std::size_t needed = printed_[i].width + 1 + first_word(printed_[i + 1].text).size();
    return page_ >= kNarrowestPage && page_ <= kWidestPage && 100 * needed > 85 * page_;
  }

  // The words since the last full stop or colon.
  std::ptrdiff_t open_words() const {
    const std::string_view tail = tail_of(lines_.back());
    const std::size_t stop = std::max(tail.rfind(". ") + 1, tail.rfind(": ") + 1);
    return std::ranges::count(tail.substr(stop), ' ');
  }

  bool goes_on(std::size_t i) const {
    const std::string_view open = lines_.back();
    const PrintedLine& line = printed_[i];
    const std::string_view next = line.text;
    if (open.back() == '.' || is_heading(open)) return false;
    const bool is_small = is_lower(next[0]) &&
                          (!starts_with_name(next) || std::ranges::all_of(first_word(next), is_lower)) &&
                          !opens_item(next);
    if (line.after_gap && !line.after_page) return is_small && dangles(open);
    if (opens_item(next)) {
      const bool is_answer =
          next[0] == '-' && is_full(i - 1) && ends_with_name(open) && !starts_with_name(trim(next.substr(1)));
      return is_answer || (is_digit(next[0]) && dangles(open));
    }
    if (dangles(open)) return !is_keyed(next) || is_full(i - 1) || open.back() == ',';
    const bool splits_name =
        is_digit(next[0]) && is_lower(open.back()) && ends_with_name(open);  // "cytokeratin 7"
    if (is_small || splits_name || hangs(next) || splits_diagnosis(open, next)) return true;
    return !is_heading(next) && !stands_alone(next) && goes_on_by_shape(i);
  }

  bool goes_on_by_shape(std::size_t i) const {
    const std::string_view open = lines_.back();
    const std::string_view next = printed_[i].text;
    const bool is_row = cells_in(next).size() > 1;
    if (is_row &&
        (cells_in(open).size() > 1 || starts_with_name(next) || next.find('|') != std::string_view::npos)) {
      return false;
    }
    if (open.back() == ':') return !is_keyed(next) && !is_row;
    if (starts_with_name(next) && (ends_with_result(open) || cells_in(open).size() > 1)) return false;
    if (is_capitalised_word(next) && is_keyed(open) && ends_with_result(open)) return false;
    if (is_keyed(next)) {
      return is_full(i - 1) && is_mostly_capitals(open) && !is_keyed(open) && may_end_header(next);
    }
    if (is_capitalised_word(next) && opens_diagnosis(next)) return false;
    if (is_full(i - 1)) return true;
    // Whoever ends one sentence with a full stop ends the next with one too.
    if (has_sentence_end(open) && (i - first_ > 1 || !is_capitalised_word(next))) return true;
    // A short line inside a sentence is what wrapping twice leaves.
    return (i - first_ > 1 || page_ > kWidestPage || printed_[i].after_page) && !is_capitalised_word(next) &&
           open_words() >= kWordsOfProse;
  }

  static bool is_mostly_capitals(std::string_view text) { return std::ranges::count_if(text, is_lower) < 3; }

  // The end of a specimen's header: "AND OVARIES, HYSTERECTOMY:".
  static bool may_end_header(std::string_view line) {
    const Tokens key = tokenise(line.substr(0, line.find(':')));
    return std::ranges::none_of(
        key.list, [](const Token& token) { return token.in(kTargets | Kinds{kHeading, kField}); });
  }

  const std::vector<PrintedLine>& printed_;
  std::size_t page_ = 0;
  Lines lines_;
  std::size_t first_ = 0;  // the printed line with which the open one began
};

}  // namespace

Lines unwrap(const std::vector<PrintedLine>& lines) {
  return Unwrapper(lines).run();
}

}  // namespace reflexd::text
