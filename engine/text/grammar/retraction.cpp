#include "engine/text/grammar/retraction.hpp"

#include <algorithm>

#include "engine/text/grammar/phrases.hpp"

namespace reflexd::text {
namespace {

using enum Kind;

// In tokens.
constexpr std::size_t kLongestExceptionList = 12;
constexpr std::size_t kSentenceReach = 40;

constexpr int kMostFurtherResults = 4;

bool is_decided(Verdict verdict) {
  return verdict == Verdict::kPositive || verdict == Verdict::kNegative;
}

}  // namespace

bool is_excepted(const Tokens& tokens, const Claim& claim) {
  const std::size_t end = std::max(claim.predicate.span.last, claim.target + 1);
  const std::size_t except = tokens.skip(
      end, kTargets | Kinds{kComma, kAnd, kOpen, kClose, kIn, kTumour, kCells}, kLongestExceptionList);
  if (!tokens[except].is(kContrast, "except")) return false;
  const Token& target = tokens[claim.target];
  const std::size_t last = tokens.skip(except + 1, {kStain, kLink, kComma, kAnd}, kLongestExceptionList);
  for (std::size_t i = except + 1; i < last; ++i) {
    if (tokens[i].is(kStain) && (target.is(kRepair) || tokens[i].value == target.value)) return true;
  }
  return false;
}

bool is_set_apart(const Tokens& tokens, const Claim& claim) {
  if (claim.predicate.span.first < claim.target) return false;
  std::size_t i = claim.target - 1;
  while (claim.target - i < kLongestExceptionList && tokens[i].in(kTargets | Kinds{kComma, kAnd, kLink})) --i;
  if (!tokens[i].is(kContrast, "except")) return false;
  // After a result, as in "all are intact, except that A is lost", the exception has its own.
  for (const std::size_t except = i; except - i < kSentenceReach && !tokens[i].in({kStop, kSemicolon}); --i) {
    if (tokens[i].in(kVerdicts)) return false;
  }
  return true;
}

bool is_left_open(const Tokens& tokens, const Claim& claim) {
  const std::size_t end = std::max(claim.predicate.span.last, claim.target + 1);
  const std::size_t names_end =
      tokens.skip(end, kTargets | Kinds{kComma, kAnd, kStaining}, kLongestExceptionList);
  return is_closing_hedge(tokens, names_end) && !tokens[names_end - 1].in({kComma, kAnd});
}

bool is_contradicted(const Tokens& tokens, const Claim& claim) {
  const Verdict verdict = claim.predicate.verdict();
  std::size_t at = claim.predicate.span.last;
  if (!is_decided(verdict) || at <= claim.target) return false;
  for (int count = 0; count < kMostFurtherResults; ++count) {
    at = tokens.skip(at, {kAnd, kOpen, kClose, kColon, kDash, kComparator}, 2);
    if (tokens[at].after_break || !tokens[at].in(kPredicateStarts)) break;
    const Predicate further = parse_predicate(tokens, at);
    at = further.span.last;
    const bool has_own_subject =
        !tokens[at].after_break && tokens[at].in(kTargets | Kinds{kLink, kIn, kWord, kBystander, kDash});
    if (has_own_subject || (tokens[at].is(kColon) && tokens[at + 1].in(kTargets))) break;
    if (is_decided(further.verdict()) && further.verdict() != verdict) return true;
  }
  return false;
}

}  // namespace reflexd::text
