#include "engine/reading/remarks/attribution.hpp"

#include <string>

#include "engine/reading/remarks/signs.hpp"
#include "engine/screening/guard/guard.hpp"

namespace reflexd::intake {
namespace {

constexpr std::size_t kLongestHeading = 70;
constexpr std::size_t kMostHeadings = 2;
constexpr std::size_t kMostLinesUnderHeading = 12;

bool names_other_subject(std::string_view label) {
  return has_sign("other-subject", label) && has_sign("other-subject", without_sign("aside", label));
}

bool only_looks_like_result(std::string_view words) {
  // "MSI reflex: No" is about the paperwork, whereas "MSH6 intact: Yes" is a result.
  if (has_sign("no-result", words) || (has_sign("yes-or-no", words) && !has_sign("outcome", words))) {
    return true;
  }
  // In "MSI:   Margins: Negative" the first field is empty.
  if (std::string next; has_sign("next-label", words, &next) && !has_sign("outcome", next) &&
                        !has_sign("inner-label", next) && !triage::mentions_screening(next)) {
    return true;
  }
  const std::size_t colon = words.find(':');
  return colon != std::string_view::npos && names_other_subject(words.substr(0, colon));
}

bool is_heading(std::string_view line) {
  if (line.size() > kLongestHeading) return false;
  return line.ends_with(':') || !(has_sign("no-heading", line) || triage::is_plain_result({line}));
}

}  // namespace

std::optional<std::size_t> doubted_attribution(std::span<const text::PlacedStatement> statements,
                                               std::size_t index) {
  if (only_looks_like_result(statements[index].statement.text)) return index;
  std::size_t headings = 0;
  for (std::size_t at = index; at > 0 && index - at < kMostLinesUnderHeading && headings < kMostHeadings;) {
    const text::PlacedStatement& below = statements[at];
    const text::PlacedStatement& above = statements[--at];
    const std::string_view line = above.statement.text;
    if (above.passage != below.passage) break;
    const bool is_apart =
        std::string_view(line.end(), below.statement.text.begin()).find("\n\n") != std::string_view::npos;
    if (is_apart && (headings > 0 || !line.ends_with(':'))) break;
    if (is_heading(line)) {
      if (names_other_subject(line)) return at;
      ++headings;
    } else if (headings > 0 || !triage::mentions_screening(line)) {
      break;
    }
  }
  return std::nullopt;
}

bool doubts_attribution(const Observation& result, const Order& order) {
  return names_other_subject(words_of(result.code)) || (has_sign("paperwork", words_of(order.service)) &&
                                                        has_sign("yes-or-no", ':' + words_of(result.value)));
}

bool is_control(const Order& order) {
  return has_sign("control", without_sign("aside", words_of(order.service)));
}

}  // namespace reflexd::intake
