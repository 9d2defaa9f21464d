#include "engine/reading/text/findings/features.hpp"

#include "engine/base/strings.hpp"
#include "engine/reading/text/grammar/phrases.hpp"
#include "engine/reading/text/grammar/predicate.hpp"

namespace reflexd::text {
namespace {

using enum Kind;

constexpr std::size_t kCountReach = 8;
// Greenson counts less necrosis than this as none.
constexpr double kLeastNecrosisPercent = 10;

Reading presence(bool present) {
  return {.value = present ? "present" : "absent"};
}

// Only a single number for a single field is a count: not "more than 2", "3-5" or "20 per 10 HPF".
bool is_count(const Tokens& tokens, std::size_t i) {
  const bool is_denominator =
      tokens[i - 1].in({kWord, kIn, kAnd}) && tokens[i - 2].in({kNumber, kFeature, kBystander});
  return tokens[i].is(kNumber) && tokens[i].amount.is_point() && !tokens[i - 1].is(kComparator) &&
         !is_denominator &&
         tokens[tokens.skip(i + 1, {kAnd, kBystander, kFeature, kCells}, 2)].is(kUnit, "field");
}

std::optional<Reading> lymphocyte_count(const Tokens& tokens, std::size_t first) {
  for (std::size_t i = first; i < first + kCountReach && !tokens[i].in({kStop, kSemicolon}); ++i) {
    if (is_count(tokens, i)) return Reading{.number = tokens[i].amount.low};
    if (tokens[i].is(kNumber)) break;
  }
  return std::nullopt;
}

std::optional<Reading> graded_presence(std::string_view code, const Degree& degree) {
  if (degree.percent) {
    if (code != codes::kDirtyNecrosis) return presence(degree.percent->high > 0);
    if (degree.percent->low >= kLeastNecrosisPercent) return presence(true);
    return degree.percent->high <= kLeastNecrosisPercent ? std::optional(presence(false)) : std::nullopt;
  }
  // Any mucin counts, but a mild reaction or focal necrosis may fall short of the definition.
  const bool slight = degree.partial || (degree.intensity && degree.intensity->low < 2);
  return code == codes::kMucin || !slight ? std::optional(presence(true)) : std::nullopt;
}

// "Two separate adenocarcinomas" and "synchronous tumours", but not "two tumour deposits" or "two adenomas".
bool counts_cancers(const Tokens& tokens, std::size_t i) {
  const std::size_t last = tokens.skip(i + 1, {kTumour, kOrigin, kSite, kGrade, kFeature, kHistology}) - 1;
  if (tokens[last + 1].is(kWord) && !tokens[last + 1].after_break) return false;
  if (tokens[last + 1].is(kColon) && tokens[last + 2].in({kNot, kNegative, kNoResult})) return false;
  const std::string noun = to_lower(tokens.spelling(last));
  const bool is_counted =
      noun.ends_with('s') || to_lower(tokens.spelling(i)).find("two") == std::string::npos;
  return is_counted &&
         (noun.starts_with("tumo") || (tokens[last].is(kHistology) && tokens[last].value.ends_with("/3")));
}

// "Tumor #2", "Tumour 2:".
bool numbers_second_tumour(const Tokens& tokens, std::size_t i) {
  if (!tokens[i].is(kNumber) || !tokens[i - 1].is(kTumour) || tokens.spelling(i) != "2" ||
      tokens[i].after_break) {
    return false;
  }
  return tokens[i + 1].is(kColon) || tokens.text[tokens[i].begin - 1] == '#';
}

std::optional<Reading> feature_at(const Tokens& tokens, std::size_t i) {
  const std::string_view code = tokens[i].value;
  const Stance stance = stance_on(tokens, i);
  if (stance == Stance::kDoubted) return std::nullopt;
  if (code == codes::kLymphocytes) return lymphocyte_count(tokens, tokens[i - 1].is(kNumber) ? i - 1 : i + 1);
  if (code == codes::kMultipleTumours) {
    return stance == Stance::kAffirmed && counts_cancers(tokens, i) ? std::optional(presence(true))
                                                                    : std::nullopt;
  }

  const std::size_t next = tokens.skip(i + 1, {kClose}, 1);
  const bool is_question = tokens[next].is(kColon);
  // A bare "mucin" is as often a stain's name or a cyst's contents.
  if (tokens[i].weak && !is_question) return std::nullopt;
  if (is_question) return feature_answer(code, tokens, next + 1);
  if (stance == Stance::kDenied) return presence(false);
  if (tokens[next].is(kCopula)) return feature_answer(code, tokens, next);
  Degree degree;
  if (tokens[i - 1].in(kDegrees) && !tokens[i].after_break) degree = parse_predicate(tokens, i - 1).degree;
  return graded_presence(code, degree);
}

}  // namespace

std::vector<Mention> read_features(const Tokens& tokens, Span span) {
  std::vector<Mention> mentions;
  for (std::size_t i = span.first; i < span.last; ++i) {
    if (numbers_second_tumour(tokens, i)) {
      mentions.push_back({codes::kMultipleTumours, presence(true), {i - 1, i + 1}});
    }
    if (!tokens[i].is(kFeature)) continue;
    if (auto reading = feature_at(tokens, i)) {
      mentions.push_back({tokens[i].value, std::move(*reading), {i, i + 1}});
    }
  }
  return mentions;
}

std::optional<Reading> feature_answer(std::string_view code, const Tokens& tokens, std::size_t first) {
  if (code == codes::kLymphocytes) return lymphocyte_count(tokens, first);
  if (!tokens[first].in(kPredicateStarts)) return std::nullopt;
  const Predicate predicate = parse_predicate(tokens, first);
  switch (predicate.verdict()) {
    case Verdict::kNegative:
      return presence(false);
    case Verdict::kPositive:
      return predicate.degree.percent ? graded_presence(code, predicate.degree) : presence(true);
    case Verdict::kNone:
      if (predicate.negated) return presence(false);
      return predicate.degree.described ? graded_presence(code, predicate.degree) : std::nullopt;
    default:
      return std::nullopt;
  }
}

}  // namespace reflexd::text
