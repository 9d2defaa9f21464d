#include "engine/reading/coded/findings.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include <fmt/core.h>
#include <re2/re2.h>

#include "engine/base/strings.hpp"
#include "engine/case/terminology/terminology.hpp"
#include "engine/case/unclear.hpp"
#include "engine/reading/coded/synoptic.hpp"
#include "engine/reading/remarks/attribution.hpp"
#include "engine/reading/remarks/remarks.hpp"
#include "engine/reading/values.hpp"

namespace reflexd::intake {
namespace {

using terminology::Aspect;
using terminology::Question;
using Outcome = text::Answer::Outcome;

constexpr std::size_t kLongestInstance = 100;

bool contains_ignoring_case(std::string_view text, std::string_view lower_case_word) {
  return to_lower(text).find(lower_case_word) != std::string::npos;
}

// Whether the answer to a wider question gives the finding itself.
bool settles_loose_question(std::string_view code, const SentAnswer& sent, std::string_view unit) {
  const Reading& reading = sent.answer.reading;
  if (code == codes::kBraf) return reading.value == "not detected" || text::names_v600e(sent.words);
  if (code == codes::kLymphocytes) return !unit.empty() || !parse_number(trim(sent.words));
  if (code == codes::kCrohnReaction) {
    return reading.value == "absent" || contains_ignoring_case(sent.words, "crohn");
  }
  return code != codes::kHistology || is_digit(reading.value[0]);
}

// A protein's result that is corrected to "cannot be determined" must not leave the old one standing.
bool retracts_protein(const Observation& observation, const Question& question, std::string_view words) {
  return observation.status == ResultStatus::kCorrected && question.aspect == Aspect::kWhole &&
         terminology::is_mismatch_repair_stain(question.code) &&
         std::ranges::any_of(
             std::array{"cannot", "could not", "interpretable", "contributory", "failed", "invalid"},
             [&](std::string_view word) { return contains_ignoring_case(words, word); });
}

// A concentration or a count in a volume: ng/mL, U/mL, cells/uL.
bool is_fluid_unit(std::string_view unit) {
  return unit.find('/') != std::string_view::npos && to_lower(unit.back()) == 'l';
}

bool is_own_code(const Concept& code) {
  return std::ranges::any_of(code.codings, [](const Coding& coding) {
    return terminology::code_system(coding.system) == terminology::CodeSystem::kOwn;
  });
}

// A small whole number may be a grade or an Allred score, and as an immunoscore it would be negative.
bool is_ambiguous_score(const Observation& observation, const Question& question, std::string_view words) {
  constexpr double kHighestGrade = 3;
  constexpr double kHighestAllred = 8;
  if (question.aspect != Aspect::kWhole || !question.code.starts_with(codes::kStainPrefix)) return false;
  const auto number = parse_number(trim(words));
  if (!number || *number < 1 || *number > kHighestAllred || *number != std::floor(*number)) return false;
  static const RE2 scale("(?i)%|percent|allred|immunoscore|h.?score");
  if (RE2::PartialMatch(observation.unit + ' ' + words_of(observation.code), scale)) return false;
  if (terminology::is_mismatch_repair_stain(question.code) ||
      is_one_of(question.code, {"IHC-ER", "IHC-PR", "IHC-AR"})) {
    return true;
  }
  // reflexd's own codes are defined to take an immunoscore, and HER2 has only its grades.
  return *number <= kHighestGrade && !is_own_code(observation.code) && question.code != "IHC-HER2";
}

// Under a protein's code, "MSH2 loss: present" could mean either.
bool is_ambiguous_yes_or_no(const Observation& observation, const Question& question,
                            std::string_view words) {
  static const RE2 asks_loss(R"((?i)\b(loss|lost|absent|absence|deficien\w+)\b)");
  static const RE2 yes_or_no("(?i)y|n|yes|no|true|false|present|absent|positive|negative|(not )?detected");
  return terminology::is_mismatch_repair_stain(question.code) && RE2::FullMatch(words, yes_or_no) &&
         RE2::PartialMatch(words_of(observation.code), asks_loss);
}

// Why the answer could be read in two ways; empty if it could not.
std::string ambiguity_of(const Observation& observation, const Question& question, std::string_view words) {
  if (observation.status == ResultStatus::kPending) return {};
  if (is_ambiguous_yes_or_no(observation, question, words)) {
    return fmt::format(R"("{}" is ambiguous for {} under a name that asks about loss: write intact or lost)",
                       words, question.code);
  }
  if (!is_ambiguous_score(observation, question, words)) return {};
  return fmt::format(
      R"("{0}" is ambiguous for {1}: write a grade as "{0}+", or give the unit immunoscore, Allred or %)",
      words, question.code);
}

// "Positive" in a test for loss may mean that the protein is lost.
bool may_not_mean_intact(const Observation& observation, const Order& order) {
  static const RE2 asks_loss(R"((?i)\b(loss|deficiency) (screen|test|assay))");
  return equals_ignoring_case(words_of(observation.value), "positive") &&
         RE2::PartialMatch(words_of(order.service), asks_loss);
}

// Its value, or else its flag. The flag N means normal, whereas the answer N means no.
const Concept& answer_in(const Observation& observation) {
  const Concept& flag = observation.interpretation;
  const bool is_normal = !flag.codings.empty() && flag.codings.front().code == "N";
  return observation.value.empty() && !is_normal ? flag : observation.value;
}

}  // namespace

void FindingReader::read(const Observation& observation, Question question) {
  const bool is_stain = question.code.starts_with(codes::kStainPrefix);
  const ReportKind method =
      observation.method.empty() ? ReportKind::kUnknown : report_kind(observation.method);
  const bool is_hybridisation = question.code == "IHC-EBER";
  if (is_stain && (is_fluid_unit(observation.unit) || (method > ReportKind::kTissue && !is_hybridisation))) {
    context_.explain(observation.where, "ignored: its unit or method shows that it is not a stain");
    context_.account_for(observation, words_of(observation.value));
  } else if (observation.status == ResultStatus::kNoResult) {
    context_.explain(observation.where, "ignored: its status says that there is no result");
    if (terminology::is_screening_result(question.code)) {
      context_.doubt(observation, question.code, unclear::kTakenBack);
    }
  } else if (question.aspect == Aspect::kBehaviour) {
    read_behaviour(observation);
  } else if (observation.status == ResultStatus::kDeleted ||
             (observation.status == ResultStatus::kConfirmed && observation.value.empty())) {
    context_.explain(observation.where, add(observation, std::move(question.code), {}));
  } else {
    read_value_of(observation, std::move(question));
  }
}

void FindingReader::read_with_fill_in(const Observation& answer, const Observation& fill_in,
                                      Question question) {
  const SentAnswer chosen = read_concept(question.code, answer.value, answer.unit, context_.sender);
  const SentAnswer typed = read_concept(question.code, fill_in.value, fill_in.unit, context_.sender);
  const auto is_understood = [&](const SentAnswer& sent) {
    return sent.answer.outcome == Outcome::kRead && !is_unknown_term(question.code, sent.answer);
  };
  const bool is_test =
      question.code.starts_with(codes::kStainPrefix) || terminology::is_screening_result(question.code);
  if (defers_to_fill_in(answer.value) || (!is_test && !is_understood(chosen) && is_understood(typed))) {
    context_.explain(answer.where, "its fill-in gives the value");
    read(fill_in, std::move(question));
    return;
  }
  read(answer, question);
  // A test's comment may be a second result, which must not be lost.
  if (is_test && is_understood(typed) && is_understood(chosen)) {
    read(fill_in, std::move(question));
    return;
  }
  context_.explain(fill_in.where, "a comment on the answer before it");
  if (terminology::is_screening_result(question.code)) {
    context_.account_for(fill_in, concatenate({chosen.words, ", ", typed.words}), question.code,
                         chosen.answer.reading.value);
  } else {
    context_.account_for(fill_in, typed.words);
  }
}

void FindingReader::read_value_of(const Observation& observation, Question question) {
  const std::string_view unit = question.aspect == Aspect::kPercent ? "%" : trim(observation.unit);
  SentAnswer sent = read_concept(question.code, answer_in(observation), unit, context_.sender);
  if (std::string cause = ambiguity_of(observation, question, trim(sent.words)); !cause.empty()) {
    refuse(observation, std::move(question.code), {Fault::kInvalid, "", std::move(cause)});
    return;
  }
  std::string words;
  if (question.aspect == Aspect::kIntensity && is_one_of(trim(sent.words), {"0", "1", "2", "3"})) {
    sent.words = words = fmt::format("{}+", trim(sent.words));
    sent.answer = read_words(question.code, words, "");
  }
  auto& [outcome, reading] = sent.answer;
  if (observation.status == ResultStatus::kPending) sent.answer = {Outcome::kPending, {.value = "pending"}};
  const bool is_tumour_test = question.code == codes::kMethylation || question.code == codes::kBraf;
  if (is_tumour_test && (context_.kind == ReportKind::kBlood || question.aspect == Aspect::kBlood)) {
    outcome = Outcome::kOtherTest;
  }
  if (question.aspect == Aspect::kLoose && outcome != Outcome::kOtherTest &&
      (outcome != Outcome::kRead || !settles_loose_question(question.code, sent, unit))) {
    outcome = Outcome::kNoResult;
  }
  if (outcome == Outcome::kUnreadable && observation.value.empty()) outcome = Outcome::kNoResult;
  if (outcome == Outcome::kNoResult && retracts_protein(observation, question, sent.words)) {
    sent.answer = {Outcome::kRead, {.value = "equivocal", .display = "corrected to no result"}};
  }
  // Only a test can be awaited; "pending" is no site or count.
  const bool is_stain = question.code.starts_with(codes::kStainPrefix);
  if (outcome == Outcome::kPending && !is_stain && !is_tumour_test && question.code != codes::kMsi) {
    outcome = Outcome::kNoResult;
  }

  switch (outcome) {
    case Outcome::kNoResult:
      context_.explain(observation.where, fmt::format("ignored: it gives no value for {}", question.code));
      if (terminology::is_screening_result(question.code)) {
        context_.account_for(observation, sent.words, question.code);
        if (observation.status == ResultStatus::kCorrected) {
          context_.doubt(observation, question.code, unclear::kTakenBack);
        }
      }
      return;
    case Outcome::kOtherTest:
      take_other_test(observation, question.code, reading);
      context_.account_for(observation, sent.words, question.code, reading.value);
      return;
    case Outcome::kUnreadable:
      refuse(observation, question.code, unreadable_value(question.code, sent.words, unit));
      return;
    default:
      record(observation, std::move(question), std::move(sent), unit);
  }
}

void FindingReader::record(const Observation& observation, Question question, SentAnswer sent,
                           std::string_view unit) {
  auto& [outcome, reading] = sent.answer;
  const bool is_stain = question.code.starts_with(codes::kStainPrefix);
  if (outcome == Outcome::kRead && (is_stain || question.code == codes::kHistology)) {
    const bool is_percent = unit == "%" && is_digit(trim(sent.words).back());
    const Aspect aspect = is_percent ? Aspect::kPercent : question.aspect;
    has_partial_fragments_ = has_partial_fragments_ || aspect != Aspect::kWhole;
    fragments_.reserve(context_.order.observations.size());
    fragments_.push_back(
        {context_.found.assertions.size(), aspect, std::string(trim(sent.words)) + (is_percent ? "%" : "")});
  }
  Assertion& assertion = add(observation, std::move(question.code), std::move(reading));
  if (outcome == Outcome::kPending || text::is_called_preliminary(sent.words)) {
    assertion.standing = Standing::kPreliminary;
  }
  if (assertion.standing == Standing::kConfirmed) assertion.standing = Standing::kFinal;
  context_.explain(observation.where, assertion);
  if (outcome != Outcome::kRead || !terminology::is_screening_result(assertion.code)) return;
  const std::string code = assertion.code;
  const std::string value = assertion.reading.value;
  // One word or number cannot be qualified, but a code's own display can say more than the code.
  const std::string_view shown = words_of(observation.value);
  const bool says_more =
      shown.size() > sent.words.size() && to_lower(shown).starts_with(to_lower(sent.words));
  if (says_more || trim(sent.words).find_first_of(" (/,") != std::string_view::npos) {
    context_.account_for(observation, says_more ? shown : sent.words, code, value);
  }
  const bool is_normal =
      value == "MSS" || (value == "positive" && terminology::is_mismatch_repair_stain(code));
  if ((is_normal && (is_flagged(observation) || may_not_mean_intact(observation, context_.order))) ||
      (could_close(code, value) && doubts_attribution(observation, context_.order))) {
    context_.doubt(observation, code);
  }
}

void FindingReader::refuse(const Observation& observation, std::string code, Error error) {
  error.where = observation.where;
  context_.errors.push_back(std::move(error));
  // The screen's other results must not close the entry over one that could not be read.
  if (!terminology::is_screening_result(code) && code != codes::kGermline) return;
  Assertion& unclear = add(observation, std::string(codes::kMismatchRepairUnclear),
                           {.value = std::string(unclear::kUnreadable)});
  if (unclear.standing == Standing::kConfirmed) unclear.standing = Standing::kFinal;
  // The case drops it once this finding has a later value.
  unclear.section = std::move(code);
  context_.explain(observation.where, unclear);
}

void FindingReader::read_behaviour(const Observation& observation) {
  const Concept& value = observation.value;
  std::string_view digit = trim(value.codings.empty() ? value.text : value.codings.front().code);
  if (digit.starts_with('/')) digit.remove_prefix(1);
  if (digit.empty() || observation.status == ResultStatus::kDeleted) return;
  if (!is_one_of(digit, {"0", "1", "2", "3", "6", "9"})) {
    context_.errors.push_back(
        {Fault::kInvalid, observation.where,
         fmt::format("cannot read \"{}\" as a behaviour, which is 0, 1, 2, 3, 6 or 9", abbreviate(digit))});
    return;
  }
  has_partial_fragments_ = true;
  fragments_.push_back({context_.found.assertions.size(), Aspect::kBehaviour, std::string(digit)});
  add(observation, std::string(codes::kHistology), {});
  context_.explain(observation.where, fmt::format("the behaviour of HISTOLOGY is {}", digit));
}

void FindingReader::take_other_test(const Observation& observation, const std::string& code,
                                    const Reading& reading) {
  if (code == codes::kMethylation && reading.value == "detected") {
    const Reading unclear{.value = std::string(unclear::kBloodMethylation)};
    context_.explain(observation.where,
                     add(observation, std::string(codes::kMismatchRepairUnclear), unclear));
  } else {
    context_.explain(observation.where,
                     fmt::format("ignored: a gene or blood test, not {} in the tumour", code));
  }
}

Assertion& FindingReader::add(const Observation& observation, std::string code, Reading reading) {
  Assertion& assertion = context_.assert_that(context_.place_of(observation), std::move(code),
                                              std::move(reading), context_.time_of(observation));
  assertion.standing = standing_of(observation.status);
  if (!has_instances(assertion.code)) return assertion;
  if (!observation.sub_id.empty() && !context_.sender.parts_from_sub_id) {
    assertion.instance = abbreviate(observation.sub_id, kLongestInstance);
  } else if (const std::size_t count =
                 ++repeats_[assertion.part + '\n' + assertion.block + '\n' + assertion.code];
             count > 1) {
    assertion.instance = fmt::format("#{}", count);
  }
  // Each slide numbers its own nuclei.
  if (!assertion.block.empty() && assertion.code.starts_with(codes::kNucleusPrefix)) {
    assertion.instance.insert(0, assertion.block + '/');
  }
  return assertion;
}

void FindingReader::finish() {
  if (has_partial_fragments_) combine_fragments(std::move(fragments_), context_.found.assertions);
}

}  // namespace reflexd::intake
