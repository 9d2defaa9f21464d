#include "engine/screening/pathway.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "engine/base/strings.hpp"

namespace reflexd::triage {
namespace {

constexpr int kYoungerThan = 50;
constexpr int kAllProteins = 4;
constexpr std::size_t kLongestQuote = 240;

Verdict for_review(std::string reason, std::string next_action) {
  return {State::kReview, std::move(reason), std::move(next_action)};
}

Verdict for_genetics(std::string reason) {
  return {State::kNeedsGenetics, std::move(reason), "Refer to clinical genetics to discuss germline testing"};
}

// "MLH1, PMS2 lost; MSI-H". Empty if the screen shows nothing abnormal.
std::string abnormalities(const Results& results) {
  std::vector<std::string> found;
  for (const Protein state : {Protein::kLost, Protein::kEquivocal, Protein::kSubclonal, Protein::kConflict}) {
    if (results.count(state) > 0) found.push_back(fmt::format("{} {}", results.named(state), name_of(state)));
  }
  if (results.msi == Msi::kHigh) found.emplace_back("MSI-H");
  if (results.msi == Msi::kLow) found.emplace_back("MSI-L");
  if (results.msi == Msi::kConflict) found.emplace_back("MSI results conflict");
  return join(found, "; ");
}

std::optional<Verdict> outside_the_pathway(const Results& results) {
  std::string found = abnormalities(results);
  if (found.empty() && results.methylation == Marker::kDetected) found = "MLH1 promoter methylated";
  if (found.empty() && !results.called_proficient) found = results.unclear;
  if (found.empty()) return std::nullopt;
  return for_review(found + ", in a part not known to be a colorectal or endometrial carcinoma",
                    "Have a pathologist decide on the work-up");
}

std::optional<Verdict> irregularity(const Results& results, bool accepts_summary) {
  const std::string found = abnormalities(results);
  if (std::ranges::any_of(results.proteins, is_unclear) || results.msi == Msi::kConflict) {
    return for_review(found, "Review the slides, and repeat the test or use another block");
  }
  if (!results.unclear.empty() && !accepts_summary) {
    return for_review(results.unclear, "Read the report and record the result");
  }
  if (results.several_tumours) {
    return for_review("The part holds more than one tumour", "Check that each tumour has its own result");
  }
  const bool unstable_but_intact = results.msi == Msi::kHigh && results.mlh1() == Protein::kIntact;
  if (unstable_but_intact || (results.msi == Msi::kStable && results.count(Protein::kLost) > 0)) {
    return for_review(found + (unstable_but_intact ? ", but MLH1 intact" : ", but microsatellite stable"),
                      "Resolve the disagreement between the stains and the MSI test");
  }
  return std::nullopt;
}

Verdict review_of(const Doubt& doubt, const std::string& reason) {
  switch (doubt.source) {
    case Doubt::Source::kDocument:
      return for_review(fmt::format("{}, but a document could not be read: {}", reason, doubt.words),
                        "Read the document, then record its results or confirm these");
    case Doubt::Source::kMessage:
      return for_review(fmt::format("{}, but {}", reason, doubt.words),
                        "Check the results, then correct or confirm them");
    case Doubt::Source::kHold:
      return for_review(fmt::format("{}, but {}", reason, doubt.words),
                        "Have the held message released or rejected");
    case Doubt::Source::kReport:
      break;
  }
  return for_review(
      fmt::format("{}, but the report also says: \"{}\"", reason, abbreviate(doubt.words, kLongestQuote)),
      "Read the words in doubt, then correct the results or confirm them");
}

// Empty if the guard has no objection of these kinds.
std::optional<Verdict> doubted(const Results& results, const std::string& reason,
                               std::initializer_list<Objection> kinds) {
  std::vector<const Doubt*> doubts;
  for (const Doubt& doubt : results.doubts) {
    if (std::ranges::find(kinds, doubt.objection) != kinds.end()) doubts.push_back(&doubt);
  }
  if (doubts.empty()) return std::nullopt;
  const Doubt& gravest = **std::ranges::max_element(doubts, {}, &Doubt::objection);
  Verdict verdict = review_of(gravest, reason);
  for (const Doubt* doubt : doubts) {
    if (doubt->source == Doubt::Source::kReport) verdict.unread.push_back(doubt->words);
  }
  return verdict;
}

class Pathway {
 public:
  Pathway(const Results& results, std::optional<int> age, const ScreeningPolicy& policy)
      : results_(results), age_(age), policy_(policy), found_(abnormalities(results)) {}

