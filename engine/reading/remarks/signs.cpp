#include "engine/reading/remarks/signs.hpp"

#include <algorithm>
#include <map>
#include <memory>

#include <re2/re2.h>

#include "engine/base/formats/tsv.hpp"
#include "engine/base/strings.hpp"

namespace reflexd::intake {
namespace {

const RE2& pattern_of_sign(std::string_view sign) {
  static const auto patterns = [] {
    std::map<std::string_view, std::string> joined;
    for (const TsvRow& row : shipped_tsv("reading/remarks/signs.tsv", {"sign", "pattern", "example"})) {
      for (const std::string_view name : split(row[0], ' ')) {
        joined[name].append(joined[name].empty() ? "(?i)" : "|").append(row[1]);
      }
    }
    std::map<std::string_view, std::unique_ptr<RE2>> compiled;
    for (const auto& [name, pattern] : joined) compiled[name] = std::make_unique<RE2>(pattern);
    return compiled;
  }();
  return *patterns.at(sign);
}

}  // namespace

bool has_sign(std::string_view sign, std::string_view text, std::string* found) {
  const RE2& pattern = pattern_of_sign(sign);
  if (found == nullptr) return RE2::PartialMatch(text, pattern);
  // Each of a sign's rows has a group of its own.
  std::vector<re2::StringPiece> groups(static_cast<std::size_t>(pattern.NumberOfCapturingGroups()) + 1);
  if (!pattern.Match(text, 0, text.size(), RE2::UNANCHORED, groups.data(), static_cast<int>(groups.size()))) {
    return false;
  }
  const auto group = std::find_if(groups.begin() + 1, groups.end(), [](auto each) { return !each.empty(); });
  *found = group == groups.end() ? std::string() : std::string(*group);
  return true;
}

std::string without_sign(std::string_view sign, std::string_view text) {
  std::string rest(text);
  RE2::GlobalReplace(&rest, pattern_of_sign(sign), " ");
  return rest;
}

text::TextFinding noted_in(const text::PlacedStatement& placed, std::string part, std::string_view code,
                           std::string_view value) {
  constexpr std::size_t kLongestQuote = 300;
  return {.passage = placed.passage,
          .part = std::move(part),
          .code = code,
          .reading = {.value = std::string(value)},
          .quote = {abbreviate(trim(placed.statement.text), kLongestQuote)}};
}

}  // namespace reflexd::intake
