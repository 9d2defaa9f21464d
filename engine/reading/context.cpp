#include "engine/reading/context.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "engine/base/strings.hpp"
#include "engine/case/terminology/terminology.hpp"
#include "engine/reading/remarks/remarks.hpp"
#include "engine/screening/guard/guard.hpp"

namespace reflexd::intake {
namespace {

std::string words_about(const Observation& observation) {
  std::string words = concatenate({words_of(observation.code), ": ", words_of(observation.value)});
  if (observation.status == ResultStatus::kNoResult) words += " (no result)";
  if (observation.status == ResultStatus::kPending) words += " (not finished)";
  if (!observation.interpretation.empty()) words += " (flagged " + words_of(observation.interpretation) + ')';
  return words;
}

}  // namespace

Instant OrderContext::message_time() const {
  return submission.sent ? submission.sent->instant : receipt.time;
}

Instant OrderContext::time_of(const Observation& observation) const {
  return observation.issued ? observation.issued->instant : message_time();
}

Place OrderContext::place_of(const Observation& observation) const {
  const bool has_specimen = observation.specimen && *observation.specimen < places.size();
  if (has_specimen && !places[*observation.specimen].part.empty()) return places[*observation.specimen];
  if (sender.parts_from_sub_id && !observation.sub_id.empty()) {
    // The rest of a dotted sub-id, as in "2.1", numbers the line and not a block.
    const std::string_view sub_id = observation.sub_id;
    return intake::place_of(sub_id.substr(0, sub_id.find('.')), accession, sender);
  }
  return has_specimen ? places[*observation.specimen] : default_place;
}

Assertion& OrderContext::assert_that(Place place, std::string code, Reading reading, Instant time) {
  Assertion& assertion = found.assertions.emplace_back();
  assertion.part = std::move(place.part);
  assertion.block = std::move(place.block);
  assertion.code = std::move(code);
  assertion.reading = std::move(reading);
  assertion.time = time;
  assertion.sender = submission.sender;
  assertion.message = receipt.message;
  return assertion;
}

Assertion& OrderContext::remark(Place place, text::TextFinding noted, Instant time) {
  std::string instance = remark_instance(noted);
  Assertion& assertion =
      assert_that(std::move(place), std::string(noted.code), std::move(noted.reading), time);
  assertion.instance = std::move(instance);
  assertion.quote = std::move(noted.quote);
  return assertion;
}

void OrderContext::account_for(const Observation& observation, std::string_view answer, std::string_view code,
                               std::string_view value) {
  if (observation.status == ResultStatus::kDeleted) return;
  auto doubt = remark_on_answer(code.empty() ? words_of(observation.code) : terminology::label(code), answer,
                                code, value);
  if (!doubt) return;
  Assertion& assertion = remark(place_of(observation), std::move(*doubt), time_of(observation));
  // The case drops it once this finding has a later value.
  assertion.section = code;
  explain(observation.where, assertion);
}

void OrderContext::doubt(const Observation& observation, std::string_view code, std::string_view mark) {
  text::TextFinding noted = intake::doubt(triage::Objection::kUnplain, words_about(observation));
  noted.reading.display = mark;
  Assertion& assertion = remark(place_of(observation), std::move(noted), time_of(observation));
  assertion.section = code;
  assertion.instance += code;
  explain(observation.where, assertion);
}

bool OrderContext::has_screening_result() const {
  return std::ranges::any_of(found.assertions, terminology::is_screening_result, &Assertion::code);
}

void OrderContext::notice(std::string part, std::string text, std::string section, Instant time) {
  found.notices.push_back({std::move(part), std::move(text), std::move(section), time, submission.sender});
}

void OrderContext::explain(const std::string& where, std::string_view outcome) {
  if (receipt.explain) explanations.push_back({where, std::string(outcome)});
}

void OrderContext::explain(const std::string& where, const Assertion& assertion) {
  if (!receipt.explain) return;
  const Reading& reading = assertion.reading;
  std::string value = reading.number ? fmt::format("{}", *reading.number) : reading.value;
  if (value.empty()) value = name_of(assertion.standing);
  if (reading.score && reading.score->is_point()) {
    value += fmt::format(", immunoscore {}", reading.score->low);
  }
  const std::string part = assertion.part.empty() ? "" : " of part " + assertion.part;
  const Quote& quote = assertion.quote;
  const std::string words =
      quote.text.empty()
          ? ""
          : fmt::format(", from \"{}\"", quote.end == 0
                                             ? quote.text
                                             : quote.text.substr(quote.begin, quote.end - quote.begin));
  explain(where, fmt::format("{}{} is {}{}", assertion.code, part, value, words));
}

Standing standing_of(ResultStatus status) {
  switch (status) {
    case ResultStatus::kFinal:
      return Standing::kFinal;
    case ResultStatus::kCorrected:
      return Standing::kCorrected;
    case ResultStatus::kDeleted:
      return Standing::kDeleted;
    case ResultStatus::kConfirmed:
      return Standing::kConfirmed;
    default:
      return Standing::kPreliminary;
  }
}

}  // namespace reflexd::intake