  Verdict follow() const {
    if (results_.msh2() == Protein::kLost || results_.msh6() == Protein::kLost ||
        (results_.pms2() == Protein::kLost && results_.mlh1() == Protein::kIntact)) {
      return for_genetics(found_ + ", a pattern that MLH1 methylation does not explain");
    }
    if (auto verdict = irregularity(results_, accepts_summary())) return *verdict;
    return results_.mlh1() == Protein::kLost || results_.msi == Msi::kHigh ? explain_deficiency()
                                                                           : without_deficiency();
  }

 private:
  bool accepts_summary() const {
    return policy_.accept_proficient && results_.called_proficient && found_.empty();
  }

  bool passes_two_antibodies() const {
    return policy_.two_antibodies && found_.empty() && results_.pms2() == Protein::kIntact &&
           results_.msh6() == Protein::kIntact;
  }

  // Empty if the work-up is whole and final.
  std::string outstanding() const {
    const bool msi_suffices = results_.cancer == Cancer::kColorectal &&
                              results_.count(Protein::kUntested) == kAllProteins &&
                              (results_.msi == Msi::kStable || results_.msi == Msi::kHigh);
    if (results_.count(Protein::kUntested) > 0 && !msi_suffices && !accepts_summary() &&
        !passes_two_antibodies()) {
      return "Stain for " + results_.named(Protein::kUntested);
    }
    if (results_.count(Protein::kPending) > 0) return "Await " + results_.named(Protein::kPending);
    if (results_.msi == Msi::kPending) return "Await the MSI result";
    if (results_.braf == Marker::kPending) return "Await the BRAF result";
    if (results_.methylation == Marker::kPending) return "Await the methylation result";
    return results_.preliminary ? "Await the final results" : "";
  }

  // A screen that has not finished waits, unless the report holds an abnormality that was not read.
  Verdict waiting(State state, std::string reason, std::string next_action) const {
    const auto doubt = doubted(results_, reason, {Objection::kDeficiency, Objection::kWorrying});
    return doubt ? *doubt : Verdict{state, std::move(reason), std::move(next_action)};
  }

  // The only way to an automatic closure.
  Verdict close_if_settled(State closed, std::string reason) const {
    if (std::string next = outstanding(); !next.empty()) {
      return waiting(State::kScreenIncomplete, reason + ", but the work-up is unfinished", std::move(next));
    }
    const bool is_sporadic = closed == State::kClosedSporadic;
    if (is_sporadic && (results_.braf == Marker::kConflict || results_.methylation == Marker::kConflict)) {
      return for_review(reason + ", but BRAF or methylation results conflict",
                        "Establish which result is right");
    }
    if (results_.identity_in_doubt) {
      return for_review(reason + ", but the site or histology is in doubt",
                        "Confirm the site and the histology");
    }
    const Objection contrary = is_sporadic ? Objection::kNormal : Objection::kDeficiency;
    if (auto verdict = doubted(results_, reason,
                               {contrary, Objection::kUnplain, Objection::kWorrying, Objection::kConcern})) {
      return *verdict;
    }
    if (const std::string risk = personal_risk(is_sporadic); !risk.empty()) {
      return for_review(reason + ", but " + risk,
                        "Weigh the patient's and the family's history, then refer or waive");
    }
    if (policy_.confirm_text && results_.from_text) {
      return for_review(reason + ", as read from the report's text",
                        "Check the results against the report, and confirm them");
    }
    return {closed, std::move(reason), ""};
  }

