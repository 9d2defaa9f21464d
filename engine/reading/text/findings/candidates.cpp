#include "engine/reading/text/findings/candidates.hpp"

#include <algorithm>
#include <tuple>

#include "engine/base/strings.hpp"
#include "engine/case/terminology/terminology.hpp"
#include "engine/reading/text/findings/origin.hpp"
#include "engine/reading/text/findings/tumour.hpp"

namespace reflexd::text {
namespace {

auto histology_merit(const Candidate& candidate) {
  const Directness directness = candidate.described.directness;
  // A synoptic line names the type and leaves out "metastatic", so the two rank alike.
  const int gravity_of_type = std::min(gravity(candidate.value()), gravity("/6"));
  return std::tuple(directness >= Directness::kStated, gravity_of_type,
                    !candidate.value().starts_with("8010"), directness);
}

// Among sites of one organ, or grades on one side of "high", the more exact wins however it is given.
int exactness(const Candidate& candidate) {
  if (candidate.code() == codes::kGrade) return is_one_of(candidate.value(), {"low", "high"}) ? 0 : 1;
  if (is_whole_organ(candidate.value())) return 0;
  return candidate.described.vague ? 1 : 2;
}

bool are_compatible(const Candidate& a, const Candidate& b) {
  const auto is_high = [](const Candidate& grade) { return is_one_of(grade.value(), {"high", "poor"}); };
  if (a.code() == codes::kGrade) return is_high(a) == is_high(b);
  return a.code() == codes::kSite && same_organ(a.value(), b.value());
}

}  // namespace

bool supersedes(const Candidate& offered, const Candidate& held) {
  const Candidate& signed_out = offered.preliminary ? held : offered;
  if (offered.preliminary != held.preliminary && signed_out.described.directness >= Directness::kStated) {
    return held.preliminary;
  }
  if (offered.code() == codes::kHistology) return histology_merit(offered) > histology_merit(held);
  // A hysterectomy may be for the cervix, and the diagnosis says so.
  if (held.value() == "C55.9" && organ_of(offered.value()) == "C53" &&
      offered.described.directness >= Directness::kStated && offered.zone->section == Section::kDiagnosis &&
      offered.zone != held.zone) {
    return true;
  }
  if (are_compatible(offered, held) && exactness(offered) != exactness(held)) {
    return exactness(offered) > exactness(held);
  }
  return offered.described.directness > held.described.directness;
}

bool is_second_tumour(const Candidate& a, const Candidate& b) {
  const auto is_exact = [](const Candidate& c) {
    return c.described.directness == Directness::kAnswered && !c.described.vague;
  };
  return a.code() == codes::kSite && is_exact(a) && is_exact(b) && a.value() != b.value() &&
         same_organ(a.value(), "C18.9") && same_organ(b.value(), "C18.9") && a.zone->part == b.zone->part;
}

}  // namespace reflexd::text
