#pragma once

#include <string>
#include <vector>

#include "engine/reading/interpret.hpp"
#include "engine/reading/order/identifiers.hpp"
#include "engine/reading/order/report_kind.hpp"
#include "engine/reading/text/report.hpp"

namespace reflexd::intake {

// One order being interpreted: what its readers need to know, and where they put what they find.
struct OrderContext {
  const Submission& submission;
  const Receipt& receipt;
  const Settings& settings;
  const SenderSettings& sender;
  const Order& order;
  ReportKind kind = ReportKind::kUnknown;
  std::string accession;      // empty if the order's is unusable
  std::vector<Place> places;  // of its specimens
  Place default_place;        // for results that name no specimen

  Case found;  // only its parts, assertions, withdrawals and notices
  std::vector<Error> errors;
  std::vector<UnmappedCode> unmapped;
  std::vector<Explanation> explanations;

  Instant message_time() const;
  Instant time_of(const Observation& observation) const;
  Place place_of(const Observation& observation) const;

  // Adds a final, coded assertion of this sender and message, for the caller to adjust.
  Assertion& assert_that(Place place, std::string code, Reading reading, Instant time);
  Assertion& remark(Place place, text::TextFinding noted, Instant time);
  // Has the guard account for a coded result, which was read as `value` of `code` unless those are empty.
  void account_for(const Observation& observation, std::string_view answer, std::string_view code = {},
                   std::string_view value = {});
  // Keeps the screen from closing on that finding until it has a later value. `mark` may be
  // unclear::kTakenBack.
  void doubt(const Observation& observation, std::string_view code, std::string_view mark = {});
  bool has_screening_result() const;
  void notice(std::string part, std::string text, std::string section, Instant time);

  // These do nothing unless explanations were asked for.
  void explain(const std::string& where, std::string_view outcome);
  void explain(const std::string& where, const Assertion& assertion);
};

Standing standing_of(ResultStatus status);

}  // namespace reflexd::intake