  // Empty if there is none.
  std::string personal_risk(bool is_sporadic) const {
    const int youngest = std::max(policy_.review_under_age, is_sporadic ? kYoungerThan : 0);
    if (youngest > 0 && !age_) return "the patient's age is unknown";
    if (age_ && *age_ < youngest) return fmt::format("the patient is under {}", youngest);
    return is_sporadic || results_.inherited_risk == kReportedVariant ? results_.inherited_risk : "";
  }

  // MLH1 is lost or the tumour is MSI-H, which is usually but not always acquired.
  Verdict explain_deficiency() const {
    const Marker braf = results_.braf;
    const Marker methylation = results_.methylation;
    if (braf == Marker::kDetected && methylation == Marker::kNotDetected) {
      return for_review(found_ + ", with BRAF V600E but no MLH1 promoter methylation",
                        "Resolve the disagreement between BRAF and methylation");
    }
    if (braf == Marker::kDetected || methylation == Marker::kDetected) {
      return close_if_settled(State::kClosedSporadic,
                              found_ + (methylation == Marker::kDetected ? ", with MLH1 promoter methylation"
                                                                         : ", with BRAF V600E"));
    }
    if (methylation == Marker::kNotDetected) {
      return for_genetics(found_ + ", without MLH1 promoter methylation");
    }
    if (results_.cancer == Cancer::kEndometrial || braf == Marker::kNotDetected || policy_.skip_braf) {
      return {State::kNeedsMethylation,
              braf == Marker::kNotDetected ? found_ + ", without BRAF V600E" : found_,
              methylation == Marker::kPending ? "Await the methylation result"
                                              : "Test the tumour for MLH1 promoter methylation"};
    }
    return {State::kNeedsBraf, found_,
            braf == Marker::kPending ? "Await the BRAF result" : "Test the tumour for BRAF V600E"};
  }

  Verdict without_deficiency() const {
    constexpr State kProficient = State::kClosedProficient;
    if (results_.msi == Msi::kLow) return for_review(found_, "Decide whether MSI-L needs a work-up");
    if (results_.count(Protein::kIntact) == kAllProteins) {
      return close_if_settled(kProficient, "All four mismatch-repair proteins are intact");
    }
    if (results_.msi == Msi::kStable) return close_if_settled(kProficient, "Microsatellite stable");
    if (passes_two_antibodies()) return close_if_settled(kProficient, "PMS2 and MSH6 are intact");
    if (accepts_summary()) return close_if_settled(kProficient, "Mismatch repair is reported as proficient");
    if (results_.count(Protein::kUntested) < kAllProteins || results_.msi != Msi::kUntested) {
      return waiting(State::kScreenIncomplete,
                     found_.empty() ? "The screen has begun, but settles nothing yet"
                                    : found_ + ", and MLH1 is not yet read",
                     outstanding());
    }
    return waiting(State::kNeedsScreen,
                   results_.identity_in_doubt ? "No mismatch-repair result; the site or histology is in doubt"
                                              : "No mismatch-repair result",
                   results_.cancer == Cancer::kColorectal
                       ? "Stain for MLH1, PMS2, MSH2 and MSH6, or test for MSI"
                       : "Stain for MLH1, PMS2, MSH2 and MSH6");
  }

  const Results& results_;
  std::optional<int> age_;
  const ScreeningPolicy& policy_;
  std::string found_;
};

}  // namespace

std::optional<Verdict> follow_pathway(const Results& results, std::optional<int> age,
                                      const ScreeningPolicy& policy) {
  return results.cancer == Cancer::kOther ? outside_the_pathway(results)
                                          : Pathway(results, age, policy).follow();
}

bool is_screened(const Results& results) {
  return results.count(Protein::kUntested) + results.count(Protein::kPending) < kAllProteins ||
         (results.msi != Msi::kUntested && results.msi != Msi::kPending) || !results.unclear.empty();
}

}  // namespace reflexd::triage
