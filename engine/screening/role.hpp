#pragma once

#include <string_view>

#include "engine/base/names.hpp"

namespace reflexd::triage {

// What a sentence of a report is for.
enum class Role {
  kResult,       // what a test showed in this specimen; a form's question with its answer is one too
  kConcern,      // suspects an inherited cause in this patient, asks for genetics, or doubts a result
  kDiagnosis,    // or describes the specimen
  kReassurance,  // concludes that this case is normal or sporadic
  kRequest,      // for a further test
  kHistory,
  kMethod,
  kLegend,  // true of any case
  kPolicy,  // what the laboratory always does; a disclaimer
};
constexpr auto names_of(Role /*tag*/) {
  return names("result", "concern", "diagnosis", "reassurance", "request", "history", "method", "legend",
               "policy");
}

// Whether the sentence says nothing of this case.
constexpr bool is_canned(Role role) {
  return role >= Role::kLegend;
}

// A sentence, a line of a form, or the clause that explains a result.
struct Statement {
  std::string_view text;
  Role role = Role::kResult;
  bool in_key = false;          // one of several rows that each say what a pattern would mean
  bool is_clause = false;       // the rest of the sentence that gave the result before it
  bool follows_result = false;  // it opens a note on a coded result
};

}  // namespace reflexd::triage
